"""The files that a slice may change: paths, folders and globs, from the project's root."""

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from aunx.claims.paths import covers, segments

_WILDCARD = r"[*?\[\]]"


def fault(pattern: str) -> str | None:
    if pattern.startswith(("/", "~")) or ".." in pattern.split("/"):
        return "must lie in the project, and be given from its root"
    if "\\" in pattern or not pattern.isprintable():
        return "must be printable, with `/` between folders"
    if pattern.startswith("!") or re.search(r"\{.*,.*\}", pattern):
        return "uses `!` or braces; only `*`, `?`, `[abc]` and `**` are wildcards"
    if len(pattern) > 500 or pattern.count("/") > 30:
        return "is longer than 500 characters or 30 folders"
    return None if segments(pattern) else "names nothing; `**` is the whole project"


def allows(patterns: Sequence[str], prefix: str) -> Callable[[str], bool]:
    """A test of paths from the repository's root. `prefix` is the project's folder there."""
    tests = [covers(pattern) for pattern in patterns]
    return lambda path: path.startswith(prefix) and any(test(path.removeprefix(prefix)) for test in tests)


class Shape:
    """A pattern, ready to be compared. Letter case does not count: on some file systems it does not either."""

    def __init__(self, pattern: str, is_folder: Callable[[str], bool]) -> None:
        parts = segments(pattern)
        # A last part with a suffix is taken for a file, or `**/*.py` would meet all that lies in a folder `x.py`.
        holds_more = pattern.endswith("/") or "." not in parts[-1] or is_folder("/".join(parts))
        self._parts = [part.lower() for part in parts] + ["**"] * holds_more

    def meets(self, other: "Shape") -> bool:
        """Whether one path could match both. Between two wildcards it errs towards yes."""
        ours, theirs = self._parts, other._parts
        if all(one == another for one, another in zip(ours, theirs, strict=False)):
            return True
        pending, seen = [(0, 0)], set()
        while pending:
            if (place := pending.pop()) in seen:
                continue
            seen.add(place)
            here, there = place
            one, another = ours[here : here + 1], theirs[there : there + 1]
            if not one and not another:
                return True
            if one == ["**"] or another == ["**"]:
                pending += [(here + 1, there)] * len(one) + [(here, there + 1)] * len(another)
            elif one and another and _names_meet(one[0], another[0]):
                pending.append((here + 1, there + 1))
        return False


def _names_meet(one: str, another: str) -> bool:
    if one == another:
        return True
    ours, theirs = re.split(_WILDCARD, one), re.split(_WILDCARD, another)
    if len(ours) == 1 or len(theirs) == 1:
        return fnmatchcase(one, another) if len(ours) == 1 else fnmatchcase(another, one)
    starts_agree = ours[0].startswith(theirs[0]) or theirs[0].startswith(ours[0])
    return starts_agree and (ours[-1].endswith(theirs[-1]) or theirs[-1].endswith(ours[-1]))
