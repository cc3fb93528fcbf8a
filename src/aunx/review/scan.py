"""The part of a review that needs no model: rules run on what a change adds."""

import re
from collections.abc import Callable, Iterable

import msgspec

from aunx import plugins, secrets
from aunx.change import Change
from aunx.errors import AunxError
from aunx.project import Project

_BUILT_IN = [f"aunx.review.scanners.{name}" for name in ("credentials", "conflicts", "python")]
_ALLOW = r"(?:#|//|--|/\*|;)\s*aunx: allow\b"


class Hit(msgspec.Struct, frozen=True, kw_only=True):
    file: str
    line: int
    rule: str
    message: str
    blocks: bool = True  # False makes it a lead for the reviewer
    excused: bool = False  # the line carries the scanner's own mark for "I mean this"


Scanner = Callable[[Project, Change], Iterable[Hit]]


class Scan(msgspec.Struct):
    hits: list[Hit]
    allowed: list[Hit]  # added lines that are excused

    @property
    def blocking(self) -> list[Hit]:
        return [hit for hit in self.hits if hit.blocks]


def scan(project: Project, change: Change) -> Scan:
    marked = _marked_lines(change)
    hits, allowed = [], []
    for scanner in plugins.registered("scanners", _BUILT_IN, project.plugin_names):
        for hit in _run(scanner, project, change):
            if not hit.excused and (hit.file, hit.line) not in marked:
                hits.append(hit)
            elif hit.blocks:
                allowed.append(msgspec.structs.replace(hit, blocks=False))
    # A mark that excuses nothing today would excuse tomorrow's edit, so it is listed too.
    idle = {place for place, is_new in marked.items() if is_new} - {(hit.file, hit.line) for hit in allowed}
    allowed += [Hit(file=file, line=line, rule="allow", message="excuses nothing", blocks=False) for file, line in idle]
    return Scan(sorted(hits, key=_place), sorted(allowed, key=_place))


def _run(scanner: Scanner, project: Project, change: Change) -> list[Hit]:
    try:
        return [msgspec.structs.replace(hit, message=secrets.mask(hit.message)) for hit in scanner(project, change)]
    except (AunxError, OSError):
        raise
    except Exception as error:
        raise AunxError(f"the scanner in {scanner.__module__} failed: {type(error).__name__}: {error}") from error


def _marked_lines(change: Change) -> dict[tuple[str, int], bool]:
    """Each line with an allow comment, and whether the change added it."""
    marked = {}
    for file in change.files:
        if "aunx: allow" in file.new_text:
            added = dict(file.added())
            for number, line in enumerate(file.new_text.split("\n"), 1):
                if "aunx: allow" in line and re.search(_ALLOW, line):
                    marked[file.path, number] = number in added
    return marked


def _place(hit: Hit) -> tuple[str, int]:
    return hit.file, hit.line
