"""The source differences between two trees as separate edits, any choice of which makes a patch."""

import difflib
import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from aunx import change as changes
from aunx.change import FileChange, Hunk
from aunx.git import SUBMODULE, SYMLINK
from aunx.project import Project
from aunx.proof import ledger
from aunx.proof.layout import Layout
from aunx.proof.untracked import is_secret_name
from aunx.secrets import mask


class Edit(NamedTuple):
    path: str
    start: int  # the lines that it replaces, from 0
    stop: int
    lines: tuple[str, ...]


class Edits:
    """What turns the source of `fixed` into that of `broken`, less any edit that holds a credential."""

    def __init__(self, project: Project, fixed: str, broken: str, *, move_back: bool = True) -> None:
        layout = Layout(project, fixed)
        changed = _with_all_moves(changes.between(project.repo, fixed, broken).files)
        self.has_moves = any(file.status == "renamed" for file in changed)
        files = [
            part
            for file in changed
            for part in _unrenamed(file, move_back)
            if not (file.opaque or {file.old_mode, file.new_mode} & {SYMLINK, SUBMODULE})
            and not (layout.is_test_side(part.path) or ledger.holds(part.path) or is_secret_name(part.path))
        ]
        blobs = project.repo.blobs(blob for file in files for blob in (file.old_blob, file.new_blob) if blob)
        self._files = {file.path: file for file in files}
        self._fixed: dict[str, list[str]] = {}
        self._secret_lines: set[str] = set()
        self.all: list[Edit] = []
        for file in files:
            try:
                old, new = (_lines(blobs.get(blob, b"").decode()) for blob in (file.old_blob, file.new_blob))
                file.path.encode()
            except UnicodeError:
                continue  # a record is UTF-8
            self._fixed[file.path] = old
            self._secret_lines |= _secret_lines(old) | _secret_lines(new)
            whole = [Hunk(range(1, len(old) + 1), range(1, len(new) + 1))]
            for hunk in file.hunks if file.status == "modified" else whole:
                lines = tuple(new[hunk.new.start - 1 : hunk.new.stop - 1])
                self.all += self._without_secrets(Edit(file.path, hunk.old.start - 1, hunk.old.stop - 1, lines))

    def _without_secrets(self, edit: Edit) -> list[Edit]:
        replaced = self._fixed[edit.path][edit.start : edit.stop]
        if self._secret_lines.isdisjoint(map(str.rstrip, [*replaced, *edit.lines])):
            return [edit] if replaced or edit.lines else []
        if len(replaced) != len(edit.lines) or len(replaced) == 1:
            return []
        singles = (Edit(edit.path, number, number + 1, (line,)) for number, line in enumerate(edit.lines, edit.start))
        return [kept for single in singles for kept in self._without_secrets(single)]

    def overlay(self, edits: Sequence[Edit]) -> dict[str, bytes | None]:
        return {path: None if lines is None else "".join(lines).encode() for path, lines in self._edited(edits).items()}

    def patch(self, edits: Sequence[Edit]) -> str | None:
        """A patch for `git apply`, with as much context as holds no credential."""
        for context in (3, 1, 0):
            patch = "".join(self._diff(path, lines, context) for path, lines in self._edited(edits).items())
            if mask(patch) == patch and self._secret_lines.isdisjoint(row[1:].rstrip() for row in _lines(patch)):
                return patch
        return None

    def _edited(self, edits: Sequence[Edit]) -> dict[str, list[str] | None]:
        edited: dict[str, list[str] | None] = {}
        for path, group in groupby(sorted(edits, reverse=True), key=lambda edit: edit.path):
            lines = list(self._fixed[path])
            for edit in group:
                lines[edit.start : edit.stop] = edit.lines
            edited[path] = None if self._files[path].status == "deleted" else lines
        return dict(sorted(edited.items()))

    def _diff(self, path: str, lines: list[str] | None, context: int) -> str:
        old = "/dev/null" if self._files[path].status == "added" else _quoted(f"a/{path}")
        new = "/dev/null" if lines is None else _quoted(f"b/{path}")
        rows = difflib.unified_diff(self._fixed[path], lines or [], old, new, n=context)
        return "".join(row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n" for row in rows)


def _with_all_moves(files: list[FileChange]) -> list[FileChange]:
    """Git sees no rename once half of a file differs. One that went into or out of a folder, as to `src/`, is one."""
    added = {file.path: file for file in files if file.status == "added"}
    deleted = {file.path: file for file in files if file.status == "deleted"}
    pairs = [(old, added[path]) for old in deleted.values() if (path := old.path.partition("/")[2]) in added]
    pairs += [(deleted[path], new) for new in added.values() if (path := new.path.partition("/")[2]) in deleted]
    moves = {
        old.path: replace(
            new,
            old_path=old.path,
            status="renamed",
            old_blob=old.old_blob,
            hunks=[Hunk(old.hunks[0].old, new.hunks[0].new)],
        )
        for old, new in pairs
        if old.hunks and new.hunks
    }
    taken = {*moves, *(move.path for move in moves.values())}
    return [*moves.values(), *(file for file in files if file.path not in taken)]


def _unrenamed(file: FileChange, move_back: bool) -> Iterable[FileChange]:
    if file.status != "renamed":
        return [file]
    if not move_back:
        return [replace(file, path=file.old_path, status="modified")]
    return [
        FileChange(path=file.old_path, old_path=file.old_path, status="deleted", old_blob=file.old_blob),
        FileChange(path=file.path, old_path=file.path, status="added", new_blob=file.new_blob),
    ]


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _secret_lines(lines: list[str]) -> set[str]:
    """Judged in the whole file: a line from the middle of a private key does not look like one."""
    masked = _lines(mask("".join(lines)))
    return {line.rstrip() for line, shown in zip(lines, masked, strict=False) if line != shown}


def _quoted(path: str) -> str:
    escaped = re.sub(r'[\x00-\x20"\\]', lambda match: f"\\{ord(match[0]):03o}", path)
    return path if escaped == path else f'"{escaped}"'
