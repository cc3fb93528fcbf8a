"""Whether a test fails without a change only because it asks for something that the change brings in."""

import ast
import re
from collections import Counter
from collections.abc import Sequence

from aunx.change import FileChange
from aunx.proof.results import Missing, TestResult
from aunx.proof.source import parse


def doubt_of(before: TestResult, changes: Sequence[FileChange]) -> str | None:
    """The result's doubt, as the change's source bears it out."""
    if before.refused_names and not _new_fields(changes).isdisjoint(before.refused_names):
        return f"missing API: {before.message}"
    return before.doubt if before.missing is None or _adds(before.missing, changes) else None


def _adds(missing: Missing, changes: Sequence[FileChange]) -> bool:
    """An attribute that an object lacks is a bug, unless it is this change that brings the name in."""
    if missing.kind != "attribute":
        return True
    word = rf"\b{re.escape(missing.name)}\b"
    added = "\n".join(line for file in changes for _, line in file.added())
    if re.search(rf"(?m)(def|class) {word}|^\s*{word}\s*[:=]", added):
        return True
    return bool(re.search(word, added)) and not any(re.search(rf"\.{word}", file.old_text) for file in changes)


def _new_fields(changes: Sequence[FileChange]) -> set[str]:
    gained: Counter[str] = Counter()
    for file in changes:
        if file.path.endswith(".py"):
            gained.update(_fields(file.new_text))
            gained.subtract(_fields(file.old_text))
    return set(+gained)


def _fields(source: str) -> list[str]:
    """The names that the bodies of its classes assign or annotate."""
    classes = (node for node in ast.walk(parse(source) or ast.Pass()) if isinstance(node, ast.ClassDef))
    members = (member for node in classes for member in node.body if isinstance(member, ast.Assign | ast.AnnAssign))
    targets = (member.targets[0] if isinstance(member, ast.Assign) else member.target for member in members)
    return [target.id for target in targets if isinstance(target, ast.Name)]
