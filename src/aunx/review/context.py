"""What a reviewer is shown: each change within its definitions, then its callers and tests, in chunks that fit."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import islice

import msgspec

from aunx.change import FileChange
from aunx.lanes.prompt import data
from aunx.review import excerpt
from aunx.review.outline import Outline
from aunx.review.related import Mentions, module_name
from aunx.review.scan import Hit
from aunx.review.sources import Sources, masked_lines
from aunx.text import clip

_NAMES_A_FILE = 8
_CALLERS, _TESTS = 3, 2  # for each changed definition
_RELATED_BYTES = 2500  # for each changed file
_RULES_CHARACTERS = 3000
_MAX_NEEDS = 8


class Chunk(msgspec.Struct):
    paths: list[str]
    text: str


class Context:
    def __init__(self, sources: Sources, files: list[FileChange], leads: list[Hit]) -> None:
        self._sources = sources
        self._is_test = sources.layout.is_test_module
        self._leads: dict[str, list[Hit]] = {}
        for lead in leads:
            self._leads.setdefault(lead.file, []).append(lead)
        self._rows: dict[str, list[str]] = {}
        self._names: dict[str, list[str]] = {}
        for file in files:
            old, new = masked_lines(file.old_text), sources.lines(file.path, local=True) if file.new_text else []
            outline = Outline(new or [])
            self._rows[file.path] = excerpt.change_listing(file, old, new or [], outline)
            self._names[file.path] = [] if self._is_test(file.path) else _changed_names(file, Outline(old), outline)
        named = {path: names for path, names in self._names.items() if names}
        wanted = [name for path, names in named.items() for name in (module_name(path), *names)]
        mentions = Mentions(sources, wanted, (posixpath.splitext(path)[1] for path in named))
        self._uses = {file.path: list(self._chosen_uses(file, mentions)) for file in files}
        sources.load(path for uses in self._uses.values() for path, _ in uses)

    def chunks(self, files: list[FileChange], budget: int, local: bool) -> list[Chunk]:
        """Every file in one chunk or, if it is too long, in several. Nothing is cut."""
        chunks: list[Chunk] = []
        used = 0
        for file in files:
            for block in self._blocks(file, budget, local):
                size = len(block.encode())
                if not chunks or used + size > budget:
                    chunks.append(Chunk([], ""))
                    used = 0
                chunks[-1].paths.append(file.path)
                chunks[-1].text += block + "\n\n"
                used += size
        return chunks

    def _blocks(self, file: FileChange, budget: int, local: bool) -> Iterator[str]:
        extras = self._extras(file, min(_RELATED_BYTES, budget // 4), local)
        parts = excerpt.split(self._rows[file.path], budget - len(extras.encode()) - 400)
        for number, part in enumerate(parts, 1):
            position = f"{number} of {len(parts)}" if len(parts) > 1 else ""
            block = data("change", part, path=file.path, status=self._status(file, local), part=position)
            yield block + extras if number == 1 else block

    def _status(self, file: FileChange, local: bool) -> str:
        status: str = file.status
        if file.status == "renamed" and self._sources.may_show(file.old_path, local):
            status += f" from {file.old_path}"
        if file.new_blob and file.new_mode != (file.old_mode if file.old_blob else "100644"):
            status += f", mode {file.new_mode}"
        return status

    def _extras(self, file: FileChange, budget: int, local: bool) -> str:
        blocks = []
        if leads := self._leads.get(file.path):
            notes = "\n".join(f"line {lead.line}: {lead.rule} {clip(lead.message, 120)}" for lead in leads[:10])
            blocks.append(data("linter leads, unchecked", notes, path=file.path))
        return within([*blocks, *use_blocks(self._sources, self._uses[file.path], local)], budget)

    def _chosen_uses(self, file: FileChange, mentions: Mentions) -> Iterator[tuple[str, int]]:
        """A few callers and tests for each changed definition, apart from those already in view."""
        shown = {row.split(maxsplit=1)[0] for row in self._rows[file.path] if row.strip()}
        taken: list[tuple[str, int]] = []
        for name in self._names[file.path]:
            room = {True: _TESTS, False: _CALLERS}
            for path, line in mentions.users(name, file.path):
                in_view = path == file.path and str(line) in shown
                if (
                    room[self._is_test(path)]
                    and not in_view
                    and all(path != at or abs(line - on) > 4 for at, on in taken)
                ):
                    room[self._is_test(path)] -= 1
                    taken.append((path, line))
                    yield path, line


def use_blocks(sources: Sources, places: Iterable[tuple[str, int]], local: bool) -> Iterator[str]:
    for path, line in places:
        if lines := sources.lines(path, local):
            rows = excerpt.listing(lines, range(line - 4, line + 5))
            yield data("test" if sources.layout.is_test_module(path) else "caller", "\n".join(rows), path=path)


def within(blocks: Iterable[str], budget: int) -> str:
    """As many whole blocks as fit, each on its own line."""
    kept = ""
    for block in blocks:
        if len(kept.encode()) + len(block.encode()) < budget:
            kept += "\n" + block
    return kept


def rules_block(sources: Sources, local: bool) -> str:
    if not (rules := sources.rules(local)):
        return ""
    return data("the project's rules", clip(rules[1], _RULES_CHARACTERS), path=rules[0]) + "\n\n"


def needed_files(sources: Sources, paths: list[str], budget: int, local: bool) -> str:
    """The files that a lane asked for. A private one reads as missing, so that not even its existence is told."""
    wanted = list(dict.fromkeys(map(sources.path_meant, paths)))[:_MAX_NEEDS]
    blocks = []
    for path in wanted:
        if (lines := sources.lines(path, local)) is None:
            continue
        parts = excerpt.split(excerpt.listing(lines, range(1, len(lines) + 1)), max(budget // len(wanted) - 200, 200))
        blocks.append(data("file" if len(parts) == 1 else "start of a file", parts[0], path=path))
    missing = len(wanted) - len(blocks)
    return "\n".join([*blocks, *([f"{missing} of the files you asked for cannot be shown."] if missing else [])])


def _changed_names(file: FileChange, old: Outline, new: Outline) -> list[str]:
    """The definitions and constants that the change edits or removes. Whoever calls a new one is in the change too."""
    existed = {definition.name for definition in old.definitions}
    places = [(old, number) for hunk in file.hunks for number in hunk.old] + [(new, h.new.start) for h in file.hunks]
    names = dict.fromkeys(name for outline, line in places for name in outline.names_at(line)[-1:])
    constants = (match[1] for _, line in file.removed() if (match := re.match(r"(\w+) *(?::[^=]*)?=", line)))
    return [*(name for name in names if name in existed), *islice(constants, _NAMES_A_FILE)][:_NAMES_A_FILE]
