"""Finds a lane's edits to the things that judge it."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from aunx.change import Change, FileChange
from aunx.claims.item import Item
from aunx.config.load import policy_table
from aunx.delegation.commits import Edits
from aunx.delegation.verdict import doubt
from aunx.errors import AunxError
from aunx.git import Entry
from aunx.outcome import Outcome
from aunx.project import Project
from aunx.proof import pytest_config
from aunx.proof.layout import Layout
from aunx.routing.paths import kind_of

_RUNNERS = {"make": "Makefile", "just": "justfile", "tox": "tox.ini", "nox": "noxfile.py", "npm": "package.json"}
# A command may also name the very file that was to be built, so a script must be called like a check.
_CHECKING = r"(?i)(?<![a-z])(?:checks?|tests?|verify|validate|acceptance|lint|smoke|ci)(?![a-z])"
_TAKES_OVER = ("pytest.py", "unittest.py", "sitecustomize.py", "usercustomize.py")


def edited_rules(project: Project, change: Change) -> Iterator[Outcome]:
    """Merging the branch would make the lane's version the rule, so a person must agree to it."""
    for file in change.files:
        is_policy = "policy" in (kind_of(file.path), kind_of(file.old_path)) or _edits_policy_table(file)
        if is_policy or (project.policy.domains and file.old_path == project.prefix + project.policy.domains):
            evidence = f"the lane {file.status} it; your version was used, and the branch has the lane's"
            yield doubt(f"edited:{file.old_path}", "The checks and the policy are yours", evidence, file.old_path)


def restored_tests(project: Project, change: Change, items: Iterable[Item]) -> Edits:
    """The edits that put back the user's tests, test settings and check scripts. Empty if the lane only added tests."""
    before = project.repo.entries(change.base)
    named = {path for item in items for path in _named_by(item, project.prefix)}
    test_folders = {posixpath.dirname(path) for path in filter(Layout(project, change.base).is_test_module, before)}
    restored: dict[str, Entry | None] = {}
    new_tests: dict[str, None] = {}
    for file in change.files:
        if file.old_blob and (kind_of(file.old_path) == "test" or file.old_path in named):
            restored[file.old_path] = before[file.old_path]
        if file.path not in before and kind_of(file.path) == "test" and file.path not in named:
            new_tests[file.path] = None  # they may lean on what is put back
        if _steers_tests(file, test_folders):
            restored |= {path: before.get(path) for path in (file.old_path, file.path)}
    return {**new_tests, **restored} if restored else {}


def _named_by(item: Item, prefix: str) -> Iterator[str]:
    for word in item.words():
        if word in _RUNNERS or re.search(_CHECKING, word):
            yield item.path_of(_RUNNERS.get(word, word), prefix)


def _steers_tests(file: FileChange, test_folders: set[str]) -> bool:
    folder, name = posixpath.split(file.path)
    if name == "conftest.py":
        return any(f"{tests}/".startswith(f"{folder}/".lstrip("/")) for tests in test_folders)
    if name in _TAKES_OVER or name.startswith(("pytest.", ".pytest.")) or file.path.endswith("pytest/__main__.py"):
        return bool(test_folders)
    old, new = pytest_config.settings(file.old_path, file.old_text), pytest_config.settings(file.path, file.new_text)
    return bool(test_folders) and old != new


def _edits_policy_table(file: FileChange) -> bool:
    def table(path: str, text: str) -> object:
        return policy_table({posixpath.basename(path): text.encode()}.get)

    try:
        return table(file.old_path, file.old_text) != table(file.path, file.new_text)
    except AunxError:
        return True
