"""Whether one list of gitignore patterns still covers all that another did."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from pathspec import GitIgnoreSpec

_ANY = "\u00a7"  # stands for a wildcard, since no literal part of a pattern is likely to match it


def uncovered(old: list[str], new: list[str], paths: Iterable[str]) -> str | None:
    """A path that `old` covers and `new` does not: one of `paths`, or else one made up from a pattern."""
    before, after = (GitIgnoreSpec.from_lines(map(str.lower, patterns)) for patterns in (old, new))
    # An exception may bite only inside what another pattern covers, or the other way round.
    exceptions = [pattern[1:] for pattern in new if pattern.startswith("!") and pattern not in old]
    crossed = [f"{a}/{b}" for one in exceptions for other in old for a, b in ((one, other), (other, one))]
    made_up = (path for pattern in (*old, *new, *crossed) for path in _examples(pattern))
    for path in chain(paths, made_up):
        if before.match_file(path.lower()) and not after.match_file(path.lower()):
            return re.sub(f"{_ANY}+", "*", path)
    # A class of characters has too many examples to try, so it has to stay as it is.
    classes = {pattern for pattern in {*old} ^ {*new} if "[" in pattern}
    return next((pattern for pattern in sorted(classes) if (pattern in new) == pattern.startswith("!")), None)


def _examples(pattern: str) -> Iterator[str]:
    """Paths that a pattern may match, with each wildcard at its shortest and at more than that."""
    stem = pattern.strip().removeprefix("!").strip("/")
    for deep, wide in ((_ANY, _ANY), ("/".join([_ANY * 9] * 3), _ANY * 9), ("", "")):
        path = stem.replace("**", deep).replace("*", wide).replace("?", _ANY).replace("\\", "")
        path = re.sub("/+", "/", path).strip("/")
        for folder in ("", f"{_ANY}/{_ANY}/"):
            if path:
                yield from (folder + path, f"{folder}{path}/{_ANY}", f"{folder}{path}/{_ANY}/{_ANY}")
