"""Logs the lines of the traced files that run, in every process of the shadow venv."""

from __future__ import annotations

import io
import os
import sys
import threading
from types import FrameType
from typing import Any

from .redirect import settings

_IS_FUNCTION = 0x1  # CO_OPTIMIZED, which the bodies of modules and classes lack
_seen: set[tuple[int, int, int]] = set()
_numbers: dict[str, int | None] = {}
_log: io.FileIO | None = None


def start() -> None:
    global _log
    _log = io.FileIO(os.open(settings["trace_log"], os.O_WRONLY | os.O_APPEND | os.O_CREAT), "a", closefd=False)
    sys.settrace(on_call)
    threading.settrace(on_call)


def mark(label: str) -> None:
    """Say what the lines that follow belong to."""
    if _log:
        _seen.clear()
        _log.write(f"{label}\n".encode())


def on_call(frame: FrameType, event: str, argument: Any) -> Any:
    name = frame.f_code.co_filename
    if name not in _numbers:
        path = os.path.realpath(name)
        _numbers[name] = settings["trace"].index(path) if path in settings["trace"] else None
    return None if _numbers[name] is None else _on_line


def _on_line(frame: FrameType, event: str, argument: Any) -> Any:
    code = frame.f_code
    entry = (_numbers[code.co_filename] or 0, frame.f_lineno, code.co_flags & _IS_FUNCTION)
    if _log and event == "line" and entry not in _seen:
        _seen.add(entry)
        _log.write(b"%d %d %d\n" % entry)  # at once: the process may crash or be killed
    return _on_line


def take() -> dict[str, list[list[int]]]:
    """Empty the log. Gives [file, line] pairs by the label of the call that ran them, or else under `import`."""
    found: dict[str, list[list[int]]] = {}
    if _log:
        label = "import"
        with open(settings["trace_log"]) as log:
            for row in map(str.split, log):
                if len(row) == 1:
                    label = row[0]
                elif len(row) == 3:
                    found.setdefault(label if row[2] == "1" else "import", []).append([int(row[0]), int(row[1])])
        _log.truncate(0)
    return found
