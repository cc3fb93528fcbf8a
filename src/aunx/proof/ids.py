"""pytest's ids: `path::Class::function[parameters]`."""

import posixpath
import re
from collections.abc import Iterable


def file_of(id: str | None) -> str:
    return posixpath.normpath((id or "").partition("::")[0])


def function_of(id: str) -> str:
    """The id without its parameters."""
    return id.partition("[")[0]


def covers(target: str, id: str) -> bool:
    """Whether a test's id falls under a folder, file, class, function or id."""
    return target in (id, ".", "") or id.startswith((f"{target}::", f"{target}[", f"{target}/"))


def pair_ids(ours: Iterable[str], theirs: Iterable[str]) -> dict[str, str]:
    """Our ids in terms of another run's. Parameters may hold the time or an address, which differs between runs."""
    mine, other = dict.fromkeys(ours), dict.fromkeys(theirs)
    pairs = {id: id for id in mine if id in other}
    spare: dict[str, tuple[list[str], list[str]]] = {}
    for side, ids in enumerate((mine, other)):
        for id in (id for id in ids if id not in pairs):
            function, _, parameters = id.partition("[")
            shape = re.sub(r"0x[0-9a-f]+|[0-9a-f-]{32,}|\d+", "0", parameters)
            spare.setdefault(f"{function}[{shape}", ([], []))[side].append(id)
    for left, right in spare.values():
        if len(left) == len(right):
            pairs.update(zip(left, right, strict=True))
    return pairs
