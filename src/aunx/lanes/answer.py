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


class WrongForm(Nonsense):
    """One whole answer with a slip in it, which its author can mend."""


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
        fields = (field for each in definitions.values() for field in each.get("properties", {}).items())
        self._choices = {(key, str(word).lower()): word for key, field in fields for word in field.get("enum", ())}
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
            return msgspec.convert(self._tidied(found[0]), self._kind, strict=False)
        except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
            raise WrongForm(f"the answer is not of the form asked for: {error}") from error

    def _tidied(self, value: Any, key: str = "") -> Any:
        """Without the slips that have only one reading: a null for what is absent, and a choice's letter case."""
        if isinstance(value, dict):
            return {name: self._tidied(each, name) for name, each in value.items() if each is not None}
        if isinstance(value, list):
            return [self._tidied(each) for each in value]
        return self._choices.get((key, value.lower()), value) if isinstance(value, str) else value

    def _objects(self, text: str) -> list[dict[str, Any]]:
        """The outermost objects that have one of our keys. Others are code or examples in the prose."""
        decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
        found: list[dict[str, Any]] = []
        position = prose_start = 0
        for _ in range(_MOST_OBJECTS):
            if not (opening := _OPENING.search(text, position)):
                self._check_prose(text[prose_start:])
                return found
            try:
                value, position = decoder.raw_decode(text, opening.start())
            except json.JSONDecodeError as error:
                if error.msg.startswith("Unterminated") or not text[error.pos :].strip():
                    raise Nonsense("the answer's JSON is cut off", "cut_short") from error
                position = max(error.pos, opening.end())
            except (ValueError, RecursionError) as error:
                raise Nonsense(f"the answer's JSON is not valid: {error}") from error
            else:
                self._check_prose(text[prose_start : opening.start()])
                prose_start = position
                if not self._keys or not self._keys.isdisjoint(value):
                    found.append(value)
        raise Nonsense(f"the answer holds more than {_MOST_OBJECTS} JSON objects")

    def _check_prose(self, prose: str) -> None:
        """A broken answer must not lose to a whole example that the model echoed beside it."""
        for key in re.findall(r"""[{,]\s*["']?(\w+)["']\s*:""", prose):
            if not self._keys or key in self._keys:
                raise Nonsense(f"the answer's JSON is not valid around `{key}`")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(value := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return value
