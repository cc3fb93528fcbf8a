"""Keeps other people's text as text, wherever it is shown."""

import re
from collections.abc import Iterable, Sequence

# Controls but tab and newline, line separators, bidirectional overrides, and bytes that were not UTF-8.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """`text` with nothing that a terminal or a CI runner would obey."""
    if not text.isprintable():
        text = re.sub(_UNPRINTABLE, lambda match: _escape(match[0]), text.replace("\r\n", "\n"))
    if "::" in text:
        text = re.sub(r"(?m)^([^\S\n]*)::", r"\1\\x3a:", text)
    return text.replace("##[", "##\\x5b").replace("##vso[", "##vso\\x5b")


def one_line(text: str) -> str:
    """`text` for a place where a line break would forge a line of ours: a file name, an id, a title."""
    return printable(text.replace("\n", "\\x0a").replace("\t", " "))


def first_line(text: str) -> str:
    return text.partition("\n")[0]


def set_off(text: str, margin: str = "  | ") -> str:
    """A margin keeps a program's output or a model's words from passing for a line of ours."""
    return margin + text.replace("\n", f"\n{margin}")


def clip(text: str, limit: int) -> str:
    """`text` within about `limit` characters. The middle goes, since errors sit at either end."""
    if len(text) <= limit:
        return text
    head = limit // 3
    return f"{text[:head]} [... {len(text) - limit} characters left out ...] {text[head - limit :]}"


def markdown(text: str) -> str:
    """`text` as one line of Markdown that renders as it is, in a table cell too, and mentions nobody."""
    escaped = re.sub(r"[\\`*_\[\]<>|~&#!$]", r"\\\g<0>", one_line(text))
    return escaped.replace("@", "@\u200b").replace("://", ":\u200b//").replace("www.", "www\u200b.")


def fenced(text: str, language: str = "") -> str:
    """`text` in a Markdown code block that it cannot close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.removesuffix(chr(10))}\n{fence}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def listed(names: Sequence[str], most: int = 5, separator: str = ", ") -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return separator.join(names[:most]) + more


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A question to go before other advice, or nothing if no choice is close."""
    from difflib import get_close_matches

    matches = get_close_matches(word.lower(), list(choices), n=1, cutoff=0.7)
    return f"did you mean `{matches[0]}`? " if matches else ""


def _escape(character: str) -> str:
    code = ord(character)
    if 0xDC80 <= code <= 0xDCFF:
        code -= 0xDC00
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"
