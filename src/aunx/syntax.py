"""Python source as syntax, so that formatting and comments count for nothing."""

import ast
import os
import warnings

Function = ast.FunctionDef | ast.AsyncFunctionDef
_Documented = Function | ast.ClassDef | ast.Module


def parse(source: str | bytes) -> ast.Module | None:
    """None for what this Python cannot read. The project's own may be newer."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def shape(*nodes: ast.AST) -> str:
    """Text that is equal for equal code. Code that is nested too deeply to compare is equal to no other."""
    try:
        return "\n".join(map(ast.dump, nodes))
    except RecursionError:
        return os.urandom(16).hex()


def drop_docstrings(node: ast.AST) -> ast.AST:
    for inner in ast.walk(node):
        if isinstance(inner, _Documented):
            inner.body = [each for each in inner.body if not _is_bare_string(each)]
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
    owners = (node for node in ast.walk(module) if isinstance(node, _Documented)) if module else ()
    return [each for node in owners if ">>>" in (text := ast.get_docstring(node) or "") for each in _examples(text)]


def _examples(docstring: str) -> list[tuple[str, str]]:
    from doctest import DocTestParser

    try:
        return [(example.source, example.want) for example in DocTestParser().get_examples(docstring)]
    except ValueError:
        return [(docstring, "")]


def _is_bare_string(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
