"""Finds the definition around a line by indentation alone, so it serves any language and code that does not parse."""

import re
from bisect import bisect_right
from typing import NamedTuple

_DEFINITION = re.compile(
    r"([ \t]*)(?:(?:export|default|pub|async|static|public|private|abstract) ){0,4}"
    r"(?:def|class|function|func|fn|struct|impl|interface) +(?:\([^()]{0,80}\) *)?(\w+)"
)


class Definition(NamedTuple):
    name: str
    header: int  # the line that names it
    lines: range  # decorators included
    parent: "Definition | None"

    @property
    def qualified_name(self) -> str:
        names, definition = [self.name], self.parent
        while definition:
            names.append(definition.name)
            definition = definition.parent
        return ".".join(reversed(names))


class Outline:
    def __init__(self, lines: list[str]) -> None:
        self.definitions = _definitions(lines)
        self._starts = [definition.lines.start for definition in self.definitions]

    def around(self, line: int) -> Definition | None:
        """The innermost definition that holds a line."""
        index = bisect_right(self._starts, line)
        definition = self.definitions[index - 1] if index else None
        while definition and line not in definition.lines:
            definition = definition.parent
        return definition

    def names_at(self, line: int) -> list[str]:
        """The names by which other code reaches a line, outermost first. Nobody calls a special method by name."""
        definition = self.around(line)
        return [name for name in definition.qualified_name.split(".") if name[:2] != "__"] if definition else []


def _definitions(lines: list[str]) -> list[Definition]:
    rows: list[tuple[str, int, int, int | None]] = []  # name, first line, header, index of the parent
    ends: dict[int, int] = {}
    still_open: list[tuple[int, int]] = []  # indentation, index
    last_code, first_decorator = 0, 0
    for number, line in enumerate(lines, 1):
        code = line.lstrip()
        if not code:
            continue
        # A closing bracket at the header's own depth ends a long signature, or a block in braces.
        depth = len(line) - len(code) + (code[0] in ")]}")
        while still_open and depth <= still_open[-1][0] and code[0] != "#":
            ends[still_open.pop()[1]] = last_code
        if match := _DEFINITION.match(line):
            rows.append((match[2], first_decorator or number, number, still_open[-1][1] if still_open else None))
            still_open.append((depth, len(rows) - 1))
        first_decorator = (first_decorator or number) if code[0] == "@" else 0
        last_code = last_code if code[0] == "#" else number
    definitions: list[Definition] = []
    for index, (name, first, header, parent) in enumerate(rows):
        span = range(first, ends.get(index, last_code) + 1)
        definitions.append(Definition(name, header, span, None if parent is None else definitions[parent]))
    return definitions
