"""File changes made without git, for the pure parts."""

import difflib

from aunx.change import FileChange, Hunk, split_lines
from tests.support import dedent


def edit(path, old, new, **fields):
    """None stands for a file that is not there."""
    status = "added" if old is None else "deleted" if new is None else "renamed" if "old_path" in fields else "modified"
    modes = {"old_mode": "000000"} if old is None else {"new_mode": "000000"} if new is None else {}
    old, new = dedent(old or ""), dedent(new or "")
    steps = difflib.SequenceMatcher(None, split_lines(old), split_lines(new), autojunk=False).get_opcodes()
    hunks = [Hunk(range(a + 1, b + 1), range(c + 1, d + 1)) for tag, a, b, c, d in steps if tag != "equal"]
    fields = {"old_path": path} | modes | fields
    return FileChange(path=path, status=status, old_text=old, new_text=new, hunks=hunks, **fields)
