"""The project that a command works on: its folder, its configuration, its repository and its plugins."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from aunx.config.load import Reader, as_policy, folder_reader, load_personal, policy_table
from aunx.config.sections import Personal, Policy
from aunx.environment import git_variables
from aunx.files import as_prefix, repository_root

if TYPE_CHECKING:
    from aunx.git import Repo


class Project:
    """Each part loads on first use, so a command pays only for what it needs."""

    def __init__(self, root: Path, policy: Policy, policy_file: Path | None = None) -> None:
        self.root = root
        self.policy = policy
        self.policy_file = policy_file

    @classmethod
    def find(cls, start: Path | None = None) -> "Project":
        """The nearest folder with a policy, within the repository; else the repository; else `start`."""
        start = (start or Path.cwd()).resolve()
        return cls._nearest(start, repository_root(start), lambda folder: (folder_reader(folder), f"{folder}{os.sep}"))

    @classmethod
    def in_commit(cls, repo: "Repo", commit: str, start: Path) -> "Project":
        """The same, as a commit has it. The work tree's policy may be another branch's."""

        def look_in(folder: Path) -> tuple[Reader, str]:
            prefix = as_prefix(folder.relative_to(repo.root))
            return lambda name: repo.read(commit, prefix + name), f"{commit[:12]}:{prefix}"

        project = cls._nearest(start, repo.root, look_in)
        project.repo = repo
        return project

    @classmethod
    def _nearest(cls, start: Path, top: Path | None, look_in: Callable[[Path], tuple[Reader, str]]) -> "Project":
        """`look_in` gives a reader of a folder's files, and the folder's name for errors."""
        for folder in (start, *start.parents):
            read, where = look_in(folder)
            if found := policy_table(read, where):
                name, table = found
                return cls(folder, as_policy(table, where + name), folder / name)
            if folder == top:
                return cls(folder, Policy())
        return cls(start, Policy())

    @cached_property
    def personal(self) -> Personal:
        return load_personal()

    def lineage(self) -> list["Project"]:
        """This project, then each that it lies in."""
        is_top = not self.policy_file or self.root in (repository_root(self.root), self.root.parent)
        return [self, *([] if is_top else Project.find(self.root.parent).lineage())]

    @cached_property
    def repo(self) -> "Repo":
        from aunx.git import Repo

        return Repo.discover(self.root)

    @cached_property
    def in_repository(self) -> bool:
        """Told without starting git, which many runs never need."""
        if repository_root(self.root):
            return True
        named = git_variables().get("GIT_WORK_TREE")
        return named is not None and self.root.is_relative_to(os.path.realpath(named))

    @property
    def top(self) -> Path:
        """What paths are counted from: the repository's root, or outside git the project's."""
        return self.repo.root if self.in_repository else self.root

    @cached_property
    def prefix(self) -> str:
        """The project's folder within the repository: empty, or ending in a slash."""
        return as_prefix(self.root.relative_to(self.top))

    @property
    def state_folder(self) -> Path:
        """Where we keep what is never committed. Linked worktrees share it."""
        return self.repo.common_dir / "aunx"

    @property
    def plugin_names(self) -> list[str]:
        return list(dict.fromkeys([*self.policy.plugins, *self.personal.plugins]))

    def name_of(self, file: Path) -> str:
        """A file's real path from the repository's root; for one outside it, only its name."""
        real = file.resolve()
        return real.relative_to(self.repo.root).as_posix() if real.is_relative_to(self.repo.root) else real.name
