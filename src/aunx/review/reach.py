"""Whether a test ran the line that a finding cites."""

import ast

from aunx.proof.results import TestResult
from aunx.proof.source import parse
from aunx.syntax import Function, shape


class CitedCode:
    """A cited line as the tracer can see it: a comment or a `def` line never runs in a test, but its function does."""

    def __init__(self, path: str, source: bytes, line: int) -> None:
        self._path = path
        self._function: Function | None = None  # the innermost around the line
        self._is_header = False
        self._lines, self._runs_at_import = range(line, line + 1), False
        if module := parse(source):  # else the line itself must run
            rows = source.splitlines()[:line]
            self._locate(module, max((at for at, row in enumerate(rows, 1) if row.strip()), default=line))

    def was_run(self, test: TestResult) -> bool:
        ran = test.lines.get(self._path, set())
        if self._runs_at_import:
            ran = ran | test.import_lines.get(self._path, set())
        return any(line in ran for line in self._lines)

    def is_what_was_repaired(self, test: TestResult, repaired: bytes | None) -> bool:
        """Whether the repair edits the cited function, and the test ran it: past the line, as when the bug is that
        a guard is skipped, or before its own body, as a decorator or under a fixture.

        Much runs that has no part in a failure. That a change to this very function ends it ties the two.
        """
        if not (self._function and repaired):
            return False
        span = _span(self._function)
        lines = range(span.start, self._function.body[0].lineno) if self._is_header else self._lines
        was_set_up = not test.import_lines.get(self._path, set()).isdisjoint(lines)
        was_called = not test.lines.get(self._path, set()).isdisjoint(span)
        return (was_set_up or was_called) and _is_edited(self._function, repaired)

    def _locate(self, module: ast.Module, line: int) -> None:
        # Breadth first, so the innermost comes last.
        around = [node for node in ast.walk(module) if isinstance(node, ast.stmt) and line in _span(node)]
        self._function = next((node for node in reversed(around) if isinstance(node, Function)), None)
        self._runs_at_import = self._function is None
        if len(around) > 1 and isinstance(around[-1], ast.Expr) and isinstance(around[-1].value, ast.Constant):
            around.pop()  # a docstring
        if around:
            statement = around[-1]
            self._lines = _span(statement)
            if isinstance(statement, Function):
                self._lines = range(statement.body[0].lineno, self._lines.stop)
                self._is_header = line < self._lines.start
            elif later := _first_inner_statement(statement, line):
                self._lines = range(line, later.stop)  # an `except` or a `case` runs even if it does not match


def _is_edited(function: Function, repaired: bytes) -> bool:
    if not (module := parse(repaired)):
        return False
    namesakes = (node for node in ast.walk(module) if isinstance(node, Function) and node.name == function.name)
    return shape(function) not in map(shape, namesakes)


def _span(node: ast.stmt) -> range:
    first = min([node.lineno, *(decorator.lineno for decorator in getattr(node, "decorator_list", ()))])
    return range(first, (node.end_lineno or node.lineno) + 1)


def _first_inner_statement(block: ast.stmt, line: int) -> range | None:
    """For a line such as `else:` or a comment, the statement that it introduces. None for the block's own header."""
    inner = sorted((node for node in ast.walk(block) if isinstance(node, ast.stmt)), key=lambda node: node.lineno)[1:]
    if not inner or line < inner[0].lineno:
        return None
    return next((_span(node) for node in inner if node.lineno > line), None)
