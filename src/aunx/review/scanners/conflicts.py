"""Conflict markers on added lines."""

from collections.abc import Callable, Iterator

from aunx.change import Change
from aunx.hookspecs import hookimpl
from aunx.project import Project
from aunx.review.scan import Hit, Scanner

# Not the middle marker: seven equals signs also underline a heading.
_MARKERS = ("<" * 7, ">" * 7)


def find_markers(project: Project, change: Change) -> Iterator[Hit]:
    for file in change.files:
        if any(marker in file.new_text for marker in _MARKERS):
            for number, line in file.added():
                if line.partition(" ")[0] in _MARKERS:
                    yield Hit(file=file.path, line=number, rule="conflict-marker", message="unresolved merge conflict")


@hookimpl
def aunx_register_scanners(register: Callable[[Scanner], None]) -> None:
    register(find_markers)
