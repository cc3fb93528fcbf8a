"""Grok CLI."""

import re
from pathlib import Path

from msgspec.structs import replace

from aunx.formats import at
from aunx.lanes.contract import Reply, failure
from aunx.lanes.job import Job
from aunx.lanes.output import error_in, events, parsed
from aunx.lanes.program import ARGUMENT_LIMIT, ProgramLane
from aunx.process import Finished


class Grok(ProgramLane):
    name = "grok"
    family = "xAI"
    prompt_limit = ARGUMENT_LIMIT
    blank_reason = "empty_text"

    def arguments(self, job: Job) -> list[str]:
        route = job.flags(model="-m", effort="--reasoning-effort")
        return ["--output-format", "json", *route, "-p", job.prompt_as_argument()]

    def read(self, finished: Finished, job: Job) -> Reply:
        output = parsed(finished.stdout)
        if not isinstance(output, dict):
            return failure("cut_short", "not_json", "")
        reply = Reply(text=at(output, "text", str) or "", refusals=_refusals(at(output, "sessionId", str) or "", job))
        if output.get("stopReason") != "end_turn":
            detail = error_in(output) or at(output, "message", str) or ""
            return replace(reply, outcome="cut_short", reason="bad_stop_reason", detail=detail)
        return reply


def _refusals(session: str, job: Job) -> int | None:
    """Only the session's own file tells of denied tools."""
    if not re.fullmatch(r"[A-Za-z0-9-]{8,64}", session):
        return None
    from urllib.parse import quote

    root = Path(job.env.get("CLI_RUN_GROK_SESSIONS_ROOT") or Path.home() / ".grok/sessions").resolve()
    path = (root / quote(bytes(job.cwd), safe="") / session / "updates.jsonl").resolve()
    try:
        if not (path.is_relative_to(root) and path.is_file()):
            return None
        with path.open("rb") as file:
            stream = events(file.read(5 << 20))
    except OSError:
        return None
    ours = [at(event, "params.update", dict) for event in stream if at(event, "params.sessionId", str) == session]
    return sum(_denied(update) for update in ours if update)


def _denied(update: dict[str, object]) -> int:
    if update.get("sessionUpdate") == "hook_execution":
        return sum(at(run, "status.blocked", bool) is True for run in at(update, "runs", list) or ())
    failed = update.get("sessionUpdate") == "tool_call_update" and update.get("status") == "failed"
    content = str(update.get("content")).lower()
    return failed and ("denied by permission policy" in content or "hook denied" in content)
