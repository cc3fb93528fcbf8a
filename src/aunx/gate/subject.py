"""What the gate judges, the work tree or one commit, and what that is held against."""

import os
import posixpath
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from aunx.base import find_base
from aunx.claims.context import Context
from aunx.project import Project

if TYPE_CHECKING:
    from aunx.change import Change
    from aunx.proof.ledger import Record


class Subject(ExitStack):
    """Each part loads on first use. Close it to drop the capture of the work tree.

    `start` is where the project was looked for from. `root` and `env` are those of an export of `commit`.
    """

    def __init__(
        self,
        project: Project,
        base: Callable[[], str | None],
        *,
        start: Path | None = None,
        commit: str | None = None,
        root: Path | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__()
        self.project, self.commit, self._find_base = project, commit, base
        self.start = (start or project.root).resolve()
        self.context = Context(project, lambda: self.base, root=root, head=commit, env=env)

    @classmethod
    def of_work_tree(cls, project: Project, flag: str | None, start: Path | None = None) -> "Subject":
        return cls(project, lambda: find_base(project, flag), start=start)

    @cached_property
    def base(self) -> str | None:
        return self._find_base()

    @cached_property
    def _captured(self) -> tuple[Project, str]:
        if self.commit:
            return self.project, self.commit
        from aunx.proof.trees import capture

        return self.enter_context(capture(self.project))

    @property
    def view(self) -> Project:
        """The project, with a repository that can read `tree`."""
        return self._captured[0]

    @property
    def tree(self) -> str:
        return self._captured[1]

    @cached_property
    def change(self) -> "Change | None":
        """From the base. With none, uncommitted work on the default branch is a change from HEAD."""
        if (since := self.context.base) is None:
            return None
        from aunx.change import between

        change = between(self.view.repo, since, self.tree)
        return change if self.base or change.files else None

    @cached_property
    def records(self) -> "dict[str, Record]":
        from aunx.proof import ledger

        return {record.id: record for record in ledger.load(self.project, self.commit)}

    @cached_property
    def former(self) -> Project:
        """The project as the change found it. Its policy is the one it had then."""
        from aunx.gate.former import former_project

        assert self.change is not None
        return former_project(self, self.change)

    @cached_property
    def former_records(self) -> "dict[str, Record]":
        from aunx.gate.former import former_records

        return former_records(self.former, self.change.base) if self.change else {}

    def read(self, tree: str, path: str) -> bytes | None:
        """A file in a tree. Links are followed, or a change could edit what one leads to unseen."""
        path, entries = posixpath.normpath(path), self.view.repo.entries(tree)
        if "\n" in path or not any(place in entries for place in (path, *map(str, PurePosixPath(path).parents))):
            return None
        name = os.fsencode(f"{tree}:{path}\n")
        answer = self.view.repo.run("cat-file", "--batch", "--follow-symlinks", stdin=name)
        header, _, rest = answer.partition(b"\n")
        return rest[:-1] if header.split(b" ")[1:2] == [b"blob"] else None
