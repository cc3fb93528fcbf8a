"""Codex CLI."""

import re

from msgspec.structs import replace

from aunx.formats import at
from aunx.lanes.contract import Reply
from aunx.lanes.job import Job
from aunx.lanes.output import error_in, events, parsed, total
from aunx.lanes.program import ProgramLane
from aunx.pick import Pick
from aunx.process import Finished

_ISOLATION = (
    'approval_policy="never"',
    "project_doc_max_bytes=0",
    'web_search="disabled"',
    "skills.include_instructions=false",
    "agents.enabled=false",
)
_ESSENTIAL_FEATURE = "shell_tool"
_FEATURES = (
    *(_ESSENTIAL_FEATURE, "unified_exec", "view_image", "hooks", "apps", "plugins", "goals", "image_generation"),
    *("sleep_tool", "unbounded_connection_retries"),
)


class Codex(ProgramLane):
    name = "codex"
    family = "OpenAI"
    isolates = True
    read_only = True
    blank_reason = "empty_output_file"

    def arguments(self, job: Job) -> list[str]:
        request = job.request
        if "CODEX_API_KEY" in job.env:
            self._choose_login(job)
        arguments = ["exec", "--json", "--color", "never", "--skip-git-repo-check", "-o", str(job.file("last.txt"))]
        if request.isolated:
            from aunx.lanes.vendors.codex_config import connection

            settings = [*connection(job.env), *_ISOLATION]
            if request.system:
                job.stdin = request.prompt
                settings.append(f"model_instructions_file='{job.file('system.md', request.system)}'")
            arguments += ["--ephemeral", "--sandbox", "read-only", "--ignore-user-config", "--ignore-rules"]
            arguments += [word for setting in settings for word in ("-c", setting)]
            arguments += [word for feature in _FEATURES for word in ("--disable", feature)]
        elif request.audit:
            arguments += ["--sandbox", "read-only", "--ignore-rules"]  # a rule lets a command leave the sandbox
        elif request.edit:
            arguments += ["--sandbox", "workspace-write"]
        arguments += job.flags(model="-m")
        if job.pick.effort:
            arguments += ["-c", f'model_reasoning_effort="{job.pick.effort}"']
        return [*arguments, "-"]

    def start(self, arguments: list[str], job: Job) -> Finished:
        """A feature that this release lacks is fatal to name, and needs no turning off."""
        finished = super().start(arguments, job)
        if finished.stdout or not (unknown := re.search(rb"Unknown feature flag: (\w+)", finished.stderr)):
            return finished
        feature = unknown[1].decode()
        if feature == _ESSENTIAL_FEATURE or feature not in _FEATURES or feature not in arguments:
            return finished
        place = arguments.index(feature)
        return self.start(arguments[: place - 1] + arguments[place + 1 :], job)

    def read(self, finished: Finished, job: Job) -> Reply:
        stream = events(finished.stdout)
        items = [event.get("item") for event in stream if event.get("type") == "item.completed"]
        ends = [event for event in stream if event.get("type") in ("turn.completed", "turn.failed")]
        said = [at(item, "text", str) for item in items if at(item, "type", str) == "agent_message"]
        denied = [item for item in items if at(item, "type", str) in ("command_denied", "denied")]
        denied += [line for line in finished.stderr.lower().splitlines() if b"router:" in line and b"rejected" in line]
        reply = Reply(
            text=job.written("last.txt") or (said[-1] if said else None) or "",
            input_tokens=total(ends, "usage.input_tokens"),
            output_tokens=total(ends, "usage.output_tokens"),
            refusals=len(denied) or None,
        )
        completed = bool(ends) and ends[-1]["type"] == "turn.completed"
        if completed and reply.text.strip():
            return reply
        # Most `error` events and items are retries or warnings, so they count only when nothing else explains.
        errors = [at(item, "message", str) for item in items if at(item, "type", str) == "error"]
        errors += [at(event, "message", str) for event in stream if event.get("type") == "error"]
        detail = (error_in(ends[-1]) if ends else "") or "; ".join(dict.fromkeys(filter(None, errors)))
        reply = replace(reply, detail=detail)
        return reply if completed else replace(reply, outcome="cut_short", reason="no_terminal_event")

    def has_auth(self, pick: Pick) -> bool | None:
        from aunx.environment import child_environment
        from aunx.lanes.vendors.codex_config import key_variable

        env = child_environment()
        if env.get(key_variable(env)):  # `login status` does not see it
            return True
        return {0: True, 1: False, None: None}.get(self.probe("login", "status").code)

    def models(self) -> list[str] | None:
        listed = at(parsed(self.probe("debug", "models", "--bundled").stdout), "models", list)
        return None if listed is None else [name for entry in listed if (name := at(entry, "slug", str))]

    def _choose_login(self, job: Job) -> None:
        from aunx.lanes.login import prefer_subscription
        from aunx.lanes.vendors.codex_config import provider, user_config

        def is_subscribed(env: dict[str, str]) -> bool:
            return "using ChatGPT" in self.probe("login", "status", env=env).text

        config = user_config(job.env)
        if not provider(config).get("env_key"):  # such a provider never uses the login
            base_url = provider(config).get("base_url") or config.get("openai_base_url")
            prefer_subscription(self, job, {"CODEX_API_KEY"}, is_subscribed, base_url)
