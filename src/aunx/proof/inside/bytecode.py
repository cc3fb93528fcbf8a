"""A fresh snapshot has no bytecode, and compiling it can cost more than the tests. These spare most of that."""

from __future__ import annotations

import _imp
import ast
import contextlib
import marshal
import os
import struct
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER, cache_from_source
from io import open_code
from types import CodeType
from typing import Any

from .redirect import is_under, settings


def borrow_from(checkout: str) -> None:
    """Use the checkout's bytecode for each module whose source is the same there."""
    compile_source = SourceFileLoader.source_to_code

    def source_to_code(self: Any, data: Any, path: Any, *rest: Any, **options: Any) -> CodeType:
        if isinstance(path, str) and is_under(path, settings["root"]) and not options:
            with contextlib.suppress(AttributeError, EOFError, OSError, TypeError, ValueError):
                if code := _cached(checkout + path[len(settings["root"]) :], data):
                    _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
                    return code
        return compile_source(self, data, path, *rest, **options)

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign]


def _cached(path: str, source: bytes) -> CodeType | None:
    with open_code(cache_from_source(path)) as cache, open_code(path) as file:
        status = os.fstat(file.fileno())
        header = MAGIC_NUMBER + struct.pack("<III", 0, int(status.st_mtime) % 2**32, status.st_size)
        # The header alone misses an edit that kept the size, within one second.
        is_later = os.fstat(cache.fileno()).st_mtime_ns > status.st_ctime_ns
        is_valid = is_later and cache.read(len(header)) == header and file.read() == source
        return marshal.loads(cache.read()) if is_valid else None


def rewrite_only(wanted: dict[str, set[str]]) -> None:
    """Leave the asserts of a module's other tests plain. `wanted` has the names asked for in each file."""
    from _pytest.assertion import rewrite

    rewrite_all = getattr(rewrite, "rewrite_asserts", None)

    def rewrite_asserts(module: ast.Module, source: bytes, path: str | None = None, *rest: Any, **options: Any) -> None:
        names = wanted.get(path or "", {""})
        others = [] if "" in names else _other_tests(module, names)
        bodies = [function.body for function in others]
        for function in others:
            function.body = []
        if rewrite_all:
            rewrite_all(module, source, path, *rest, **options)
        for function in others:
            function.body = bodies.pop(0)

    rewrite.rewrite_asserts = rewrite_asserts  # type: ignore[assignment]


def _other_tests(parent: ast.Module | ast.ClassDef, names: set[str]) -> list[ast.FunctionDef]:
    found = []
    for node in parent.body:
        if isinstance(node, ast.ClassDef) and node.name not in names:
            found += _other_tests(node, names)
        elif isinstance(node, ast.FunctionDef) and node.name.startswith("test") and node.name not in names:
            found.append(node)
    return found
