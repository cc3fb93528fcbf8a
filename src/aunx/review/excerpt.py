"""Numbered excerpts of a file, and of a change to it."""

from collections.abc import Iterable, Iterator

from aunx.change import FileChange
from aunx.review.outline import Outline

_NEAR = 4  # lines shown on each side of a change
_WHOLE_DEFINITION = 120  # a longer definition is shown only near the change
_IMPORTS = 25


def listing(lines: list[str], numbers: Iterable[int]) -> list[str]:
    """Those lines with their numbers, and a mark at each gap."""
    return list(_rows(lines, set(numbers), set(), {}))


def change_listing(file: FileChange, old: list[str], new: list[str], outline: Outline) -> list[str]:
    """The added and removed lines, within the definitions that hold them."""
    changed = {number for hunk in file.hunks for number in (hunk.new.start, *hunk.new)}
    edges = {number for hunk in file.hunks for number in (hunk.new.start, max(hunk.new.start, hunk.new.stop - 1))}
    return marked(new, changed | surroundings(new, outline, edges), file, old)


def marked(lines: list[str], numbers: set[int], file: FileChange, old: list[str]) -> list[str]:
    """A listing of those lines that shows what the change did among them."""
    hunks = file.hunks
    removed = {
        hunk.new.start: old[hunk.old.start - 1 : hunk.old.stop - 1] for hunk in hunks if hunk.new.start in numbers
    }
    return list(_rows(lines, numbers, {number for hunk in hunks for number in hunk.new}, removed))


def surroundings(lines: list[str], outline: Outline, places: Iterable[int]) -> set[int]:
    """The lines that a reader needs to follow those places: their definitions, and the file's imports."""
    shown: set[int] = set()
    for place in places:
        definition = outline.around(place)
        shown.update(range(place - _NEAR, place + _NEAR + 1))
        if definition and len(definition.lines) <= _WHOLE_DEFINITION:
            shown.update(definition.lines)
        elif definition:
            shown.update(range(max(place - 25, definition.header), min(place + 25, definition.lines.stop)))
        while definition:
            shown.add(definition.header)
            definition = definition.parent
    imports = [number for number, line in enumerate(lines[:150], 1) if line.startswith(("import ", "from "))]
    return shown | set(imports[:_IMPORTS]) if shown else shown


def _rows(lines: list[str], shown: set[int], added: set[int], removed: dict[int, list[str]]) -> Iterator[str]:
    width, previous = len(str(len(lines))), 0
    for number in sorted(number for number in shown if 1 <= number <= len(lines) + 1):
        if number > previous + 1:
            yield "..."
        previous = number
        for line in removed.get(number, ()):
            yield f"{'':{width}} -{line}"
        if number <= len(lines):
            yield f"{number:{width}} {'+' if number in added else ' '}{lines[number - 1]}"


def split(rows: list[str], budget: int) -> list[str]:
    """The rows as texts of at most about `budget` bytes. Nothing is dropped: an overlong row is continued."""
    parts: list[list[str]] = [[]]
    used = 0
    for row in rows:
        step = max(1, budget if row.isascii() else budget // 4)
        for start in range(0, max(len(row), 1), step):
            piece = row[start : start + step]
            size = len(piece.encode()) + 1
            if used + size > budget and parts[-1]:
                parts.append([])
                used = 0
            parts[-1].append(piece)
            used += size
    return ["\n".join(part) for part in parts]
