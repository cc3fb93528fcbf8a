"""What a change takes away from the project's own tests and hooks. It is listed, and fails nothing."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator
from posixpath import basename
from typing import Any

from aunx import hook_runner, syntax
from aunx.change import Change, FileChange
from aunx.gate import testcases
from aunx.gate.decision import note
from aunx.outcome import Outcome
from aunx.project import Project
from aunx.proof import pytest_config
from aunx.proof.layout import Layout
from aunx.proof.source import parse
from aunx.secrets import mask
from aunx.text import clip, counted

_SELECTING_KEYS = ("testpaths", "norecursedirs", "python_files", "python_classes", "python_functions")
_SELECTING_OPTIONS = r"-[km]|-p ?no:|--(?:deselect|ignore|lf\b|last-failed|co\b|collect-?only|setup-(?:only|plan))"
_SKIPS = {"skip", "skipif", "xfail", "importorskip", "skipIf", "skipUnless", "skipTest", "SkipTest", "expectedFailure"}
_STEERING = (
    r"\b(?:collect_ignore(?:_glob)?|pytest_(?:ignore_collect|collection_modifyitems|pyfunc_call|runtestloop"
    r"|runtest_(?:makereport|protocol|call)|sessionfinish|cmdline_main))\b"
)
_CI_FILES = r"\.github/workflows/.*|\.gitlab-ci\.yml"


def watch(project: Project, change: Change) -> Iterator[Outcome]:
    edited = [file for file in change.files if file.old_blob != file.new_blob or file.status == "renamed"]
    if any(path.endswith(".py") for file in edited for path in (file.old_path, file.path)):
        yield from _in_python(edited, Layout(project, change.base).is_test_module)
    for file in edited:
        yield from _deselection(file)
        yield from _unwired(file)


def _in_python(edited: list[FileChange], is_test: Callable[[str], bool]) -> Iterator[Outcome]:
    yield from _deleted_tests(edited, is_test)
    for file in edited:
        if is_test(file.path) or basename(file.path) == "conftest.py":
            yield from _added_skips(file)
        if basename(file.path) == "conftest.py":
            yield from _steering(file)


def _deleted_tests(changed: list[FileChange], is_test: Callable[[str], bool]) -> Iterator[Outcome]:
    def tests(path: str, text: str) -> dict[str, syntax.Function]:
        return testcases.tests_in(text) if is_test(path) else {}

    sides = [(file, tests(file.old_path, file.old_text), tests(file.path, file.new_text)) for file in changed]
    # A test that turns up under another name, or in another file, was only moved.
    arrived = [test for _, old, new in sides for name, test in new.items() if name not in old]
    names, bodies = {test.name for test in arrived}, set(map(testcases.body_of, arrived))
    for file, old, new in sides:
        left = {name: test for name, test in old.items() if name not in new and test.name not in names}
        if gone := [name for name, test in left.items() if testcases.body_of(test) not in bodies]:
            evidence = f"{counted(len(gone), 'test')} deleted: {clip(', '.join(gone), 1000)}"
            yield note(f"deleted-tests:{file.old_path}", evidence, file.path)


def _added_skips(file: FileChange) -> Iterator[Outcome]:
    old, new = _skips(file.old_text), _skips(file.new_text)
    if added := Counter(mark for mark, _ in new) - Counter(mark for mark, _ in old):
        marks = ", ".join(f"{name} in {owner}" for name, owner in added)
        line = min(line for mark, line in new if mark in added)
        yield note(f"added-skips:{file.path}", f"added {clip(marks, 1000)}", file.path, line)


def _skips(source: str) -> list[tuple[tuple[str, str], int]]:
    """Each skip's kind and the definition it is in, with its line."""
    module = parse(source) if re.search("(?i)skip|xfail|expectedFailure|__test__", source) else None
    found = []
    pending: list[tuple[ast.AST, str]] = [(module, "the module")] if module else []
    while pending:
        node, owner = pending.pop()
        if isinstance(node, syntax.Function | ast.ClassDef):
            owner = node.name
        elif isinstance(node, ast.Attribute | ast.Name):
            name = node.attr if isinstance(node, ast.Attribute) else node.id
            if name in _SKIPS or name == "__test__":
                found.append(((name, owner), node.lineno))
        pending += [(child, owner) for child in ast.iter_child_nodes(node)]
    return found


def _steering(file: FileChange) -> Iterator[Outcome]:
    """Code in a conftest that decides which tests run, or what their results are."""
    old, new = _steering_code(file.old_text), _steering_code(file.new_text)
    if changed := [node for code, node in new.items() if code not in old]:
        names = sorted({name for node in changed for name in re.findall(_STEERING, syntax.shape(node))})
        evidence = f"added or edited {', '.join(names)}, which can drop tests or change their results"
        yield note(f"deselection:{file.path}", evidence, file.path, changed[0].lineno)


def _steering_code(source: str) -> dict[str, ast.stmt]:
    module = parse(source)
    shapes = {syntax.shape(node): node for node in module.body} if module else {}
    return {code: node for code, node in shapes.items() if re.search(_STEERING, code)}


def _deselection(file: FileChange) -> Iterator[Outcome]:
    old, new = pytest_config.settings(file.old_path, file.old_text), pytest_config.settings(file.path, file.new_text)
    changes = [f"addopts {option}" for option in _selecting(new) if option not in _selecting(old)]
    for key in _SELECTING_KEYS:
        before, after = set(pytest_config.words(old.get(key))), set(pytest_config.words(new.get(key)))
        if (after - before) if key == "norecursedirs" else (after and (not before or before - after)):
            changes.append(f"{key} = {' '.join(sorted(after))}")
    if changes:
        yield note(f"deselection:{file.path}", f"new deselection: {clip(mask('; '.join(changes)), 1000)}", file.path)


def _selecting(settings: dict[str, Any]) -> list[str]:
    """The options in `addopts` that leave tests out, each with its value."""
    options = re.split(r" (?=-)", " ".join(pytest_config.words(settings.get("addopts"))))
    return [option.replace("=", " ", 1) for option in options if re.match(_SELECTING_OPTIONS, option)]


def _unwired(file: FileChange) -> Iterator[Outcome]:
    is_wiring = file.old_path in hook_runner.CONFIG_FILES or re.fullmatch(_CI_FILES, file.old_path)
    if is_wiring and "aunx" in file.old_text:
        evidence = f"{file.status}; it runs aunx, and the gate cannot judge what starts it"
        yield note(f"wiring:{file.old_path}", evidence, file.path)
