"""Counts the matches of all the file probes' patterns, in as few searches as memory allows."""

import contextlib
from collections.abc import Sequence

from aunx import files
from aunx.claims.paths import Tree
from aunx.errors import AunxError
from aunx.process.search import count_all

_BATCH_CHARACTERS = 8 * files.MIB


class Counts:
    def __init__(self) -> None:
        self.known: dict[tuple[str, str], int] = {}

    def get(self, pattern: str, name: str) -> int:
        if (pattern, name) not in self.known:
            raise AunxError(f"{pattern!r} ran out of time on {name}; simplify it, or raise `timeout`")
        return self.known[pattern, name]


def count_matches(searches: Sequence[tuple[str, str, float]], tree: Tree) -> Counts:
    """Each search is a pattern, a path or glob, and a time limit for each file."""
    by_file: dict[str, list[tuple[str, float]]] = {}
    for pattern, glob, seconds in searches:
        with contextlib.suppress(AunxError):  # the probe reports what cannot be found or read
            for name in tree.find(glob):
                by_file.setdefault(name, []).append((pattern, seconds))
    counts, size = Counts(), 0
    batch: list[tuple[str, str, str, float]] = []
    for name, wanted in by_file.items():
        with contextlib.suppress(AunxError):
            text = tree.text(name)
            batch += [(pattern, name, text, seconds) for pattern, seconds in wanted]
            size += len(text)
        if size > _BATCH_CHARACTERS:
            _search(batch, counts)
            batch, size = [], 0
    if batch:
        _search(batch, counts)
    return counts


def _search(batch: list[tuple[str, str, str, float]], counts: Counts) -> None:
    found = count_all([(pattern, text, seconds) for pattern, _, text, seconds in batch])
    for (pattern, name, _, _), count in zip(batch, found, strict=True):
        if count is not None:
            counts.known[pattern, name] = count
