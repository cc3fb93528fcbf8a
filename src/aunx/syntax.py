"""Python source as syntax, so that formatting and comments count for nothing."""

import ast
import os
import warnings

Function = ast.FunctionDef | ast.AsyncFunctionDef
Documented = Function | ast.ClassDef | ast.Module


def parse(source: str | bytes) -> ast.Module | None:
    """None for what this Python cannot read. `proof.source` also asks the project's own, which may be newer."""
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
        if isinstance(inner, Documented):
            inner.body = [each for each in inner.body if not _is_bare_string(each)]
    return node


def _is_bare_string(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
