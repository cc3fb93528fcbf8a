"""Everything we print goes through here."""

import os
import sys
from typing import Any, Literal

from aunx.text import printable

Style = Literal["good", "bad", "unsure", "strong", "faint"]
_ANSI: dict[Style, str] = {"good": "32", "bad": "1;31", "unsure": "33", "strong": "1", "faint": "2"}


def say(*parts: str | tuple[Style, str], err: bool = False) -> None:
    """Print one line or block, made of plain and styled parts: `say(("good", "PASS"), " unit")`."""
    stream = sys.stderr if err else sys.stdout
    if _wants_colour(stream.isatty()):
        line = "".join(
            printable(part) if isinstance(part, str) else f"\x1b[{_ANSI[part[0]]}m{printable(part[1])}\x1b[0m"
            for part in parts
        )
    else:
        line = printable("".join(part if isinstance(part, str) else part[1] for part in parts))
    stream.write(line + "\n")
    stream.flush()


def say_json(value: object) -> None:
    """Print plain data or Structs as JSON."""
    sys.stdout.write(to_json(value) + "\n")
    sys.stdout.flush()


def to_json(value: object) -> str:
    import json

    text = json.dumps(value, indent=2, default=_plain)
    # CI runners obey these anywhere in a line. They can only occur inside a string, where the escape is exact.
    return text.replace("##[", "##\\u005b").replace("##vso[", "##vso\\u005b")


def _plain(item: Any) -> object:
    # Not msgspec's encoder: it refuses the lone surrogates that stand for a file name's stray bytes.
    if hasattr(item, "__struct_fields__"):
        return {name: getattr(item, name) for name in item.__struct_fields__}
    return os.fspath(item)


def confirm(question: str) -> bool:
    """Ask a yes-or-no question. With nobody there to answer, the answer is no."""
    if not sys.stdin.isatty():
        return False
    try:
        return input(f"{printable(question)} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


def _wants_colour(is_terminal: bool) -> bool:
    return is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
