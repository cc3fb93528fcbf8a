"""The changes that a command means to make, worked out before any is made."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

import msgspec

from aunx import files

_LARGEST = 64 * files.MIB  # a hook may be a compiled program


class Content(msgspec.Struct, frozen=True):
    data: bytes  # for a link, its target
    mode: int | None = None  # None keeps the file's own, or the default
    link: bool = False

    def matches(self, found: "Content | None") -> bool:
        return (
            found is not None and (found.data, found.link) == (self.data, self.link) and self.mode in (None, found.mode)
        )


class Step(NamedTuple):
    before: Content | None
    after: Content | None

    @property
    def verb(self) -> str:
        return "create" if self.before is None else "remove" if self.after is None else "update"


def on_disk(path: Path) -> Content | None:
    if path.is_symlink():
        return Content(os.fsencode(os.readlink(path)), link=True)
    if not path.exists():
        return None
    return Content(files.read_bytes(path, _LARGEST), stat.S_IMODE(path.stat().st_mode))


def holds(found: Content | None, wanted: Content | None) -> bool:
    return found is None if wanted is None else wanted.matches(found)


class Plan:
    """Steps in the order they are to be taken, and what the user should be told."""

    def __init__(self) -> None:
        self.steps: dict[Path, Step] = {}
        self.spare_folders: list[Path] = []  # removed at the end, if they are empty
        self.notes: list[str] = []
        self.advice = ""  # what is left for the user to do by hand

    def content(self, path: Path) -> Content | None:
        """What `path` holds once the steps so far are taken."""
        return self.steps[path].after if path in self.steps else on_disk(path)

    def put(self, path: Path, content: Content | None) -> None:
        before = self.steps.pop(path).before if path in self.steps else on_disk(path)
        if not holds(before, content):
            self.steps[path] = Step(before, content)

    def text(self, path: Path) -> str | None:
        content = self.content(path)
        return None if content is None else files.decode(content.data, path)

    def write(self, path: Path, text: str) -> None:
        """Save text as the file was saved before: with its BOM and its line ends."""
        if text == self.text(path):
            return
        old = content.data if (content := self.content(path)) else b""
        encoding = "utf-8-sig" if old.startswith(b"\xef\xbb\xbf") else "utf-8"
        data = text.encode(encoding, "backslashreplace")  # JSON may hold half a surrogate pair
        self.put(path, Content(files.with_line_ends_of(old, data)))

    def new_folders(self) -> list[Path]:
        """The folders that the steps will create, outermost first."""
        written = [path for path, step in self.steps.items() if step.after]
        return sorted({folder for path in written for folder in path.parents if not os.path.lexists(folder)})
