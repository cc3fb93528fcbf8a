"""What checks and done items have in common, and the file that holds them."""

import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from aunx.claims.command import excerpt, shown, split_words
from aunx.errors import AunxError
from aunx.files import repository_root
from aunx.outcome import Kind, Outcome

ID_PATTERN = r"[A-Za-z0-9_.-]{1,100}"


class Item(Struct, kw_only=True):
    kind: ClassVar[Kind]

    id: str
    claim: str = ""
    # What it tests, as plain data: all but its id, its prose, its place in the order and its time limit.
    definition: dict[str, Any] = {}
    needs: list[str] = []
    once: bool = False
    fails_before: bool = False
    line: int | None = None

    def expected(self) -> str:
        """What must hold, in a few words."""
        raise NotImplementedError

    @property
    def fingerprint(self) -> str:
        """Equal for items that test the same."""
        return repr(sorted(self.definition.items()))

    @property
    def runs(self) -> str:
        """The command or the test that it runs, if any."""
        return shown(self.definition.get("command") or self.definition.get("test") or "")

    def words(self) -> list[str]:
        """Those of its command or test, any of which may name a file."""
        command = self.definition.get("command")
        if isinstance(command, list):
            return [part for word in command for part in (word, *split_words(word))]
        return split_words(self.runs)

    def path_of(self, word: str, prefix: str) -> str:
        """The file that a word would name, from the repository's root. `prefix` is the project's folder there."""
        return posixpath.normpath(posixpath.join(prefix, self.definition.get("cwd", "."), word))


T = TypeVar("T", bound=Item)


class ClaimsFile(Generic[T]):
    """A valid file. `items` are in file order, except that each comes after what it needs."""

    def __init__(self, path: Path, items: Sequence[T], source: Path | str, *, parallel: bool) -> None:
        self.folder = Path(os.path.realpath(path.parent))
        self.path = self.folder / path.name
        self.parallel = parallel
        self.by_id = {item.id: item for item in items}
        if len(self.by_id) < len(items):
            twice = next(item for item in items if self.by_id[item.id] is not item)
            raise AunxError(f"{source}: the id {twice.id} is used twice")
        self.items = self.with_needs(items, source)
        root = repository_root(self.folder)
        self.in_repository = root is not None
        self.name = self.path.relative_to(root).as_posix() if root else path.name  # from the repository's root

    def outcome(self, item: T, verdict: str, evidence: str, state: str | None = None, seconds: float = 0) -> Outcome:
        """The first line of `evidence` is the reason; the rest is a program's output."""
        passed = verdict in ("PASS", "MET", "RETIRED")
        return Outcome(
            kind=item.kind,
            id=item.id,
            verdict=verdict,
            passed=passed,
            state=state,
            evidence=evidence,
            claim=item.claim,
            expected="" if passed else excerpt(item.expected()),
            file=self.name,
            line=item.line,
            seconds=seconds,
        )

    def retired(self, item: T) -> Outcome:
        return self.outcome(item, "RETIRED", "it belonged to an earlier change", "retired")

    def holding(self, items: Sequence[T]) -> "ClaimsFile[T]":
        """A file in the same place, with these items instead."""
        return ClaimsFile(self.path, items, self.name, parallel=self.parallel)

    def with_needs(self, items: Iterable[T], source: Path | str = "") -> list[T]:
        """The items and all that they need, in an order that can be run."""
        ordered: dict[str, T] = {}
        for first in items:
            trail = {} if first.id in ordered else {first.id: iter(first.needs)}
            while trail:
                current = next(reversed(trail))
                need = next(trail[current], None)
                if need is None:
                    ordered[current] = self.by_id[trail.popitem()[0]]
                elif need not in self.by_id:
                    raise AunxError(f"{source}: {current} needs {need}, which is not an id in this file")
                elif need in trail:
                    circle = [*list(trail)[list(trail).index(need) :], need]
                    raise AunxError(f"{source}: `needs` goes in a circle: {' -> '.join(circle[-10:])}")
                elif need not in ordered:
                    trail[need] = iter(self.by_id[need].needs)
        return list(ordered.values())


def checked_id(entry: object, position: int, source: Path | str) -> str:
    """The id of a file's entry, which errors about the entry then name."""
    id = entry.get("id") if isinstance(entry, dict) else None
    if not isinstance(id, str) or not re.fullmatch(ID_PATTERN, id):
        raise AunxError(f"{source}: entry {position} needs an `id` of 1 to 100 letters, digits, `_`, `.` or `-`")
    return id


def id_lines(text: str) -> dict[str, int]:
    """Where each id is declared, in JSON or TOML, whose parsers keep no positions."""
    lines: dict[str, int] = {}
    line, position = 1, 0
    for match in re.finditer(r"""\bid"?[ \t]*[:=][ \t]*["']([^"'\n]{1,100})""", text):
        line += text.count("\n", position, match.start())
        position = match.start()
        lines.setdefault(match[1], line)
    return lines
