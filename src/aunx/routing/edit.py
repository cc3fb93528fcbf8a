"""A file's changed lines, sorted into code and remarks without a parse, and the definitions around them."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from aunx.change import FileChange, split_lines
from aunx.routing.words import keys_in

_LONGEST_LINE = 1000  # characters that are read of each line
_LONGEST_DEFINITION = 300  # lines
_DEFINITION = r"(?:export |pub |async )*(?:def|class|function|func|fn) +(?:\([^()]*\) *)?(\w+)"
_TABLE = r"(\w+)(?:: [^=]+)? = [\[({]\s*$"
_IMPORT = r"\n(?:from|import) +(\w+)"


class Side:
    """The removed or the added lines of a file."""

    def __init__(self, text: str, spans: Iterable[range], python: bool) -> None:
        self.lines = split_lines(text)
        self.spans = list(spans)
        self.code: list[tuple[int, str]] = []  # with line numbers; not blank, and with no indentation
        self.remarks: list[str] = []  # comments, and what is between triple quotes
        counted = quotes = 0
        for span in self.spans:
            if python and span:
                above = "\n".join(self.lines[counted : span.start - 1])
                quotes += above.count('"""') + above.count("'''")
                counted = span.stop - 1
            for number in span:
                line = self.lines[number - 1]
                pieces = line.replace("'''", '"""').split('"""') if python else [line]
                code, comment = _split_comment(" ".join(pieces[quotes % 2 :: 2]).strip(), python)
                if code:
                    self.code.append((number, code[:_LONGEST_LINE]))
                self.remarks += filter(None, [*pieces[1 - quotes % 2 :: 2], comment])
                quotes += len(pieces) - 1

    @cached_property
    def text(self) -> str:
        return "\n".join(code for _, code in self.code)

    @cached_property
    def words(self) -> dict[str, str]:
        """Not of imports, which are judged by module; and Python's PermissionError is about files, not users."""
        lines = (line for _, line in self.code if not line.startswith(("import ", "from ")))
        return keys_in("\n".join(lines).replace("PermissionError", ""))

    def surroundings(self) -> str:
        """The changed lines, and a few on either side."""
        near = dict.fromkeys(place for span in self.spans for place in range(max(span.start - 5, 0), span.stop + 3))
        return "\n".join(self.lines[place][:_LONGEST_LINE] for place in near if place < len(self.lines))

    def code_in_kept_definitions(self) -> Iterator[str]:
        """The changed code, less each definition that is changed from its first line to its last."""
        changed = {number for span in self.spans for number in span}
        skip_to = 0
        for number, code in self.code:
            if number >= skip_to and (end := self._end_of_definition(number, changed)):
                skip_to = end
            if number >= skip_to:
                yield code

    def _end_of_definition(self, first: int, changed: set[int]) -> int | None:
        start = self.lines[first - 1]
        if not (start.lstrip().startswith("@") or re.match(_DEFINITION, start.lstrip())):
            return None
        opened = False
        for number in range(first, min(len(self.lines), first + _LONGEST_DEFINITION) + 1):
            line = self.lines[number - 1]
            if line.strip() and _indent(line) <= _indent(start) and line.lstrip()[0] not in "#)]}":
                if opened:
                    return number
                opened = not line.lstrip().startswith("@")
            if line.strip() and number not in changed:
                return None
        return number + 1

    def enclosing(self) -> list[str]:
        """The names of the definitions that hold the changed lines. It passes each line above them once."""
        names: dict[str, None] = {}
        passed = 0
        for span in self.spans:
            if not span:
                continue
            depth = min(
                (_indent(line) for line in self.lines[span.start - 1 : span.stop - 1] if line.strip()), default=0
            )
            for line in reversed(self.lines[passed : span.start - 1]):
                if not depth:
                    break
                if (start := line.lstrip()) and len(line) - len(start) < depth and start[0] not in "#)]":
                    match = re.match(_DEFINITION, start) or re.match(_TABLE, start)
                    if match:
                        names[match[1]] = None
                    if match or start.rstrip().endswith((":", "{", "(", "[")):
                        depth = len(line) - len(start)
            passed = span.start - 1
        return list(names)


class Edit:
    """Its sets of words map each word to the name that it stands in."""

    def __init__(self, file: FileChange) -> None:
        self.file = file
        self._python = file.path.endswith((".py", ".pyi"))

    @cached_property
    def old(self) -> Side:
        return Side(self.file.old_text, (hunk.old for hunk in self.file.hunks), self._python)

    @cached_property
    def new(self) -> Side:
        return Side(self.file.new_text, (hunk.new for hunk in self.file.hunks), self._python)

    def changed_lines(self) -> list[str]:
        return [side.lines[number - 1] for side in (self.old, self.new) for span in side.spans for number in span]

    @property
    def size(self) -> int:
        return len(self.old.code) + len(self.new.code)

    @cached_property
    def touched_words(self) -> dict[str, str]:
        return self.old.words | self.new.words

    @cached_property
    def added_words(self) -> dict[str, str]:
        return _without(self.new.words, self.old.words)

    @cached_property
    def added_or_lost_words(self) -> dict[str, str]:
        return self.added_words | _without(self.old.words, self.new.words)

    @cached_property
    def remarked_words(self) -> dict[str, str]:
        return _without(keys_in(" ".join(self.new.remarks)), keys_in(" ".join(self.old.remarks)))

    @cached_property
    def enclosing_words(self) -> dict[str, str]:
        only_removes = any(not hunk.new for hunk in self.file.hunks)
        return keys_in(" ".join(self.new.enclosing() + (self.old.enclosing() if only_removes else [])))

    @cached_property
    def place_words(self) -> dict[str, str]:
        """Of the file's name, its folder and the enclosing definitions."""
        return keys_in("/".join(self.file.path.split("/")[-2:])) | self.enclosing_words

    def gains(self, pattern: str) -> bool:
        found = len(re.findall(pattern, self.new.text))
        return found > 0 and found > len(re.findall(pattern, self.old.text))

    def differing(self, pattern: str) -> tuple[list[str], list[str]]:
        """The matching lines that come, and those that go."""
        search = re.compile(pattern).search
        old, new = ({line for _, line in side.code if search(line)} for side in (self.old, self.new))
        return sorted(new - old), sorted(old - new)

    def imports(self) -> list[str]:
        return re.findall(_IMPORT, "\n" + (self.file.new_text or self.file.old_text))


def first_of(words: frozenset[str], keys: dict[str, str]) -> str | None:
    """The name in which one of `words` stands."""
    return None if words.isdisjoint(keys) else keys[min(words.intersection(keys))]


def _without(keys: dict[str, str], others: dict[str, str]) -> dict[str, str]:
    return {key: name for key, name in keys.items() if key not in others}


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _split_comment(line: str, python: bool) -> tuple[str, str]:
    if line.startswith("#" if python else ("# ", "//", "/*", "* ", "-- ", "<!--")):
        return "", line
    code, _, comment = line.partition(" #" if python else " // ")
    # A mark inside a string starts no comment.
    return (line, "") if code.count('"') % 2 or code.count("'") % 2 else (code.rstrip(), comment)
