"""opencode."""

import json
import re

from msgspec.structs import replace

from aunx.errors import AunxError
from aunx.formats import at
from aunx.lanes.contract import Reply
from aunx.lanes.job import Job
from aunx.lanes.output import dollars, events, parsed, total, with_status
from aunx.lanes.program import ProgramLane, utf8
from aunx.pick import Pick
from aunx.process import Finished

_NO_REPOSITORY = {"OPENCODE_DISABLE_PROJECT_CONFIG": "1", "OPENCODE_DISABLE_CLAUDE_CODE": "1"}
_READS = dict.fromkeys(["read", "grep", "glob", "list"], "allow")


class Opencode(ProgramLane):
    name = "opencode"
    isolates = True
    read_only = True
    takes_provider = provider_needs_model = True
    retry_sign = rb'"reason":"unknown"|message="stream error"'  # after a cut stream it asks again, without end
    progress_sign = rb'"reason":"tool-calls"'

    def arguments(self, job: Job) -> list[str]:
        request, pick = job.request, job.pick
        arguments = ["run", "--format", "json", "--title", "aunx"]  # with no title it asks a model for one
        arguments += ["--print-logs", "--log-level", "ERROR"]  # the only sign of a retry
        if request.isolated or request.audit:
            job.env |= _NO_REPOSITORY | {"OPENCODE_CONFIG_CONTENT": _with_our_agent(job)}
            arguments += ["--pure", "--agent", "aunx"]
        if pick.model:
            arguments += ["-m", f"{pick.provider}/{pick.model}" if pick.provider else pick.model]
        return arguments + job.flags(effort="--variant")

    def read(self, finished: Finished, job: Job) -> Reply:
        stream = events(finished.stdout)
        steps = [event.get("part") for event in stream if event.get("type") == "step_finish"]
        last_start = max((place for place, event in enumerate(stream) if event.get("type") == "step_start"), default=0)
        last_step = stream[last_start:]
        reply = Reply(
            text="".join(at(event, "part.text", str) or "" for event in last_step if event.get("type") == "text"),
            input_tokens=total(steps, "tokens.input", "tokens.cache.read", "tokens.cache.write"),
            output_tokens=total(steps, "tokens.output", "tokens.reasoning"),
            cost=dollars(steps, "cost"),
        )
        if errors := [event.get("error") for event in last_step if event.get("type") == "error"]:
            message = at(errors[-1], "data.message", str) or at(errors[-1], "name", str) or ""
            detail = with_status(at(errors[-1], "data.statusCode", int), message)
            return replace(reply, outcome="cut_short", reason="is_error", detail=detail)
        stops = [at(event, "part.reason", str) for event in last_step if event.get("type") == "step_finish"]
        if not stops:
            return replace(reply, outcome="cut_short", reason="no_terminal_event")
        if stops[-1] != "stop":
            detail = f"the answer ended with {stops[-1]}"
            return replace(reply, outcome="cut_short", reason="bad_stop_reason", detail=detail)
        return reply

    def has_auth(self, pick: Pick) -> bool | None:
        """A key in its config file is not in this list, so none listed proves nothing."""
        return (
            bool(re.search(r"\b[1-9]\d* (?:credential|environment variable)", self.probe("auth", "list").text)) or None
        )

    def models(self) -> list[str] | None:
        finished = self.probe("models", "--pure")
        return finished.stdout.decode(errors="replace").split() if finished.ok else None


def _with_our_agent(job: Job) -> str:
    """An agent's permissions outrank the user's, which OPENCODE_PERMISSION is only merged into."""
    agent: dict[str, object] = {
        "mode": "primary",
        "permission": {"*": "deny"} | ({} if job.request.isolated else _READS),
    }
    if job.request.isolated:
        agent["prompt"] = f"{{file:{job.file('system.md', job.system)}}}"
        job.stdin = job.request.prompt
    given = parsed(utf8(job.env.get("OPENCODE_CONFIG_CONTENT") or "{}"))
    if not isinstance(given, dict):
        raise AunxError("OPENCODE_CONFIG_CONTENT must be a plain JSON object")
    return json.dumps(given | {"agent": {"aunx": agent}, "share": "disabled"})
