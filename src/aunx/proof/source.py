"""The project's Python as syntax, even where it is newer than the Python that runs aunx."""

import ast
import marshal
import sys
from functools import lru_cache
from typing import Any

from aunx import process, syntax
from aunx.errors import AunxError
from aunx.files import MIB
from aunx.project import Project
from aunx.syntax import Documented, drop_docstrings, shape

_PARSER = """
import ast, marshal, sys
def plain(node):
    if isinstance(node, ast.AST):
        fields = {name: plain(getattr(node, name)) for name in node._fields}
        places = {name: getattr(node, name) for name in node._attributes}
        return type(node).__name__, type(node).__base__.__name__, fields, places
    return [plain(each) for each in node] if isinstance(node, list) else node
sys.stdout.buffer.write(marshal.dumps(plain(ast.parse(marshal.load(sys.stdin.buffer))), 4))
"""


def parse(source: str | bytes) -> ast.Module | None:
    if module := syntax.parse(source):
        return module
    try:
        plain = _parsed_by_project(source)
        return _rebuilt(plain) if plain else None
    except (AunxError, RecursionError):
        return None


@lru_cache(maxsize=16)
def _parsed_by_project(source: str | bytes) -> Any:
    from aunx.proof import interpreter

    python = interpreter.find(Project.find())
    if python.version <= sys.version_info[:2]:
        return None
    command = [str(python.path), "-IS", "-Wignore", "-c", _PARSER]
    finished = process.run(command, stdin=marshal.dumps(source, 4), timeout=60, limit=256 * MIB)
    return marshal.loads(finished.stdout) if finished.ok and not finished.overflowed else None


def _rebuilt(plain: Any) -> Any:
    if not isinstance(plain, tuple):
        return list(map(_rebuilt, plain)) if isinstance(plain, list) else plain
    name, base, fields, places = plain
    kind: Any = getattr(ast, name, None) or type(name, (getattr(ast, base, ast.AST),), {"_fields": ()})
    node = kind.__new__(kind)
    # Without the new fields that are empty, code that is also valid here has the shape that it has here.
    node._fields = tuple(field for field, value in fields.items() if value or field in kind._fields)
    vars(node).update({field: _rebuilt(fields[field]) for field in node._fields}, **places)
    return node


def same_code(old: str, new: str, *, but_for_docstrings: bool = False) -> bool:
    before, after = parse(old), parse(new)
    if before is None or after is None:
        return False
    if but_for_docstrings:
        return shape(drop_docstrings(before)) == shape(drop_docstrings(after))
    return shape(before) == shape(after)


def doctests(source: str | bytes) -> list[tuple[str, str]]:
    """Each example in a module's docstrings, with what it expects."""
    module = parse(source)
    owners = (node for node in ast.walk(module) if isinstance(node, Documented)) if module else ()
    return [each for node in owners if ">>>" in (text := ast.get_docstring(node) or "") for each in _examples(text)]


def _examples(docstring: str) -> list[tuple[str, str]]:
    from doctest import DocTestParser

    try:
        return [(example.source, example.want) for example in DocTestParser().get_examples(docstring)]
    except ValueError:
        return [(docstring, "")]
