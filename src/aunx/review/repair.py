"""A model's repair: where it may reach, and what it turns a file into."""

import difflib
import re
from collections.abc import Callable

from aunx.change import as_text
from aunx.files import with_line_ends_of
from aunx.proof.layout import Layout
from aunx.review.prompts import Edit
from aunx.review.sources import masked_lines
from aunx.text import one_line

# Python that runs without being imported, and so decides how tests run rather than what they test.
_MACHINERY = r"(?:^|/)(?:\.[^/]*/|(?:sitecustomize|usercustomize|setup|noxfile)\.py$)"


class UnusableRepair(Exception):
    """The message is fit to send back to the lane."""


def is_source(layout: Layout, path: str) -> bool:
    return path.endswith(".py") and not layout.is_test_side(path) and not re.search(_MACHINERY, path)


def apply(edits: list[Edit], read: Callable[[str], bytes | None]) -> dict[str, bytes]:
    """The new content of each edited file. `read` gives None for a path that a repair may not touch."""
    repaired: dict[str, bytes] = {}
    for edit in edits:
        content = repaired[edit.file] if edit.file in repaired else read(edit.file)
        if content is None:
            raise UnusableRepair(
                "the repair edits a test, test configuration or something else that is not tracked source"
            )
        old, new = _as_bytes(edit, content)
        if (count := content.count(old)) != 1 or not old:
            raise UnusableRepair(f"the repair's `old` text stands {count} times in {edit.file}, not once")
        if b"pytest" in new.lower() and b"pytest" not in content.lower():
            raise UnusableRepair("the repair makes the source aware of pytest")
        repaired[edit.file] = content.replace(old, new)
    return repaired


def is_applied(edit: Edit, content: bytes) -> bool:
    old, new = _as_bytes(edit, content)
    return new in content and (old in new or old not in content)


def diff(path: str, old: bytes, new: bytes) -> str:
    """For people to read, so with credentials masked."""
    rows = difflib.unified_diff(masked_lines(as_text(old)), masked_lines(as_text(new)), lineterm="", n=2)
    headed = (re.sub(r"^@@ -(\d+).*", lambda hunk: f"{one_line(path)}:{hunk[1]}", row) for row in list(rows)[2:])
    return "".join(f"{row}\n" for row in headed)


def _as_bytes(edit: Edit, content: bytes) -> list[bytes]:
    return [with_line_ends_of(content, text.encode(errors="replace")) for text in (edit.old, edit.new)]
