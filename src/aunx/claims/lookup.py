"""`key` with `equals` or `at_least`: a value in a JSON or TOML file."""

import json
from typing import Any

from aunx.claims.paths import Tree
from aunx.claims.probe import Found, met, not_met, unverifiable
from aunx.errors import AunxError

Key = str | list[str | int]  # dotted, or as its parts where one holds a dot
_ABSENT = object()


def expected(key: Key, equals: Any, at_least: float | None) -> str:
    value = "" if equals is None else f" = {_shown(equals)}"
    return f"has {_dotted(key)}{value}" + ("" if at_least is None else f" >= {at_least}")


def compare(tree: Tree, name: str, key: Key, equals: Any, at_least: float | None) -> Found:
    try:
        value = tree.data(name)
    except AunxError as error:
        if name.lower().endswith((".json", ".toml")):
            return not_met(str(error))
        return unverifiable(f"{name}: `key` reads only JSON, and TOML in a .toml file")
    for part in key.split(".") if isinstance(key, str) else key:
        if (value := _child(value, str(part))) is _ABSENT:
            return not_met(f"{name} has no {_dotted(key)}")
    evidence = f"{name} has {_dotted(key)} = {_shown(value)}"
    if at_least is not None and type(value) not in (int, float):
        return not_met(f"{evidence}, which is not a number")
    agrees = (equals is None or _same(value, equals)) and (at_least is None or value >= at_least)
    return met(evidence) if agrees else not_met(evidence)


def _child(value: Any, part: str) -> Any:
    if isinstance(value, list) and part.isdecimal() and len(part) < 10 and int(part) < len(value):
        return value[int(part)]
    return value.get(part, _ABSENT) if isinstance(value, dict) else _ABSENT


def _same(found: Any, wanted: Any) -> bool:
    """Equality, but that true is not 1."""
    if isinstance(found, list) and isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(_same, found, wanted))
    if isinstance(found, dict) and isinstance(wanted, dict):
        return found.keys() == wanted.keys() and all(_same(found[key], wanted[key]) for key in found)
    return isinstance(found, bool) == isinstance(wanted, bool) and bool(found == wanted)


def _dotted(key: Key) -> str:
    return key if isinstance(key, str) else ".".join(map(str, key))


def _shown(value: Any) -> str:
    return json.dumps(value, default=str, ensure_ascii=False)
