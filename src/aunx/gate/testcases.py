"""The test functions of a file, and what each does."""

import ast
import re
from collections.abc import Iterator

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
    if _count(new, ast.Return) > _count(old, ast.Return):
        return False
    remaining = iter(_steps(new))
    return all(step in remaining for step in _steps(old))


def _steps(test: Function) -> list[str]:
    """Its statements, after the cases that it is parametrized with."""
    tables = (arg for decorator in test.decorator_list for arg in getattr(decorator, "args", ()))
    cases = [case for table in tables for case in getattr(table, "elts", [table])]
    return [re.sub(r"\b(id|attr|arg|name|module)='[^']*'", "", shape(node)) for node in (*cases, *_statements(test))]


def _statements(test: Function) -> list[ast.stmt]:
    return test.body[1:] if ast.get_docstring(test) is not None else test.body


def _count(test: Function, kind: type[ast.AST]) -> int:
    return sum(isinstance(node, kind) for node in ast.walk(test))
