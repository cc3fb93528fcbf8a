"""Looks for each quote that a reader cites."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate

from msgspec import Struct

from aunx import secrets
from aunx.change import split_lines
from aunx.claims.quotes import quote_fault
from aunx.delegation import prompts


class Citation(Struct):
    file: str
    line: int | None
    quote: str
    verified: bool
    problem: str | None = None


def checked_all(answer: prompts.Digest, texts: Mapping[str, str]) -> list[Citation]:
    """A mark in the answer with no citation behind it is a false one."""
    prose = re.sub(r"`[^`]*`", "", answer.answer)
    marks = {int(mark) for mark in re.findall(r"(?<!\w)\[(\d{1,2})\]", prose)}
    bare = (mark for mark in sorted(marks) if mark > len(answer.citations) > 0)
    return [
        *(checked(cited, texts) for cited in answer.citations),
        *(
            Citation("", None, f"[{mark}]", verified=False, problem="the answer gives no such citation")
            for mark in bare
        ),
    ]


def checked(cited: prompts.Quote, texts: Mapping[str, str]) -> Citation:
    """The line is ours: where the quote really starts, nearest to where the lane put it."""
    name, quote = posixpath.normpath(cited.file), secrets.mask(cited.quote)
    if fault := quote_fault(quote, texts.get(name)):
        return Citation(cited.file, cited.line, quote, verified=False, problem=f"the quote {fault}")
    line = min(_lines_with(quote, texts[name]), key=lambda line: abs(line - (cited.line or 0)))
    return Citation(name, line, quote, verified=True)


def _lines_with(quote: str, text: str) -> Iterator[int]:
    rows = [" ".join([*line.split(), ""]) for line in split_lines(text)]
    whole, sought, ends = "".join(rows), " ".join(quote.split()), list(accumulate(map(len, rows)))
    position = whole.find(sought)
    while position >= 0:
        line = bisect_right(ends, position)
        yield line + 1
        position = whole.find(sought, ends[line])
