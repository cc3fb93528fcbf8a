"""The only way that repository content gets into a prompt: privacy and masking are applied here."""

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property

from aunx import secrets
from aunx.change import MAX_FILE_BYTES, Change, as_text, is_binary, split_lines
from aunx.dispatch.secrecy import private_in
from aunx.git import SUBMODULE, SYMLINK, Entry
from aunx.privacy import Privacy
from aunx.project import Project
from aunx.proof import ledger
from aunx.proof.layout import Layout

_RULES_FILES = ("REVIEW.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md")


class Sources:
    """The files of a change's tree. `local` says whether the lane to be shown them is on this machine."""

    def __init__(self, project: Project, change: Change, *, all_private: bool = False) -> None:
        self.project, self.change = project, change
        self.privacy = Privacy(project, [change.base, change.tree], everything=all_private)
        self._texts: dict[str, str | None] = {file.path: file.new_text for file in change.files if file.new_text}
        self._masked: dict[str, list[str]] = {}
        self.is_private = private_in(project, self.privacy, change)

    @property
    def entries(self) -> dict[str, Entry]:
        return self.project.repo.entries(self.change.tree)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.project, self.change.tree)

    def path_meant(self, spelling: str) -> str:
        """The path of the tree that a lane or a tool means: they also count from the project, write as a diff
        does, add the line, or give only the end of a changed file's path.
        """
        path = posixpath.normpath(spelling)
        forward = posixpath.normpath(spelling.replace("\\", "/"))
        guesses = (path, self.project.prefix + forward, forward, forward.removeprefix("a/").removeprefix("b/"))
        if known := next((guess for guess in guesses if guess in self.entries), None):
            return known
        tail = "/" + re.sub(r":\d+$", "", forward)
        changed = [file.path for file in self.change.files if f"/{file.path}".endswith(tail)]
        return changed[0] if len(changed) == 1 and not self.is_private(changed[0]) else path

    def may_show(self, path: str, local: bool) -> bool:
        """No lane sees a record: its undo patch quotes source, private or not, and the gate replays it anyway."""
        return not ledger.is_record(path) and (local or not self.is_private(path))

    def load(self, paths: Iterable[str]) -> None:
        """Read many files in one call to git."""
        wanted = {path: self.entries.get(path) for path in paths if path not in self._texts}
        ids = {path: entry.blob for path, entry in wanted.items() if entry and entry.mode not in (SUBMODULE, SYMLINK)}
        blobs = self.project.repo.blobs(ids.values(), MAX_FILE_BYTES)
        for path in wanted:
            blob = blobs.get(ids.get(path, ""))
            self._texts[path] = None if blob is None or is_binary(blob) else as_text(blob)

    def lines(self, path: str, local: bool) -> list[str] | None:
        """A text file's masked lines, or None if it is not in the tree or may not be shown."""
        if not self.may_show(path, local):
            return None
        if path not in self._masked:
            self.load([path])
            if (text := self._texts[path]) is None:
                return None
            self._masked[path] = masked_lines(text)
        return self._masked[path]

    def rules(self, local: bool) -> tuple[str, str] | None:
        """The name and text of the project's rules, as of the base: a change must not instruct its own reviewer."""
        chosen = self.project.policy.review.rules
        prefix = self.project.prefix
        paths = [prefix + chosen] if chosen else [folder + name for folder in (prefix, "") for name in _RULES_FILES]
        names = {f"{self.change.base}:{path}": path for path in paths if self.may_show(path, local)}
        for name, blob in self.project.repo.blobs(names).items():
            if len(blob.split(maxsplit=1)) > 1:  # a link, or a lone `@AGENTS.md`, only names another file
                return names[name], secrets.mask(as_text(blob))
        return None


def masked_lines(text: str) -> list[str]:
    return split_lines(secrets.mask(text))
