"""TOML and JSON as checked data, with errors that name the file and the cause."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from aunx.errors import AunxError
from aunx.files import MIB, read_text
from aunx.text import did_you_mean

T = TypeVar("T")

_KEY_PARTS = 100
_LONG_KEY = rf"""(?:^|[{{,])[\s\[]*+(?:(?:[\w-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')\s*+\.\s*+){{{_KEY_PARTS}}}"""


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path), path)


def read_json(path: Path, limit: int = MIB) -> Any:
    return parse_json(read_text(path, limit), path)


def read_object(path: Path) -> dict[str, Any]:
    """One of the Node tool's JSON files. As there, it may not be a link."""
    if path.is_symlink():
        raise AunxError(f"{path}: a symbolic link, not a regular file")
    if not isinstance(data := read_json(path), dict):
        raise AunxError(f"{path}: must hold a JSON object")
    return data


def at(data: object, path: str, kind: type[T]) -> T | None:
    """The value at a dotted path, if it is of that kind."""
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data if type(data) is kind else None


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
