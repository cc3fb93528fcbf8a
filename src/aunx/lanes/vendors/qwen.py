"""Qwen Code."""

import os
from typing import Any

from msgspec.structs import replace

from aunx.formats import at
from aunx.lanes.contract import Outcome, Reply, failure
from aunx.lanes.job import Job
from aunx.lanes.output import busiest, error_in, last_error, parsed, total
from aunx.lanes.program import ProgramLane
from aunx.pick import Pick
from aunx.process import Finished

_CONTINUATIONS = 3  # after these it gives up on an answer that hit the output limit, and calls that success


class Qwen(ProgramLane):
    name = "qwen"
    isolates = True
    read_only = True
    takes_effort = False
    retry_sign = rb"Retrying in \d+s"
    progress_sign = rb"(?=Retrying in \d+s \(attempt 1/)"

    def retries_allowed(self, job: Job) -> int:
        return 0 if job.request.isolated else 2  # each is a minute or more

    def arguments(self, job: Job) -> list[str]:
        request = job.request
        arguments = ["-o", "json", *job.flags(model="-m")]
        if request.isolated or request.audit or request.safe_mode:
            arguments.append("--safe-mode")
        if request.isolated:
            system, job.stdin = job.system, job.inert_prompt
            if "@" in job.stdin:
                # In a message it puts a space before every `@`, which breaks each decorator in a diff.
                system += f"\n\nThe user's request follows, to the end of this text.\n\n{request.prompt}"
                job.stdin = "Respond to my request, which is at the end of your instructions."
            job.env["QWEN_SYSTEM_MD"] = str(job.file("system.md", system))
            arguments += ["--approval-mode", "default", "--max-tool-calls", "0", "--chat-recording=false"]
        elif request.audit or request.edit:
            arguments += ["--approval-mode", "plan" if request.audit else "auto-edit"]
        return arguments

    def read(self, finished: Finished, job: Job) -> Reply:
        output = parsed(finished.stdout)
        if not (isinstance(output, list) and output):
            reason = "not_json" if output is None else "bad_event_array"
            return failure("cut_short", reason, last_error(finished.stderr))
        result = output[-1]
        if at(result, "type", str) != "result":
            return failure("cut_short", "not_result" if isinstance(result, dict) else "bad_last_event", "")
        models = at(result, "stats.models", dict) or {}
        denials = at(result, "permission_denials", list)
        text = at(result, "result", str) or ""
        reply = Reply(
            text=text,
            model=busiest(models, "tokens.candidates"),
            input_tokens=total([result], "usage.input_tokens"),
            output_tokens=total([result], "usage.output_tokens"),
            refusals=None if denials is None else len(denials),
        )
        if fault := _fault(result, models):
            detail = error_in(result) or (text if text.startswith("[API Error:") else "")
            return replace(reply, outcome=fault[0], reason=fault[1], detail=detail)
        if result.get("num_turns") == 1 and finished.stderr.count(b"preserving delivered text") >= _CONTINUATIONS:
            return replace(reply, outcome="cut_short", reason="bad_stop_reason", detail="it hit the output limit")
        return reply

    def has_auth(self, pick: Pick) -> bool | None:
        """It has no status command, and a key may also be in its settings."""
        return bool(os.environ.get("OPENAI_API_KEY") or os.environ.get("DASHSCOPE_API_KEY")) or None


def _fault(result: dict[str, Any], models: dict[str, Any]) -> tuple[Outcome, str] | None:
    error = at(result, "error", dict) or {}
    if not isinstance(error.get("message", ""), str):
        return "cut_short", "error_message_not_string"
    errors = [at(model, "api.totalErrors", int) for model in models.values()]
    faults = {
        "bad_subtype": result.get("subtype") != "success",
        "is_error": result.get("is_error"),
        "result_not_string": not isinstance(result.get("result"), str),
        "api_error_in_result": str(result.get("result")).startswith("[API Error:"),
        "telemetry_absent": not models,
        "total_errors_unreadable": None in errors,
        "total_errors": any(errors),
    }
    return next((("empty", reason) for reason, found in faults.items() if found), None)
