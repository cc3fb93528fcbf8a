"""Counts regular expressions' matches in a child process, since a thread cannot stop one that runs away."""

import contextlib
import marshal
import sys
from collections.abc import Sequence

from aunx import files, process
from aunx.claims.paths import Tree
from aunx.errors import AunxError

_BATCH_CHARACTERS = 8 * files.MIB
# One line a search: the number of matches, or `-` if time ran out. A pattern that ran away is not tried again.
_WORKER = """
import marshal, re, signal, sys
signal.signal(signal.SIGALRM, signal.default_int_handler)
slow = set()
for pattern, text, seconds in marshal.loads(sys.stdin.buffer.read()):
    count = "-"
    if (pattern, seconds) not in slow:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            found = sum(1 for _ in re.finditer(pattern, text, re.MULTILINE))
            signal.setitimer(signal.ITIMER_REAL, 0)
            count = found
        except KeyboardInterrupt:
            slow.add((pattern, seconds))
    print(count)
"""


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
    finished = process.run(
        [sys.executable, "-IS", "-Wignore", "-c", _WORKER],
        # marshal writes a text once, however many patterns search it.
        stdin=marshal.dumps([(pattern, text, seconds) for pattern, _, text, seconds in batch]),
        timeout=60 + sum(search[-1] for search in batch),
        limit=32 * len(batch) + 4096,
    )
    if not finished.ok:
        raise AunxError(
            f"the search for `matches` broke ({finished.ending}): {finished.stderr.decode(errors='replace')}"
        )
    for (pattern, name, _, _), count in zip(batch, finished.stdout.split(), strict=True):
        if count != b"-":
            counts.known[pattern, name] = int(count)
