"""The terminal itself, which a hook runner does not hold back as it does stdout and stderr."""

from typing import TextIO


def open_terminal() -> TextIO | None:
    try:
        return open("/dev/tty", "w")
    except OSError:
        return None
