"""A change between two trees, read from git objects and never from the work tree."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Literal

import msgspec

from aunx.environment import heads_being_merged
from aunx.errors import AunxError
from aunx.git import SUBMODULE, Repo

MAX_FILE_BYTES = 8 * 1024 * 1024

Status = Literal["added", "modified", "deleted", "renamed"]
Opaque = Literal["binary", "too large", "submodule"]
_STATUS: dict[str, Status] = {"A": "added", "D": "deleted", "R": "renamed"}
# Content lines start with `+`, `-` or `\`, so they cannot pass for either header.
_HEADERS = re.compile(rb"\n(?:index (\w+)\.\.(\w+)|@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)")


class Hunk(msgspec.Struct, frozen=True):
    """Line numbers, from 1, that were removed and that were added. An empty range starts at the next line."""

    old: range
    new: range


class FileChange(msgspec.Struct, kw_only=True):
    path: str
    old_path: str  # differs from `path` only for a rename
    status: Status
    old_mode: str = "100644"
    new_mode: str = "100644"
    old_blob: str = ""  # empty on the side where the file does not exist
    new_blob: str = ""
    old_text: str = ""
    new_text: str = ""
    hunks: list[Hunk] = []
    opaque: Opaque | None = None  # why there is no text
    merged: bool = False  # the hunks leave out what another parent brought

    def added(self) -> Iterator[tuple[int, str]]:
        lines = split_lines(self.new_text)
        return ((number, lines[number - 1]) for hunk in self.hunks for number in hunk.new)

    def removed(self) -> Iterator[tuple[int, str]]:
        lines = split_lines(self.old_text)
        return ((number, lines[number - 1]) for hunk in self.hunks for number in hunk.old)


class Change(msgspec.Struct, kw_only=True):
    base: str  # id of a commit, or of the empty tree
    tree: str  # id of the commit or tree that it leads to
    files: list[FileChange]


def split_lines(text: str) -> list[str]:
    """Lines as git numbers them, without their ends. `str.splitlines` also splits at form feeds."""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def as_text(blob: bytes) -> str:
    return blob.decode("utf-8-sig", errors="replace")


def is_binary(blob: bytes) -> bool:
    """One NUL byte is not enough: it would hide a source file from review."""
    start = blob[:8000]
    return b"\0" in start and len(re.findall("[\0-\x08\ufffd]", as_text(start))) * 20 > len(start)


def staged(repo: Repo) -> Change:
    """What a commit made now would change."""
    tree = repo.staged_tree()
    change = between(repo, repo.start_of(), tree)
    for parent in _incoming_parents(repo):
        change.files = _also_in(change.files, between(repo, parent, tree))
    return change


def since(repo: Repo, ref: str, head: str = "HEAD") -> Change:
    """What the commits of `head` changed since its merge base with `ref`."""
    tip = repo.resolve(head)
    if tip is None:
        raise AunxError(f"{head} is not a commit in this repository")
    return between(repo, repo.merge_base(ref, tip), tip)


def between(repo: Repo, base: str, tree: str) -> Change:
    """The change from one commit or tree to another, both given by id."""
    diff = ("diff-tree", "-r", "-M", "--ignore-submodules=none")
    files = list(_parse_raw(repo.fields(*diff, "--raw", "-z", base, tree)))
    blobs = repo.blobs((blob for file in files for blob in _blob_ids(file)), MAX_FILE_BYTES)
    for file in files:
        _load_text(file, blobs)
    edited = [file for file in files if file.old_text and file.new_text and file.old_blob != file.new_blob]
    if edited:
        # The size limit is ours alone: a user's `-diff` attribute or `core.bigFileThreshold` must hide nothing.
        skipped = [f":(exclude,literal){path}" for file in files if file.opaque for path in {file.path, file.old_path}]
        options = ("-p", "-U0", "--inter-hunk-context=0", "--text", "--full-index", "--diff-filter=MR")
        patch = repo.with_env(GIT_LITERAL_PATHSPECS="0").run(*diff, *options, base, tree, "--", *skipped[:500])
        hunks = _parse_hunks(patch)
        for file in edited:
            file.hunks = hunks.get((file.old_blob, file.new_blob), file.hunks)
    return Change(base=base, tree=tree, files=files)


def _parse_raw(fields: list[str]) -> Iterator[FileChange]:
    rest = iter(fields)
    for info in rest:
        old_mode, new_mode, old_blob, new_blob, letter = info[1:].split()
        old_path = next(rest)
        yield FileChange(
            path=next(rest) if letter[0] == "R" else old_path,
            old_path=old_path,
            status=_STATUS.get(letter[0], "modified"),
            old_mode=old_mode,
            new_mode=new_mode,
            old_blob=old_blob if old_blob.strip("0") else "",
            new_blob=new_blob if new_blob.strip("0") else "",
        )


def _blob_ids(file: FileChange) -> list[str]:
    sides = ((file.old_blob, file.old_mode), (file.new_blob, file.new_mode))
    return [blob for blob, mode in sides if blob and mode != SUBMODULE]


def _load_text(file: FileChange, blobs: dict[str, bytes]) -> None:
    """Fill in the text, and hunks that stand for the whole file. Only the side that remains can make it opaque."""
    blob, mode = (file.new_blob, file.new_mode) if file.new_blob else (file.old_blob, file.old_mode)
    if mode == SUBMODULE:
        file.opaque = "submodule"
    elif blob not in blobs:
        file.opaque = "too large"
    elif is_binary(blobs[blob]):
        file.opaque = "binary"
    else:
        old = blobs.get(file.old_blob, b"")
        file.old_text = "" if is_binary(old) else as_text(old)
        file.new_text = as_text(blobs.get(file.new_blob, b""))
        if file.old_text != file.new_text:
            file.hunks = [Hunk(_all_lines(file.old_text), _all_lines(file.new_text))]


def _all_lines(text: str) -> range:
    return range(1, text.count("\n") + (1 if text.endswith("\n") or not text else 2))


def _parse_hunks(patch: bytes) -> dict[tuple[str, str], list[Hunk]]:
    by_blobs: dict[tuple[str, str], list[Hunk]] = {}
    hunks: list[Hunk] = []
    for old_blob, new_blob, old_start, old_count, new_start, new_count in _HEADERS.findall(patch):
        if old_blob:
            hunks = by_blobs[old_blob.decode(), new_blob.decode()] = []
        else:
            hunks.append(Hunk(_span(old_start, old_count), _span(new_start, new_count)))
    return by_blobs


def _span(start: bytes, count: bytes) -> range:
    length = int(count or 1)
    first = int(start) + (length == 0)
    return range(first, first + length)


def _incoming_parents(repo: Repo) -> list[str]:
    merge_head = repo.git_dir / "MERGE_HEAD"
    if merge_head.exists():
        return merge_head.read_text().split()
    return [commit for name in heads_being_merged() if (commit := repo.resolve(name))]


def _also_in(files: list[FileChange], other: Change) -> list[FileChange]:
    """Of a merge, what differs from another parent too: the rest was reviewed on its own branch."""
    theirs = {file.path: file for file in other.files}
    kept = []
    for file in files:
        if twin := theirs.get(file.path):
            hunks = [hunk for hunk in file.hunks if _touches(hunk, twin.hunks)]
            if hunks or not file.hunks:
                kept.append(msgspec.structs.replace(file, hunks=hunks, merged=True))
    return kept


def _touches(hunk: Hunk, others: list[Hunk]) -> bool:
    nearest = bisect_left(others, hunk.new.start, key=lambda other: other.new.stop)
    return nearest < len(others) and others[nearest].new.start <= hunk.new.stop
