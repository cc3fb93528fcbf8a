"""Finds the one JSON answer in what a model wrote. When in doubt there is none: a wrong pick could be a false green."""

import json
import re
from typing import Any, Generic, TypeVar

import msgspec

from aunx.lanes.contract import Outcome

T = TypeVar("T")

_OPENING = re.compile(r'\{\s*"')
_MOST_OBJECTS = 200


class Nonsense(Exception):
    def __init__(self, why: str, outcome: Outcome = "empty") -> None:
        super().__init__(why)
        self.outcome = outcome


class AnswerReader(Generic[T]):
    def __init__(self, kind: type[T]) -> None:
        self._kind = kind
        self.schema = msgspec.json.schema(kind)
        definitions = self.schema.get("$defs", {})
        choices = [
            definitions[choice["$ref"].rpartition("/")[2]] if "$ref" in choice else choice
            for choice in self.schema.get("anyOf", [self.schema])
        ]
        self._keys = {key for choice in choices for key in choice.get("properties", ())}
        if "$ref" in self.schema:  # servers want an object at the root
            self.schema = {**choices[0], "$defs": definitions}

    def read(self, text: str) -> T:
        found = self._objects(text)
        if not found:
            raise Nonsense("the answer holds no JSON object of the form asked for")
        if any(other != found[0] for other in found):
            raise Nonsense("the answer holds two different JSON objects")
        try:
            json.dumps(found[0], ensure_ascii=False).encode()  # a lone surrogate would fail whoever stores it
            return msgspec.convert(found[0], self._kind)
        except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
            raise Nonsense(f"the answer is not of the form asked for: {error}") from error

    def _objects(self, text: str) -> list[dict[str, Any]]:
        """The outermost objects that have one of our keys. Others are code or examples in the prose."""
        decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
        found: list[dict[str, Any]] = []
        position = 0
        for _ in range(_MOST_OBJECTS):
            if not (opening := _OPENING.search(text, position)):
                return found
            try:
                value, position = decoder.raw_decode(text, opening.start())
            except (ValueError, RecursionError) as error:
                position = max(getattr(error, "pos", len(text)), opening.start() + 1)
                if self._is_ours(re.findall(r'"(\w+)"?', text[opening.start() : position + 1])):
                    is_cut = text.count("{") > text.count("}")
                    why = "is cut off" if is_cut else f"is not valid: {error}"
                    raise Nonsense(f"the answer's JSON {why}", "cut_short" if is_cut else "empty") from error
            else:
                if self._is_ours(list(value)):
                    found.append(value)
        raise Nonsense(f"the answer holds more than {_MOST_OBJECTS} JSON objects")

    def _is_ours(self, keys: list[str]) -> bool:
        return not self._keys or not self._keys.isdisjoint(keys)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(value := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return value
