"""One call to a program in the making: its folder, its environment, its input and its temporary files."""

from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from aunx.environment import child_environment
from aunx.lanes.contract import Request
from aunx.pick import Pick


class Job:
    """An adapter may change `env`, `stdin` and `notes`."""

    def __init__(self, pick: Pick, request: Request, cleanup: ExitStack) -> None:
        self.pick = pick
        self.request = request
        self.stdin = request.whole_prompt
        self.notes: list[str] = []
        self._cleanup = cleanup
        self.env = child_environment() if request.env is None else dict(request.env)
        if request.isolated:
            self.env = {name: value for name, value in self.env.items() if not name.startswith(("GIT_", "OLDPWD"))}
            self.cwd.mkdir()
        self.env["AUNX_ROLE"] = request.role  # it also tells our own hooks in the vendor's settings to stand down
        self.env["PWD"] = str(self.cwd)  # some CLIs trust it over the real folder

    @property
    def cwd(self) -> Path:
        return self.request.cwd.absolute() if self.request.cwd else self._scratch / "empty"

    def file(self, name: str, text: str = "") -> Path:
        """A file outside `cwd` that lasts as long as the call."""
        path = self._scratch / name
        path.write_text(text, encoding="utf-8", errors="replace")
        return path

    def written(self, name: str) -> str:
        """What the program left in such a file."""
        path = self._scratch / name
        return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""

    @property
    def inert_prompt(self) -> str:
        """The prompt, without the leading slash that a CLI would run as one of its commands."""
        prompt = self.request.prompt
        return f"Input:\n{prompt}" if prompt.lstrip().startswith("/") else prompt

    @property
    def system(self) -> str:
        """Never blank, which would bring back the CLI's own long text about tools."""
        return self.request.system or "Answer the request."

    def flags(self, *, provider: str = "", model: str = "", effort: str = "") -> list[str]:
        """The pick's settings, after the flags that this program has for them."""
        pairs = (provider, self.pick.provider), (model, self.pick.model), (effort, self.pick.effort)
        return [word for flag, value in pairs if flag and value for word in (flag, value)]

    def prompt_as_argument(self) -> str:
        """For a program that does not read stdin."""
        prompt, self.stdin = self.stdin, ""
        return prompt

    @cached_property
    def _scratch(self) -> Path:
        from aunx.scratch import scratch_folder

        return self._cleanup.enter_context(scratch_folder())
