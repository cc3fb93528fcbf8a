"""Whether a test ran the line that a finding cites."""

import ast
import warnings

from aunx.proof.results import TestResult

_Function = (ast.FunctionDef, ast.AsyncFunctionDef)


class CitedCode:
    """A cited line as the tracer can see it: a comment or a `def` line never runs in a test, but its function does."""

    def __init__(self, path: str, source: bytes, line: int) -> None:
        self._path = path
        self._lines, self._runs_at_import = range(line, line + 1), False
        try:
            with warnings.catch_warnings(action="ignore"):
                self._locate(ast.parse(source), line)
        except (SyntaxError, ValueError, RecursionError):
            pass  # newer syntax than ours: the line itself must run

    def was_run(self, test: TestResult) -> bool:
        ran = test.lines.get(self._path, set())
        if self._runs_at_import:
            ran = ran | test.import_lines.get(self._path, set())
        return any(line in ran for line in self._lines)

    def _locate(self, module: ast.Module, line: int) -> None:
        # Breadth first, so the innermost comes last.
        around = [node for node in ast.walk(module) if isinstance(node, ast.stmt) and line in _span(node)]
        self._runs_at_import = not any(isinstance(node, _Function) for node in around)
        if len(around) > 1 and isinstance(around[-1], ast.Expr) and isinstance(around[-1].value, ast.Constant):
            around.pop()  # a docstring
        if around:
            statement = around[-1]
            self._lines = _span(statement)
            if isinstance(statement, _Function):
                self._lines = range(statement.body[0].lineno, self._lines.stop)
            elif later := _first_inner_statement(statement, line):
                self._lines = later


def _span(node: ast.stmt) -> range:
    first = min([node.lineno, *(decorator.lineno for decorator in getattr(node, "decorator_list", ()))])
    return range(first, (node.end_lineno or node.lineno) + 1)


def _first_inner_statement(block: ast.stmt, line: int) -> range | None:
    """For a line such as `else:` or a comment, the statement that it introduces. None for the block's own header."""
    inner = sorted((node for node in ast.walk(block) if isinstance(node, ast.stmt)), key=lambda node: node.lineno)[1:]
    if not inner or line < inner[0].lineno:
        return None
    return next((_span(node) for node in inner if node.lineno > line), None)
