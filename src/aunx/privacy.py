"""Which paths must stay on this machine."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from aunx import braces, formats, neighbours
from aunx.config.lanes import lane_of
from aunx.config.load import personal_path
from aunx.errors import AunxError
from aunx.project import Project

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_EVERYTHING = ["*"]


class Privacy:
    """The union of `private` in the given trees, HEAD, the index, the work tree and the personal settings.

    So a change cannot lift its own protection. It takes in every project of the repository, and all the files of
    one that has not selected each of our AIs. Paths are from the repository's root.
    """

    def __init__(self, project: Project, trees: Iterable[str] = (), *, everything: bool = False) -> None:
        self._project, self._everything = project, everything
        self._trees = list(dict.fromkeys(trees))

    def __bool__(self) -> bool:
        return bool(self._specs or self._closed)

    def covers(self, path: str) -> bool:
        return self.names(path) or any(self._owns(each.folder, posixpath.normpath(path)) for each in self._closed)

    def names(self, path: str) -> bool:
        """Whether a pattern covers it, as opposed to its being another project's."""
        # Without regard to case, as on the file systems where `Customers/` and `customers/` are one folder.
        path = posixpath.normpath(path).lower()
        return any(path.startswith(folder) and spec.match_file(path[len(folder) :]) for folder, spec in self._specs)

    def other_project(self, path: str, base: str) -> str | None:
        """The folder of the project that a path outside ours belongs to, as of the base."""
        if path.startswith(self._project.prefix):
            return None
        owners = (each.folder for each in self._versions if path.startswith(each.folder) and each.is_in(base))
        return max(owners, key=len, default=None)

    def is_newly_anothers(self, path: str, base: str) -> bool:
        """Whether it is withheld only by another project's policy that the base did not have."""
        keepers = [each for each in self._closed if self._owns(each.folder, path)]
        return bool(keepers) and not (self.names(path) or any(each.is_in(base) for each in keepers))

    def _owns(self, folder: str, path: str) -> bool:
        """A project above ours has no say in who gets our files."""
        ours = self._project.prefix
        return path.startswith(folder) and not (ours.startswith(folder) and path.startswith(ours))

    @cached_property
    def _versions(self) -> list[neighbours.Version]:
        return list(neighbours.policies(self._project, self._trees)) if self._project.in_repository else []

    @cached_property
    def _closed(self) -> list[neighbours.Version]:
        ours = set(map(lane_of, self._project.policy.ais))
        others = (each for each in self._versions if each.folder != self._project.prefix)
        return [each for each in others if not ours <= _lanes(each)]

    @cached_property
    def _specs(self) -> list[tuple[str, "GitIgnoreSpec"]]:
        # One spec a version: in a shared one, a later `!pattern` would cancel an earlier rule.
        lists = {(folder.lower(), tuple(patterns)) for folder, patterns in self._pattern_lists() if patterns}
        if not lists:
            return []
        from pathspec import GitIgnoreSpec

        return [(folder, GitIgnoreSpec.from_lines(self._usable(folder, patterns))) for folder, patterns in lists]

    def _usable(self, folder: str, patterns: Iterable[str]) -> Iterable[str]:
        """An old version's bad pattern never covered anything, and must not stop the commit that mends it."""
        from pathspec import GitIgnoreSpec

        for pattern in patterns:
            try:
                GitIgnoreSpec.from_lines(spelt := braces.expand(pattern))
            except (ValueError, re.error, AunxError) as error:
                if pattern in (*self._project.policy.private, *self._project.personal.private):
                    source = self._project.policy_file if pattern in self._project.policy.private else personal_path()
                    raise AunxError(f"{source}: `private` has {pattern!r}, which is no gitignore pattern") from error
                if folder != self._project.prefix.lower():
                    yield from _EVERYTHING
            else:
                yield from map(str.lower, spelt)

    def _pattern_lists(self) -> Iterator[tuple[str, list[str]]]:
        project = self._project
        yield "", _EVERYTHING * self._everything
        yield project.prefix, project.policy.private
        yield project.prefix, project.personal.private
        for each in self._versions:
            try:
                if each.fault:
                    raise each.fault
                yield each.folder, formats.convert(each.table.get("private", []), list[str], each.sources[-1])
            except AunxError:
                if project.prefix.startswith(each.folder):
                    raise
                yield each.folder, _EVERYTHING  # another project's fault must neither stop us nor expose it


def _lanes(policy: neighbours.Version) -> set[str]:
    return {lane_of(name) for name in formats.at(policy.table, "ais", list) or () if isinstance(name, str)}
