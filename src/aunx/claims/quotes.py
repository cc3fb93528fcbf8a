"""Checks what a lane quotes."""

from aunx.secrets import MASK

_SHORTEST_QUOTE = 8  # letters and digits, unless it is a whole line: a shorter one is in almost any file


def quote_fault(quote: str, text: str | None) -> str | None:
    """Why the quote shows nothing, if so. `text` is its file as the lane saw it, or None if that was not sent."""
    if text is None:
        return "is from a file that it was not shown"
    if " ".join(quote.split()) not in " ".join(text.split()):
        return "is not there"
    letters = sum(map(str.isalnum, quote.replace(MASK, "")))
    if letters < _SHORTEST_QUOTE and not (letters and quote.strip() in map(str.strip, text.splitlines())):
        return "is too short to show anything"
    return None
