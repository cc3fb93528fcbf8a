"""The pi coding agent."""

from pathlib import Path

from msgspec.structs import replace

from aunx.config.load import personal_path
from aunx.errors import AunxError
from aunx.files import repository_root
from aunx.formats import at
from aunx.lanes.contract import Reply, failure
from aunx.lanes.job import Job
from aunx.lanes.output import dollars, events, parsed, total
from aunx.lanes.program import ProgramLane
from aunx.pick import Pick
from aunx.process import Finished


class Pi(ProgramLane):
    name = "pi"
    isolates = True
    read_only = True
    takes_provider = provider_needs_model = True

    def arguments(self, job: Job) -> list[str]:
        request = job.request
        arguments = ["-p", "--mode", "json", "--no-session", *self._extensions(job.cwd)]
        if request.isolated:
            job.stdin = job.inert_prompt
            arguments += ["--no-tools", "--no-skills", "--no-prompt-templates", "--no-context-files", "--no-approve"]
            arguments += ["--system-prompt", str(job.file("system.md", job.system))]
        elif request.audit:
            arguments += ["--tools", "read,grep,find,ls", "--no-approve"]
        return arguments + job.flags(provider="--provider", model="--model", effort="--thinking")

    def read(self, finished: Finished, job: Job) -> Reply:
        ends = [event.get("message") for event in events(finished.stdout) if event.get("type") == "message_end"]
        messages = [message for message in ends if at(message, "role", str) == "assistant"]
        if not messages:
            return failure("cut_short", "no_terminal_event", "")
        last = messages[-1]
        reply = Reply(
            text="".join(at(part, "text", str) or "" for part in at(last, "content", list) or ()),
            model=at(last, "responseModel", str) or at(last, "model", str),
            input_tokens=total(messages, "usage.input", "usage.cacheRead", "usage.cacheWrite"),
            output_tokens=total(messages, "usage.output"),
            cost=dollars(messages, "usage.cost.total"),
        )
        if (stop := at(last, "stopReason", str)) != "stop":  # with exit 0
            detail = at(last, "errorMessage", str) or f"the answer ended with {stop}"
            return replace(reply, outcome="cut_short", reason="bad_stop_reason", detail=detail)
        return reply

    def has_auth(self, pick: Pick) -> bool | None:
        provider = pick.provider or (pick.model or "").rpartition("/")[0].partition("/")[0]
        if not provider:
            listed = self.models()  # only those of providers with credentials
            return None if listed is None else bool(listed)
        status = at(parsed(self.probe("auth", "check", "--provider", provider, "--json").stdout), "status", str)
        return None if status is None else status == "ready"

    def models(self) -> list[str] | None:
        finished = self.probe("--offline", *self._extensions(self.root), "--list-models")
        rows = [line.split() for line in finished.stdout.decode(errors="replace").splitlines()]
        has_table = bool(rows) and rows[0][:2] == ["provider", "model"]
        return [f"{row[0]}/{row[1]}" for row in rows[1:] if has_table and len(row) > 2] if finished.ok else None

    def _extensions(self, cwd: Path) -> list[str]:
        """Discovery stays off: an extension is code that runs as the user."""
        arguments = ["--no-extensions"]
        for name in self.settings.extensions:
            path = Path(name)
            if not (path.is_absolute() and path.is_file()):
                raise AunxError(f"{personal_path()}: the pi extension {name} must be the absolute path of a file")
            places = (path, path.parent.resolve(), path.resolve())
            if any(place.is_relative_to(folder) for place in places for folder in _project_folders(self.root, cwd)):
                raise AunxError(f"{personal_path()}: the pi extension {name} must be outside the project")
            arguments += ["--extension", str(path.resolve())]
        return arguments


def _project_folders(root: Path, cwd: Path) -> list[Path]:
    return [repository_root(root) or root, cwd.resolve()]
