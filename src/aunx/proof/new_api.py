"""Whether a test fails without a change only because it asks for something that the change brings in."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePosixPath

from aunx.change import FileChange
from aunx.proof.results import Missing, TestResult
from aunx.proof.source import parse

_MIGRATION = r"(?i)(?:^|/)(?:migrations?|migrate|alembic|versions)/|\.sql$"
_NO_SUCH_COLUMN = (
    r"(?i)(?:column|relation|table) .{0,200}(?:does not|doesn't) exist|no such (?:column|table)|has no column named"
    r"|(?:unknown|invalid) (?:column|object name)|violates not-null|NOT NULL constraint|doesn't have a default"
)


class NewApi:
    def __init__(self, changes: Sequence[FileChange]) -> None:
        self._changes = changes

    def doubt_of(self, before: TestResult) -> str | None:
        """The result's doubt, as the change's source bears it out."""
        if before.refused_names and not self._names.isdisjoint(before.refused_names):
            return f"missing API: {before.message}"
        return before.doubt if before.missing is None or _adds(before.missing, self._changes) else None

    @cached_property
    def _names(self) -> set[str]:
        return _new_fields(self._changes) | _new_modules(self._changes)


def meets_a_newer_schema(before: TestResult, changes: Sequence[FileChange]) -> bool:
    """Whether old code failed on a shared database that the change has migrated. Django's are not shared."""
    is_mismatch = re.search(_NO_SUCH_COLUMN, before.message) and not before.message.startswith("django.")
    return bool(is_mismatch) and any(re.search(_MIGRATION, file.path) for file in changes)


def _adds(missing: Missing, changes: Sequence[FileChange]) -> bool:
    """An attribute that an object lacks is a bug, unless it is this change that brings the name in."""
    if missing.kind != "attribute":
        return True
    word = rf"\b{re.escape(missing.name)}\b"
    added = "\n".join(line for file in changes for _, line in file.added())
    if re.search(rf"(?m)(def|class) {word}|^\s*{word}\s*[:=]", added):
        return True
    return bool(re.search(word, added)) and not any(re.search(rf"\.{word}", file.old_text) for file in changes)


def _new_modules(changes: Sequence[FileChange]) -> set[str]:
    """A library may load one by name, as Django does a migration."""
    return {PurePosixPath(file.path).stem for file in changes if file.status == "added" and file.path.endswith(".py")}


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
