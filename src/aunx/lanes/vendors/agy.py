"""Antigravity CLI."""

from msgspec.structs import replace

from aunx.formats import at
from aunx.lanes.contract import Reply
from aunx.lanes.job import Job
from aunx.lanes.output import error_in, events
from aunx.lanes.program import ARGUMENT_LIMIT, ProgramLane
from aunx.process import Finished

_DENIALS = ("permission check failed", "matches user-configured deny rule")


class Agy(ProgramLane):
    name = "agy"
    family = "Google"
    prompt_limit = ARGUMENT_LIMIT
    blank_reason = "empty_response"

    def arguments(self, job: Job) -> list[str]:
        minutes = max(1, int(job.request.timeout / 60 + 0.5))
        route = job.flags(model="--model", effort="--effort")
        output = ["--print-timeout", f"{minutes}m", "--output-format", "stream-json"]
        return [*output, *route, "-p", job.prompt_as_argument()]

    def read(self, finished: Finished, job: Job) -> Reply:
        stream = events(finished.stdout)
        reply = Reply(refusals=sum(_is_denial(at(event, "step_update.tool_info.error", dict)) for event in stream))
        ends = [event for event in stream if event.get("event") == "result"]
        result = at(ends[-1], "result", dict) if ends else None
        if result is None:
            return replace(reply, outcome="cut_short", reason="bad_last_event" if ends else "no_terminal_event")
        if (status := at(result, "status", str)) != "SUCCESS":
            return replace(reply, outcome="empty", reason="bad_status", detail=f"{status} {error_in(result)}")
        return replace(reply, text=at(result, "response", str) or "", detail=error_in(result))


def _is_denial(error: object) -> bool:
    message = (at(error, "message", str) or "").lower()
    return at(error, "type", str) == "TOOL_ERROR" and any(sign in message for sign in _DENIALS)
