"""Finds a lane's edits to the things that judge it."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from aunx.change import Change, FileChange, as_text
from aunx.claims.command import split_words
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
from aunx.proof.source import doctests
from aunx.routing.paths import is_named_like_a_test, kind_of

_RUNNERS = {"make": "Makefile", "just": "justfile", "tox": "tox.ini", "nox": "noxfile.py", "npm": "package.json"}
# A command may also name the very file that was to be built, so a script must be called like a check.
_CHECKING = r"(?i)(?<![a-z])(?:checks?|tests?|verify|validate|acceptance|lint|smoke|ci)(?![a-z])"
_TOOLS = r"(?:\./)?(?:scripts?|tools?|bin|\.?ci)/"
_RUNS_PYTHON = r"(?i)python[\d.]*[)}]?$|^(?:run|py|-u)$"
_TAKES_OVER = ("pytest.py", "unittest.py", "sitecustomize.py", "usercustomize.py")


def edited_rules(project: Project, change: Change) -> Iterator[Outcome]:
    """Merging the branch would make the lane's version the rule, so a person must agree to it."""
    for file in change.files:
        is_policy = "policy" in (kind_of(file.path), kind_of(file.old_path)) or _edits_policy_table(file)
        if is_policy or (project.policy.domains and file.old_path == project.prefix + project.policy.domains):
            evidence = f"the lane {file.status} it; your version was used, and the branch has the lane's"
            yield doubt(f"edited:{file.old_path}", "The checks and the policy are yours", evidence, file.old_path)


def restored_tests(project: Project, change: Change, items: Sequence[Item]) -> Edits:
    """The edits that put back the user's tests, test settings and check scripts. Empty if the lane only added tests."""
    before, layout = project.repo.entries(change.base), Layout(project, change.base)
    named, runs_doctests = _scripts(project, change.base, items), _runs_doctests(layout, items)
    test_folders = {posixpath.dirname(path) for path in filter(layout.is_test_module, before)}

    def is_test(path: str) -> bool:
        if posixpath.basename(path) in pytest_config.FILES:
            return False  # of these, only pytest's part counts
        if path.endswith(".py") and f"{posixpath.dirname(posixpath.dirname(path))}/__init__.py" in before:
            return layout.is_test_side(path)  # a subpackage may have any name
        # Within a library, these two name parts of its own code.
        plain = re.sub(r"/(?:fixtures|testing)(?=/.*\.py$)", "", path.removeprefix(project.prefix))
        return is_named_like_a_test(plain) or layout.is_test_side(path)

    restored: dict[str, Entry | None] = {}
    new_tests: dict[str, None] = {}
    for file in change.files:
        is_page_of_examples = runs_doctests and ">>>" in file.old_text and not file.old_path.endswith(".py")
        if file.old_blob and (is_test(file.old_path) or file.old_path in named or is_page_of_examples):
            restored[file.old_path] = before[file.old_path]
        if file.path not in before and is_test(file.path) and file.path not in named:
            new_tests[file.path] = None  # they may lean on what is put back
        if _steers_tests(file, test_folders):
            restored |= {path: before.get(path) for path in (file.old_path, file.path)}
    return {**new_tests, **restored} if restored else {}


def edited_doctests(project: Project, change: Change, items: Sequence[Item]) -> list[str]:
    """The modules that lost an example which a check runs. It cannot be put back without the code around it."""
    documented = [file for file in change.files if file.old_path.endswith(".py") and ">>>" in file.old_text]
    if not (documented and _runs_doctests(Layout(project, change.base), items)):
        return []
    kept = {example for file in change.files if file.path.endswith(".py") for example in doctests(file.new_text)}
    return [file.old_path for file in documented if not kept.issuperset(doctests(file.old_text))]


def _runs_doctests(layout: Layout, items: Sequence[Item]) -> bool:
    return any("doctest" in words for words in (*layout.setting("addopts"), *(item.runs for item in items)))


def _scripts(project: Project, tree: str, items: Sequence[Item]) -> set[str]:
    """The check scripts that the items name, and those that these name in turn."""
    entries = project.repo.entries(tree)
    found: set[str] = set()
    pending = [(item, item.words()) for item in items]
    for item, words in pending:  # grows as it goes
        scripts = (_RUNNERS.get(word, word) for word in words if word in _RUNNERS or re.search(_CHECKING, word))
        for path in {item.path_of(script, project.prefix) for script in scripts} - found:
            found.add(path)
            if path in entries and not path.endswith(".py"):
                inner = split_words(as_text(project.repo.read(tree, path) or b""))
                pending.append((item, [word for before, word in pairwise(["", *inner]) if _may_run(word, before)]))
    return found


def _may_run(word: str, before: str) -> bool:
    """Python that a script names without running it is the code that it checks."""
    is_run = word.startswith("./") or re.match(_TOOLS, word) or re.search(_RUNS_PYTHON, before)
    return bool(is_run) or not word.endswith(".py")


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
