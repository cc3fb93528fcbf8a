"""The only way that repository content gets into a prompt: privacy and masking are applied here."""

import posixpath
from collections.abc import Iterable
from functools import cached_property

from aunx import secrets
from aunx.change import MAX_FILE_BYTES, Change, FileChange, as_text, is_binary, split_lines
from aunx.git import SUBMODULE, SYMLINK, Entry
from aunx.privacy import Privacy
from aunx.project import Project
from aunx.proof import ledger
from aunx.proof.ids import file_of
from aunx.proof.layout import Layout

_RULES_FILES = ("REVIEW.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md")


class Sources:
    """The files of a change's tree. `local` says whether the lane to be shown them is on this machine."""

    def __init__(self, project: Project, change: Change, *, all_private: bool = False) -> None:
        self.project, self.change = project, change
        self.privacy = Privacy(project, [change.base, change.tree], everything=all_private)
        self._texts: dict[str, str | None] = {file.path: file.new_text for file in change.files if file.new_text}
        self._masked: dict[str, list[str]] = {}
        self._derived = self._derived_from_private() if self.privacy else set()

    @property
    def entries(self) -> dict[str, Entry]:
        return self.project.repo.entries(self.change.tree)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.project, self.change.tree)

    def path_meant(self, spelling: str) -> str:
        """The path of the tree that a lane or a tool means: they also count from the project, or as a diff does."""
        path = posixpath.normpath(spelling)
        forward = posixpath.normpath(spelling.replace("\\", "/"))
        guesses = (path, self.project.prefix + forward, forward, forward.removeprefix("a/").removeprefix("b/"))
        return next((guess for guess in guesses if guess in self.entries), path)

    def is_private(self, path: str) -> bool:
        return path in self._derived or self.privacy.covers(path)

    def may_show(self, path: str, local: bool) -> bool:
        return not self.is_record(path) and (local or not self.is_private(path))

    def is_record(self, path: str) -> bool:
        """A record's undo patch quotes source, private or not, and the gate replays it anyway."""
        return path.endswith(".toml") and ledger.holds(path)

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

    def _derived_from_private(self) -> set[str]:
        """Paths that no pattern names, but whose content comes from one that is named."""
        repo, covers = self.project.repo, self.privacy.covers
        trees = (repo.entries(self.change.base), self.entries)
        blobs = {entry.blob for tree in trees for path, entry in tree.items() if covers(path)}
        blobs.discard(repo.text("hash-object", "--stdin", stdin=b""))
        derived = {path for path, entry in self.entries.items() if entry.blob in blobs}
        # Git sees no rename once most of a file is rewritten, and none when a part moves to another file.
        taken = {line.strip() for file in self.change.files if covers(file.old_path) for _, line in file.removed()}
        moved = {line for line in taken if not line.startswith(("import ", "from "))}
        for file in self.change.files:
            was_private = covers(file.old_path) or file.old_blob in blobs
            if was_private or (moved and _took_from(moved, file)) or any(map(covers, _link_targets(file))):
                derived.add(file.path)
        for record in ledger.load(self.project, self.change.tree):
            if record.test and record.file and covers(record.file):
                derived.add(self.project.prefix + file_of(record.test))
        return derived


def masked_lines(text: str) -> list[str]:
    return split_lines(secrets.mask(text))


def _took_from(moved: set[str], file: FileChange) -> bool:
    """A short line, or one that the file had already, may be a coincidence. In a new file less is taken on trust."""
    shortest = 20 if file.old_blob else 10
    shared = {text for _, line in file.added() if len(text := line.strip()) >= shortest and text in moved}
    return bool(shared and shared - set(map(str.strip, split_lines(file.old_text))))


def _link_targets(file: FileChange) -> list[str]:
    sides = ((file.old_mode, file.old_path, file.old_text), (file.new_mode, file.path, file.new_text))
    targets = [posixpath.join(posixpath.dirname(path), text) for mode, path, text in sides if mode == SYMLINK]
    return [*targets, *(f"{target}/_" for target in targets)]  # a link may name a private folder
