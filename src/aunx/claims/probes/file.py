"""`file`: the artifact is there and agrees."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta

from aunx.claims import lookup, patterns
from aunx.claims.command import validate_text
from aunx.claims.paths import Tree, composed
from aunx.claims.probe import Found, Place, Probe, Seconds, Text, met, not_met, unverifiable
from aunx.errors import AunxError
from aunx.hookspecs import hookimpl
from aunx.text import counted, listed


class FileProbe(Probe, kw_only=True):
    kind: ClassVar[str] = "file"
    batched: ClassVar[bool] = True

    file: Text
    contains: Text | None = None
    lacks: Text | None = None
    matches: Text | None = None
    count: Annotated[int, Meta(ge=0)] | None = None  # of occurrences, or with no text to find, of files
    key: Text | Annotated[list[str | int], Meta(min_length=1)] | None = None
    equals: Any = None
    at_least: int | float | None = None
    any: bool = False  # one of a glob's files is enough
    timeout: Seconds = 5  # for `matches`

    def __post_init__(self) -> None:
        validate_text("file", self.file)
        self.contains, self.lacks, self.matches = (
            text and composed(text) for text in (self.contains, self.lacks, self.matches)
        )
        if self.key is None and (self.equals is not None or self.at_least is not None):
            raise ValueError("`equals` and `at_least` need a `key`")
        if isinstance(self.at_least, float) and not math.isfinite(self.at_least):
            raise ValueError("`at_least` must be a finite number")
        if self.count is not None and (self.any or (self.contains and self.matches)):
            raise ValueError("`count` goes with `contains` or with `matches`, not both, and not with `any`")
        if self._seeks_the_unseen():
            raise ValueError("line ends read as `\\n` and a BOM is dropped, so test for `\\r` or a BOM with `command`")
        if self.matches:
            try:
                re.compile(self.matches, re.MULTILINE)
            except (re.error, RecursionError, OverflowError) as error:
                raise ValueError(f"`matches` is not a valid regular expression: {error}") from error

    def _seeks_the_unseen(self) -> bool:
        """A claim that these are absent could not fail."""
        if any("\r" in text or text[0] == "\ufeff" for text in (self.contains, self.lacks) if text):
            return True
        if self.count != 0 or not self.matches:
            return False
        # In a pattern, one inside a class or an optional one (`\r?\n`) does no harm.
        outside_classes = re.sub(r"\\[^r]|\[[^][]*\]", "", self.matches)
        return re.search(r"(\\r|\r)(?![?*])", outside_classes) is not None

    def expected(self) -> str:
        sought = self.contains or self.matches
        times = f" {counted(self.count, 'time')}" if sought and self.count is not None else ""
        terms = [
            f"names {counted(self.count, 'file')}" if self.count is not None and not sought else "",
            f"contains {self.contains!r}{times}" if self.contains else "",
            f"matches {self.matches!r}{times}" if self.matches else "",
            f"lacks {self.lacks!r}" if self.lacks else "",
            lookup.expected(self.key, self.equals, self.at_least) if self.key else "",
        ]
        return f"{'one of ' if self.any else ''}{self.file} {' and '.join(filter(None, terms)) or 'exists'}"

    @classmethod
    def run_all(cls, probes: Sequence[Self], place: Place) -> list[Found]:
        tree = Tree(place.folder, own_file=place.file.path.name)
        searches = [(probe.matches, probe.file, probe.timeout) for probe in probes if probe.matches]
        matched = patterns.count_matches(searches, tree)
        by_file = sorted(enumerate(probes), key=lambda entry: entry[1].file)  # so that each is read once
        found = {index: probe._look(tree, matched) for index, probe in by_file}
        return [found[index] for index in range(len(probes))]

    def _look(self, tree: Tree, matched: patterns.Counts) -> Found:
        try:
            counts_files = self.count is not None and not (self.contains or self.matches)
            names = tree.traces_of(self.file) if counts_files and not self.count else tree.find(self.file)
            if counts_files and len(names) != self.count:
                return not_met(f"{counted(len(names), 'file')}{': ' if names else ''}{listed(names)}")
            reads = self.contains or self.lacks or self.matches or self.key
            if not names and (reads or not counts_files):
                return not_met(f"there is no {self.file}")
            return self._read(names, tree, matched) if reads else met(f"found {listed(names) or 'none'}")
        except AunxError as error:
            return unverifiable(str(error))

    def _read(self, names: list[str], tree: Tree, matched: patterns.Counts) -> Found:
        each = [self._read_one(name, tree, matched) for name in names]
        if self.any and (agreeing := next((found for found in each if found.verdict == "MET"), None)):
            return agreeing
        for verdict in ("UNVERIFIABLE", "NOT_MET") if self.any else ("NOT_MET", "UNVERIFIABLE"):
            if faults := [found.evidence for found in each if found.verdict == verdict]:
                hint = (
                    "; every file must agree, unless `any = true`" if len(faults) < len(each) and not self.any else ""
                )
                return Found(verdict, listed(faults, separator="; ") + (hint if self.contains or self.matches else ""))
        if self.count is not None and (sought := self.contains or self.matches):
            total = sum(self._occurrences(name, tree, matched) for name in names)
            evidence = f"{sought!r} occurs {counted(total, 'time')} in {listed(names)}"
            return met(evidence) if total == self.count else not_met(evidence)
        return each[0] if len(each) == 1 else met(f"all {len(names)} files agree: {listed(names)}")

    def _occurrences(self, name: str, tree: Tree, matched: patterns.Counts) -> int:
        return matched.get(self.matches, name) if self.matches else tree.text(name).count(self.contains or "")

    def _read_one(self, name: str, tree: Tree, matched: patterns.Counts) -> Found:
        try:
            text = tree.text(name)
            if self.lacks and (position := text.find(self.lacks)) >= 0:
                return not_met(f"{name}:{text.count(chr(10), 0, position) + 1} contains {self.lacks!r}")
            if self.contains and self.count is None and self.contains not in text:
                return not_met(f"{name} does not contain {self.contains!r}")
            if self.matches and self.count is None and not matched.get(self.matches, name):
                return not_met(f"{name} does not match {self.matches!r}")
            return (
                lookup.compare(tree, name, self.key, self.equals, self.at_least) if self.key else met(f"{name} agrees")
            )
        except AunxError as error:
            return unverifiable(str(error))


@hookimpl
def aunx_register_probes(register: Callable[[type[Probe]], None]) -> None:
    register(FileProbe)
