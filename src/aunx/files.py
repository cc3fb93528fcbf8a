"""Reading users' files within limits, and writing files whole or not at all."""

import contextlib
import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from aunx.errors import AunxError
from aunx.text import did_you_mean

T = TypeVar("T")
MIB = 1024 * 1024
_KEY_PARTS = 100
_LONG_KEY = rf"""(?:^|[{{,])[\s\[]*+(?:(?:[\w-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')\s*+\.\s*+){{{_KEY_PARTS}}}"""
_PARTIAL = ".aunx-tmp"
_swept: set[Path] = set()


def read_text(path: Path, limit: int = MIB) -> str:
    """A regular UTF-8 file's text, with any BOM dropped and line ends as `\\n`."""
    return decode(read_bytes(path, limit), path)


def read_object(path: Path) -> dict[str, Any]:
    """One of the Node tool's JSON files. As there, it may not be a link."""
    if path.is_symlink():
        raise AunxError(f"{path}: a symbolic link, not a regular file")
    data = parse_json(read_text(path), path)
    if not isinstance(data, dict):
        raise AunxError(f"{path}: must hold a JSON object")
    return data


def read_bytes(path: Path, limit: int = MIB) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise AunxError(f"{path}: not a regular file")
        if status.st_size > limit:
            raise AunxError(f"{path}: larger than the limit of {limit / MIB:g} MiB")
        return path.read_bytes()
    except OSError as error:
        raise AunxError(f"{path}: {error.strerror}") from error


def decode(data: bytes, source: Path | str) -> str:
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise AunxError(f"{source}: line {line} is not UTF-8; save the file as UTF-8") from error


def parse_toml(text: str, source: Path | str) -> dict[str, Any]:
    import tomllib

    # The parser's time and memory grow with the square of a key's length.
    if any(line.count(".") >= _KEY_PARTS and re.search(_LONG_KEY, line) for line in text.split("\n")):
        raise AunxError(f"{source}: nested too deeply: a key has more than {_KEY_PARTS} parts")
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise AunxError(f"{source}: not valid TOML: {error}{_lookalike(text, error)}") from error
    except RecursionError as error:
        raise AunxError(f"{source}: nested too deeply") from error


def parse_json(text: str, source: Path | str) -> Any:
    import json

    try:
        return json.loads(text)
    except ValueError as error:
        raise AunxError(f"{source}: not valid JSON: {error}{_lookalike(text, error)}") from error
    except RecursionError as error:
        raise AunxError(f"{source}: nested too deeply") from error


def _lookalike(text: str, error: ValueError) -> str:
    """Names the character that a parser stopped at, if it is not ASCII: a pasted space or quote looks right."""
    import unicodedata

    place = re.search(r"line (\d+),? column (\d+)", str(error))
    found = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1] if place else ""
    return "" if found.isascii() else f", where there is a {unicodedata.name(found, 'character that is not ASCII')}"


def convert(data: object, kind: type[T], source: Path | str) -> T:
    """Parsed data as `kind`, or an error that names the file, the key and its place."""
    try:
        return msgspec.convert(data, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise AunxError(f"{source}: {str(error).replace('`$.', '`')}{_key_meant(str(error), kind)}") from error


def _key_meant(complaint: str, kind: type) -> str:
    """A guess at a key that is misspelt, or in the wrong table."""
    if not (unknown := re.match(r"Object contains unknown field `(.{1,100}?)`(?: - at `\$\.(.*)`)?$", complaint)):
        return ""
    from msgspec.inspect import type_info

    keys = list(_keys(type_info(kind), ""))
    table = re.sub(r"\[[^]]*]", "[...]", unknown[2] or "")
    beside = [name for place, name in keys if place == table]
    moved = (f"it belongs {f'in `{place}`' if place else 'at the top'}" for place, name in keys if name == unknown[1])
    advice = did_you_mean(unknown[1], beside).strip() or next(moved, "")
    return advice and f"; {advice}"


def _keys(shape: Any, place: str) -> Iterator[tuple[str, str]]:
    """Each key that a type allows, with the table it stands in."""
    for field in getattr(shape, "fields", ()) if len(place) < 50 else ():  # a type may hold itself
        yield place, field.encode_name
        yield from _keys(field.type, f"{place}.{field.encode_name}".removeprefix("."))
    for member in getattr(shape, "types", ()):
        yield from _keys(member, place)
    if item := getattr(shape, "value_type", None) or getattr(shape, "item_type", None):
        yield from _keys(item, f"{place}[...]")


def write_atomically(path: Path, content: str | bytes, mode: int | None = None) -> None:
    """Replace `path` in one step. An existing file keeps its permissions unless `mode` is given."""
    data = content.encode() if isinstance(content, str) else content
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.parent not in _swept:
            _swept.add(path.parent)
            remove_partials(path.parent)
        while not _replace(path, data, mode):
            pass
    except OSError as error:
        raise AunxError(f"{path}: cannot write: {error.strerror}") from error


def _replace(path: Path, data: bytes, mode: int | None) -> bool:
    """False if another run took our partial file for a leftover, which each does once at most."""
    partial = partial_beside(path)
    try:
        partial.write_bytes(data)
        with contextlib.suppress(FileNotFoundError):
            if mode is not None or path.exists():
                partial.chmod(stat.S_IMODE(path.stat().st_mode) if mode is None else mode)
            partial.replace(path)
            return True
        return False
    finally:
        partial.unlink(missing_ok=True)


def partial_beside(path: Path) -> Path:
    return path.with_name(f".{os.urandom(8).hex()}{_PARTIAL}")


def remove_partials(folder: Path) -> None:
    """Remove what killed runs had half written, before a `git add` takes it."""
    with contextlib.suppress(OSError):
        for name in os.listdir(folder):
            if name.endswith(_PARTIAL):
                (folder / name).unlink(missing_ok=True)


def repository_root(folder: Path) -> Path | None:
    """The top of the work tree that `folder` is in. Found without starting git, which most runs never need."""
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def inside(root: Path, path: str) -> Path:
    """`root / path`, unless a link or `..` takes it out of `root`."""
    if not (root / path).resolve().is_relative_to(root.resolve()):
        raise AunxError(f"{root / path} leads out of the repository")
    return root / path


def scaffold(path: Path, content: str) -> str:
    """Create a starter file unless one is there. Returns the line to show the user."""
    path = Path(os.path.abspath(path))
    # Links above the current folder are the system's own business, such as /tmp on macOS.
    here = Path.cwd()
    for parent in path.parents:
        if not here.is_relative_to(parent) and parent.is_symlink():
            raise AunxError(f"{parent} is a symbolic link; name the real folder")
    if os.path.lexists(path):
        return f"{path.name} already exists; kept it"
    write_atomically(path, content, 0o600)
    return f"Created {path}"
