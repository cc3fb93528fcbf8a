"""Gemini CLI."""

import os
import re
from pathlib import Path

from msgspec.structs import replace

from aunx.formats import at
from aunx.lanes.contract import Reply
from aunx.lanes.job import Job
from aunx.lanes.output import busiest, error_in, last_error, parsed, total
from aunx.lanes.program import ProgramLane
from aunx.pick import Pick
from aunx.process import Finished

_DENY_ALL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 998\n'
_ALLOW_READS = """
[[rule]]
toolName = ["read_file", "read_many_files", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 999
"""
_NO_EXTENSIONS = ["-e", "none", "--allowed-mcp-server-names", "none"]
_SETTINGS = '{"general": {"maxAttempts": 2}, "hooksConfig": {"enabled": false}}'


class Gemini(ProgramLane):
    name = "gemini"
    family = "Google"
    isolates = True
    read_only = True
    takes_effort = False
    retry_sign = rb"Attempt \d+ failed with status 429"
    progress_sign = rb"(?=Attempt 1 failed)"

    def arguments(self, job: Job) -> list[str]:
        request = job.request
        arguments = ["-o", "json", *job.flags(model="-m")]
        if request.isolated:
            # Trusted, so that it reads our settings; the folder holds nothing else.
            job.env |= {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_CLI_NO_RELAUNCH": "true"}
            job.env["GEMINI_SYSTEM_MD"] = str(job.file("system.md", job.system))
            (job.cwd / ".gemini").mkdir()
            (job.cwd / ".gemini/settings.json").write_text(_SETTINGS)
            job.stdin = job.inert_prompt
            arguments += ["--skip-trust", "--policy", str(job.file("policy.toml", _DENY_ALL)), *_NO_EXTENSIONS]
        elif request.audit:
            job.env.pop("GEMINI_CLI_TRUST_WORKSPACE", None)  # it would run the repository's hooks
            policy = job.file("policy.toml", _DENY_ALL + _ALLOW_READS)
            arguments += ["--skip-trust", "--policy", str(policy), *_NO_EXTENSIONS]
        elif request.edit:
            arguments += ["--skip-trust", "--approval-mode", "auto_edit"]
        # Inside another Gemini session, stdin alone is taken for an interactive start.
        return [*arguments, "-p", "Respond to the request above."]

    def read(self, finished: Finished, job: Job) -> Reply:
        output = parsed(finished.stdout)
        models = at(output, "stats.models", dict) or {}
        reply = Reply(
            text=at(output, "response", str) or "",
            model=busiest(models, "tokens.candidates"),
            input_tokens=total(list(models.values()), "tokens.prompt"),
            output_tokens=total(list(models.values()), "tokens.candidates", "tokens.thoughts"),
            refusals=finished.stderr.count(b"Error executing tool"),
        )
        if finished.code == 41:
            return replace(reply, outcome="auth", reason="is_error", detail=f"not authenticated: {_why(finished)}")
        if not isinstance(output, dict):
            return replace(reply, outcome="cut_short", reason="not_json", detail=last_error(finished.stderr))
        if output.get("error"):  # with exit 0
            return replace(reply, outcome="cut_short", reason="is_error", detail=error_in(output))
        return reply

    def has_auth(self, pick: Pick) -> bool | None:
        """It has no status command, and may keep a login in the system's keychain."""
        has_login = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini/oauth_creds.json").exists()
        return bool(has_login or os.environ.get("GEMINI_API_KEY") or os.environ.get("GOOGLE_API_KEY")) or None

    def models(self) -> list[str] | None:
        return (
            re.findall(r"(?m)^([\w.-]+) \(.*\)$", self.probe("--list-models").stdout.decode(errors="replace")) or None
        )


def _why(finished: Finished) -> str:
    return last_error(finished.stderr) or finished.stderr.decode(errors="replace")
