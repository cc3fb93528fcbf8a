"""Finding and reading the files that a probe names."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from fnmatch import translate
from functools import lru_cache
from pathlib import Path
from typing import Any

from aunx import braces, files, formats
from aunx.errors import AunxError

MAX_BYTES = 32 * files.MIB
# Wildcards stay out of these and of virtual environments: what is there is not the project's work.
_FOREIGN = {".git", "__pycache__", "node_modules", ".pytest_cache", ".mypy_cache", ".ruff_cache"}


class Tree:
    """A folder, as one batch of probes sees it. `own_file` holds every text that is sought, so it is left out."""

    def __init__(self, folder: Path, own_file: str) -> None:
        self._folder = folder
        self._own_file = os.path.join(folder, own_file)
        self._found: dict[str, list[str]] = {}
        self.text = lru_cache(maxsize=2)(lambda name: composed(self._text(name)))
        self.data = lru_cache(maxsize=2)(self._data)

    def find(self, pattern: str) -> list[str]:
        """The path itself if it exists, else the files that it matches as a glob."""
        if pattern not in self._found:
            try:
                matches = (name for each in braces.expand(pattern) for name in self._glob(each))
                self._found[pattern] = [pattern] if self._exists(pattern) else sorted(set(matches))
            except OSError as error:
                raise AunxError(f"{pattern}: {error.strerror}") from error
        return self._found[pattern]

    def traces_of(self, pattern: str) -> list[str]:
        """What stands against a claim that nothing is there: the files that match, else those in a folder that does."""
        names = self.find(pattern) or (self.find(f"{pattern}/**") if _is_glob(pattern) else [])
        is_adrift = pattern.startswith("/") and not self._exists("/".join(pattern.split("/")[:2]))
        if not names and is_adrift and self.find(inside := pattern.lstrip("/")):
            raise AunxError(f"{pattern} starts at the file system's root; for the project's, write {inside}")
        return names

    def _exists(self, name: str) -> bool:
        # Unlike os.path.exists, this does not take "may not look" for "is not there".
        try:
            os.stat(os.path.join(self._folder, name))
        except (FileNotFoundError, NotADirectoryError):
            return False
        return True

    def _glob(self, pattern: str) -> Iterator[str]:
        if not _is_glob(pattern):
            yield from filter(self._exists, [pattern])
            return
        parts = _parts(pattern)
        places = {"/" if pattern.startswith("/") else ""}
        for index, part in enumerate(parts, 1):
            if part == "**":
                places = self._below(places)
            elif _is_glob(part):
                found = (os.path.join(place, name) for place in places for name in self._matching(place, part))
                places = {name for name in found if index == len(parts) or not self._is_foreign(name)}
            else:
                places = {name for place in places if self._exists(name := os.path.join(place, part))}
        for name in places:
            if os.path.isfile(path := os.path.join(self._folder, name)) and os.path.normpath(path) != self._own_file:
                yield name

    def _matching(self, place: str, part: str) -> Iterator[str]:
        is_match = re.compile(translate(part)).match
        return (entry.name for entry in self._entries(place) if entry.name == part or is_match(entry.name))

    def _below(self, places: set[str]) -> set[str]:
        found, pending = set(places), list(places)
        while pending:
            place = pending.pop()
            for entry in self._entries(place):
                name = os.path.join(place, entry.name)
                if entry.is_dir(follow_symlinks=False) and name not in found and not self._is_foreign(name):
                    found.add(name)
                    pending.append(name)
        return found

    def _entries(self, place: str) -> list[os.DirEntry[str]]:
        try:
            return list(os.scandir(os.path.join(self._folder, place)))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def _is_foreign(self, name: str) -> bool:
        return os.path.basename(name) in _FOREIGN or os.path.exists(os.path.join(self._folder, name, "pyvenv.cfg"))

    def _text(self, name: str) -> str:
        if os.path.normpath(os.path.join(self._folder, name)) == self._own_file:
            raise AunxError(f"{name} holds this very item, so reading it shows nothing")
        try:
            text = files.decode(files.read_bytes(self._folder / name, MAX_BYTES), name)
        except AunxError as error:
            raise AunxError(str(error).replace(f"{self._folder}{os.sep}", "")) from error
        if "\0" in text:  # UTF-16 can pass for UTF-8, and would lack every text
            raise AunxError(f"{name}: not UTF-8 text")
        return text

    def _data(self, name: str) -> Any:
        return (formats.parse_toml if name.lower().endswith(".toml") else formats.parse_json)(self._text(name), name)


def covers(pattern: str) -> Callable[[str], bool]:
    """A test of whether a path is the file, or is in the folder, that a path or glob names."""
    tests = list(map(_covers, braces.expand(pattern)))
    return lambda path: any(test(path) for test in tests)


def _covers(pattern: str) -> Callable[[str], bool]:
    parts = _parts(pattern)
    matchers = [re.compile(translate(part)).match for part in parts]

    def test(path: str) -> bool:
        names = path.split("/")
        reached = {0}  # how many of the names the parts so far can account for
        for part, is_match in zip(parts, matchers, strict=True):
            if part == "**":
                reached = set(range(min(reached), len(names)))
            else:
                reached = {at + 1 for at in reached if at < len(names) and (names[at] == part or is_match(names[at]))}
            if not reached:
                return False
        return True

    return test


def composed(text: str) -> str:
    """An accent may be one character or two, and the same word must not go unseen for that."""
    return unicodedata.normalize("NFC", text)


def _is_glob(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern or "[" in pattern


def segments(pattern: str) -> list[str]:
    return [part for part in pattern.split("/") if part not in ("", ".")]


def _parts(pattern: str) -> list[str]:
    parts = segments(re.sub(r"(?<![^/])\*\*(?=[^/])", "**/*", pattern))  # `**.py` can only mean at any depth
    return [*parts, "*"] if parts[-1:] == ["**"] else parts
