"""Reads vendors' JSON, whose shape changes between releases: a field that is absent or odd reads as None."""

import re
from typing import Any

import msgspec

from aunx.formats import at

# A backslash, a surrogate pair, or (group 1) half of one.
_ESCAPES = rb"\\(?:\\|ud[89ab]\w\w\\u[dD][c-fC-F]\w\w|(ud[89a-f]\w\w))"


def parsed(data: bytes) -> Any:
    if b"\\ud" in data:  # JavaScript cuts text inside an emoji, and writes the half, which msgspec refuses
        data = re.sub(_ESCAPES, lambda match: b"\\ufffd" if match[1] else match[0], data)
    try:
        return msgspec.json.decode(data)
    except (ValueError, RecursionError):
        return None


def events(data: bytes) -> list[dict[str, Any]]:
    """The objects of a stream of JSON lines. Other lines are skipped."""
    return [event for line in data.splitlines() if line.lstrip()[:1] == b"{" and (event := parsed(line))]


def total(items: list[Any], *paths: str) -> int | None:
    """The sum of the counts at these paths of each item, or None if there are none."""
    counts = [count for item in items for path in paths if (count := at(item, path, int)) is not None]
    return sum(counts) if counts else None


def dollars(items: list[Any], path: str) -> float | None:
    """Zero counts as unknown: it is what the CLIs give for a model whose price they lack."""
    return sum(at(item, path, float) or at(item, path, int) or 0 for item in items) or None


def error_in(data: object) -> str:
    """The message of an `error` field, be it text or an object."""
    return at(data, "error", str) or at(data, "error.message", str) or ""


def last_error(stderr: bytes) -> str:
    """The error in the indented JSON object with which Gemini CLI and its forks end stderr."""
    report = parsed(stderr[stderr.rfind(b"\n{\n") + 1 :])
    return with_status(at(report, "error.code", int), error_in(report))


def with_status(status: int | None, message: str) -> str:
    return f"status {status}: {message}" if status and status >= 300 else message


def busiest(models: dict[str, Any], path: str) -> str | None:
    """Of the models that a run used, the one that wrote most. Others served side tasks such as titles."""
    return max(models, key=lambda name: at(models[name], path, int) or 0, default=None)
