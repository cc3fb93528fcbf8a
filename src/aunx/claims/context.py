"""Where claims are judged, and what they are held against."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aunx.claims.item import ClaimsFile
from aunx.environment import child_environment
from aunx.errors import AunxError
from aunx.outcome import Outcome

if TYPE_CHECKING:
    from aunx.project import Project

# The claims files whose commands are running above this process, one a line.
RUNNING = "AUNX_RUNNING_CLAIMS"


def is_nested(folder: Path) -> bool:
    """Whether a check or probe of a file in this folder started us. A pytest run there must not collect it again."""
    return any(Path(path).is_relative_to(folder.resolve()) for path in os.environ.get(RUNNING, "").splitlines())


class Context:
    """One judging of claims files. Its parts load on first use.

    `base` is a commit id, None, or a function that finds one and is called only if an item needs it. To judge the
    commit `head` and not the work tree, give the repository's export as `root` and the `env` for commands there.
    Checks read our own stdin only if `shares_stdin`: in a hook it is git's.
    """

    def __init__(
        self,
        project: "Project | Callable[[], Project]",
        base: str | Callable[[], str | None] | None = None,
        *,
        root: Path | None = None,
        head: str | None = None,
        env: Mapping[str, str] | None = None,
        shares_stdin: bool = False,
    ) -> None:
        self._project, self._base, self._env = project, base, env
        self.root, self.head = root, head
        self.shares_stdin = shares_stdin
        # The commits whose `private` holds, with the base's and the checkout's.
        self.private_in = [head] if head else []
        self.local_only = False  # the work that is judged is private, whatever its paths
        # For each file: what its items came to, and their versions at the base.
        self.outcomes: dict[ClaimsFile[Any], dict[str, Outcome]] = {}
        self.histories: dict[ClaimsFile[Any], Any] = {}
        self._environments: dict[ClaimsFile[Any], dict[str, str]] = {}

    @cached_property
    def project(self) -> "Project":
        return self._project() if callable(self._project) else self._project

    @cached_property
    def base(self) -> str | None:
        """The given base. Without one, a commit that the default branch already holds is its own base."""
        if base := self._base() if callable(self._base) else self._base:
            return base
        from aunx.base import is_merged

        return self.tip if self.tip and is_merged(self.project.repo, self.tip) else None

    @cached_property
    def tip(self) -> str | None:
        """The commit that is judged, or that the work tree stands on. None outside git and before the first commit."""
        return self.project.repo.resolve(self.head or "HEAD") if self.project.in_repository else None

    def folder(self, file: ClaimsFile[Any]) -> Path:
        """The folder that the file's paths are relative to."""
        return (self.root / file.name).parent if self.root else file.folder

    def environment(self, file: ClaimsFile[Any]) -> dict[str, str]:
        """The environment for the file's commands."""
        if file not in self._environments:
            above = os.environ.get(RUNNING, "").splitlines()
            if str(file.path) in above:
                raise AunxError(f"{file.name} is already running: one of its own commands runs it again")
            running = "\n".join({*above, str(file.path), str(self.folder(file) / file.path.name)})
            self._environments[file] = {**(self._env or child_environment()), RUNNING: running}
        return self._environments[file]
