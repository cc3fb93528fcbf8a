"""opencode."""

import re

from msgspec.structs import replace

from aunx.lanes.contract import Reply
from aunx.lanes.output import at, dollars, events, total, with_status
from aunx.lanes.program import Job, ProgramLane
from aunx.pick import Pick
from aunx.process import Finished

_NO_REPOSITORY = {"OPENCODE_DISABLE_PROJECT_CONFIG": "1", "OPENCODE_DISABLE_CLAUDE_CODE": "1"}
_DENY_ALL = '{"*": "deny"}'
_ALLOW_READS = '{"*": "deny", "read": "allow", "grep": "allow", "glob": "allow", "list": "allow"}'


class Opencode(ProgramLane):
    name = "opencode"
    isolates = True
    read_only = True
    takes_provider = True
    retry_sign = rb'"reason":"unknown"'  # after a cut stream it asks again, without end

    def arguments(self, job: Job) -> list[str]:
        request, pick = job.request, job.pick
        arguments = ["run", "--format", "json", "--title", "aunx"]  # with no title it asks a model for one
        if request.isolated or request.audit:
            job.env |= _NO_REPOSITORY | {"OPENCODE_PERMISSION": _DENY_ALL if request.isolated else _ALLOW_READS}
            arguments.append("--pure")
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
