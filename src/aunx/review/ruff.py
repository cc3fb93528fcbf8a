"""Our own copy of ruff, and where a project keeps its settings."""

import os
from pathlib import Path

from aunx import files, process

OWN_FILES = (".ruff.toml", "ruff.toml")  # these outrank `[tool.ruff]` in pyproject.toml


def run(folder: Path, *words: str, stdin: str = "") -> process.Finished:
    from ruff import find_ruff_bin  # type: ignore[import-untyped]

    # With none of the caller's variables, which could switch a rule off.
    argv = [os.fspath(find_ruff_bin()), *words, "--no-cache"]
    return process.run(argv, cwd=folder, env={}, stdin=stdin.encode(), timeout=120, limit=256 * files.MIB)
