"""The test functions of a file, and what each does."""

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from aunx.proof.source import parse
from aunx.syntax import Function, shape


def tests_in(source: str) -> dict[str, Function]:
    """The test functions by pytest's default rules, named as in an id: `TestCart::test_total`."""
    module = parse(source)
    return dict(_tests(module.body, "")) if module else {}


def function_named(source: str, name: str) -> Function | None:
    """By its name in an id, whatever the project's rules for naming tests."""
    node: ast.AST | None = parse(source)
    for part in name.split("::"):
        node = {getattr(each, "name", None): each for each in getattr(node, "body", ())}.get(part)
    return node if isinstance(node, Function) else None


def setting(source: str, test: Function) -> str:
    """A test with all in its file that could bear on it: everything but the other test functions."""
    module = parse(source)
    rest = (n for n in (module.body if module else ()) if not (isinstance(n, Function) and n.name.startswith("test")))
    return body_of(test) + shape(*rest)


def body_of(test: Function) -> str:
    """What a test does, whatever it is called and whatever its docstring says."""
    return shape(test.args, *test.decorator_list, *_statements(test))


def _tests(statements: list[ast.stmt], prefix: str) -> Iterator[tuple[str, Function]]:
    for node in statements:
        if isinstance(node, Function) and node.name.startswith("test"):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef) and (node.name.startswith("Test") or node.bases):
            yield from _tests(node.body, f"{prefix}{node.name}::")


def keeps_its_steps(old: Function, new: Function) -> bool:
    """Whether `new` still does all that `old` did, in order, though things may have been renamed or added."""
    return _Outline.of(old).is_kept_by(_Outline.of(new))


class Heirs:
    """Today's tests, any of which may be an old one under another name."""

    def __init__(self, tests: Iterable[Function]) -> None:
        self._all: dict[_Outline, None] = {}
        self._by_name: dict[str, list[_Outline]] = {}
        for test in tests:
            self._all[outline := _Outline.of(test)] = None
            self._by_name.setdefault(test.name, []).append(outline)

    def keep(self, old: Function) -> bool:
        outline = _Outline.of(old)
        return outline in self._all or any(map(outline.is_kept_by, chain(self._by_name.get(old.name, ()), self._all)))


class _Outline(NamedTuple):
    steps: tuple[str, ...]
    returns: int

    @classmethod
    def of(cls, test: Function) -> "_Outline":
        return cls(tuple(_steps(test)), sum(isinstance(node, ast.Return) for node in ast.walk(test)))

    def is_kept_by(self, new: "_Outline") -> bool:
        remaining = iter(new.steps)
        return new.returns <= self.returns and all(step in remaining for step in self.steps)


def _steps(test: Function) -> list[str]:
    """Its statements, after the cases that it is parametrized with."""
    tables = (arg for decorator in test.decorator_list for arg in getattr(decorator, "args", ()))
    cases = [case for table in tables for case in getattr(table, "elts", [table])]
    return [re.sub(r"\b(id|attr|arg|name|module)='[^']*'", "", shape(node)) for node in (*cases, *_statements(test))]


def _statements(test: Function) -> list[ast.stmt]:
    return test.body[1:] if ast.get_docstring(test) is not None else test.body
