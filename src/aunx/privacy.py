"""Which paths must stay on this machine."""

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from aunx import formats
from aunx.config.load import POLICY_FILES, personal_path, policy_table
from aunx.errors import AunxError
from aunx.project import Project

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Privacy:
    """The union of `private` in the given trees, HEAD, the index, the work tree and the personal settings.

    So a change cannot lift its own protection. Paths are from the repository's root.
    """

    def __init__(self, project: Project, trees: Iterable[str] = (), *, everything: bool = False) -> None:
        self._project, self._everything = project, everything
        self._trees = list(dict.fromkeys([*trees, "HEAD", ":0"]))

    def __bool__(self) -> bool:
        return bool(self._specs)

    def covers(self, path: str) -> bool:
        # Without regard to case, as on the file systems where `Customers/` and `customers/` are one folder.
        path = posixpath.normpath(path).lower()
        return any(path.startswith(folder) and spec.match_file(path[len(folder) :]) for folder, spec in self._specs)

    @cached_property
    def _specs(self) -> list[tuple[str, "GitIgnoreSpec"]]:
        # One spec a version: in a shared one, a later `!pattern` would cancel an earlier rule.
        lists = {(folder.lower(), tuple(patterns)) for folder, patterns in self._pattern_lists() if patterns}
        if not lists:
            return []
        from pathspec import GitIgnoreSpec

        return [(folder, GitIgnoreSpec.from_lines(self._usable(patterns))) for folder, patterns in lists]

    def _usable(self, patterns: Iterable[str]) -> Iterable[str]:
        """An old version's bad pattern never covered anything, and must not stop the commit that mends it."""
        from pathspec import GitIgnoreSpec

        for pattern in patterns:
            try:
                GitIgnoreSpec.from_lines([pattern])
            except (ValueError, re.error) as error:
                if pattern in (*self._project.policy.private, *self._project.personal.private):
                    source = self._project.policy_file if pattern in self._project.policy.private else personal_path()
                    raise AunxError(f"{source}: `private` has {pattern!r}, which is no gitignore pattern") from error
            else:
                yield pattern.lower()

    def _pattern_lists(self) -> Iterable[tuple[str, list[str]]]:
        project = self._project
        yield "", ["*"] * self._everything
        yield project.prefix, project.policy.private
        yield project.prefix, project.personal.private
        if not project.in_repository:
            return
        places = [(tree, folder) for tree in self._trees for folder in {"", project.prefix}]
        blobs = project.repo.blobs(f"{tree}:{folder}{name}" for tree, folder in places for name in POLICY_FILES)
        for tree, folder in places:
            # Each file alone, and only this key: an old version need not be valid by today's rules.
            for name in POLICY_FILES:
                data = blobs.get(where := f"{tree}:{folder}{name}", b"")
                if b"private" in data and (found := policy_table({name: data}.get, f"{tree}:{folder}")):
                    yield folder, formats.convert(found[1].get("private", []), list[str], where)
