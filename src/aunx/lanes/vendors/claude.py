"""Claude Code."""

from typing import Any

from msgspec.structs import replace

from aunx.formats import at
from aunx.lanes.contract import Reply, failure
from aunx.lanes.job import Job
from aunx.lanes.output import busiest, dollars, parsed, total, with_status
from aunx.lanes.program import ProgramLane
from aunx.pick import Pick
from aunx.process import Finished

_KEYS = {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}
# Without `--setting-sources user`, a repository's settings can run a command and redirect the API call.
_NO_REPOSITORY = ["--safe-mode", "--setting-sources", "user", "--strict-mcp-config"]


class Claude(ProgramLane):
    name = "claude"
    family = "Anthropic"
    isolates = True
    read_only = True

    def arguments(self, job: Job) -> list[str]:
        request = job.request
        if _KEYS & job.env.keys():
            from aunx.lanes.login import prefer_subscription

            prefer_subscription(self, job, _KEYS, self._is_subscribed, job.env.get("ANTHROPIC_BASE_URL"))
        if job.pick.pinned and job.pick.model:
            job.env["CLAUDE_CODE_NO_MODEL_FALLBACK"] = "1"
        arguments = ["-p", "--output-format", "json"]
        if request.isolated:
            # `@path` in a diff would upload that file.
            job.env |= {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "1"}
            job.stdin = job.inert_prompt
            system = job.file("system.md", job.system)
            arguments += [*_NO_REPOSITORY, "--tools", "", "--no-session-persistence", "--verbose"]
            arguments += ["--system-prompt-file", str(system)]
        else:
            job.env.setdefault("CLAUDE_CODE_MAX_RETRIES", "4")  # the default spends three minutes on a bad key
            arguments += ["--permission-mode", "acceptEdits" if request.edit and not request.audit else "dontAsk"]
            if request.audit:
                arguments += [*_NO_REPOSITORY, "--tools", "Read,Grep,Glob"]
        return arguments + job.flags(model="--model", effort="--effort")

    def read(self, finished: Finished, job: Job) -> Reply:
        output = parsed(finished.stdout)
        messages = output if isinstance(output, list) and output else [output]  # a list when verbose
        result = messages[-1]
        if at(result, "type", str) != "result":
            return failure("cut_short", "not_json" if output is None else "not_result", "")
        denials = at(result, "permission_denials", list)
        reply = Reply(
            text=at(result, "result", str) or "",
            model=busiest(at(result, "modelUsage", dict) or {}, "outputTokens"),
            input_tokens=total(
                [result], "usage.input_tokens", "usage.cache_read_input_tokens", "usage.cache_creation_input_tokens"
            ),
            output_tokens=total([result], "usage.output_tokens"),
            cost=dollars([result], "total_cost_usd"),
            refusals=None if denials is None else len(denials),
        )
        if reason := _fault(result):
            refused = result.get("stop_reason") == "refusal"
            return replace(reply, outcome="refused" if refused else "cut_short", reason=reason, detail=_error(result))
        meant = at(messages[0], "model", str)
        if meant and reply.model and meant != reply.model:
            job.notes.append(f"{meant} was not available, so {reply.model} answered")
        if job.request.isolated and reply.text and _was_continued(messages):
            why = "the answer hit the output limit, and only its last part came back"
            return replace(reply, outcome="empty", reason="bad_stop_reason", detail=why)
        return reply

    def has_auth(self, pick: Pick) -> bool | None:
        return at(parsed(self.probe("auth", "status").stdout), "loggedIn", bool)

    def _is_subscribed(self, env: dict[str, str]) -> bool:
        if env.get("CLAUDE_CODE_OAUTH_TOKEN"):
            return True
        return at(parsed(self.probe("auth", "status", env=env).stdout), "authMethod", str) == "claude.ai"


def _fault(result: dict[str, Any]) -> str | None:
    if result.get("subtype") != "success":
        return "bad_subtype"
    if result.get("is_error") is not False or result.get("errors"):
        return "is_error"
    stopped_well = result.get("stop_reason") in (None, "end_turn", "stop_sequence", "refusal")
    if not (stopped_well or "structured_output" in result):
        return "bad_stop_reason"
    return None if isinstance(result.get("result"), str) else "result_not_string"


def _error(result: dict[str, Any]) -> str:
    said = [*(at(result, "errors", list) or ()), result.get("result") if result.get("is_error") is True else None]
    message = "; ".join(part for part in said if isinstance(part, str))
    return with_status(at(result, "api_error_status", int), message)


def _was_continued(messages: list[Any]) -> bool:
    """With no tools, a second turn follows only an answer that was cut off or blank."""
    result = messages[-1]
    is_plain = not result.get("permission_denials") and "structured_output" not in result
    return is_plain and (at(result, "num_turns", int) or 1) > 1
