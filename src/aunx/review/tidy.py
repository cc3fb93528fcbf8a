"""A test in the project's style. The hook commits it after the project's own formatters have had their turn."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from aunx import formats, hook_runner
from aunx.errors import AunxError
from aunx.formats import at
from aunx.review import ruff


class _Complaint(msgspec.Struct):
    code: str | None


def tidy(root: Path, path: str, source: str) -> str:
    """`source` as ruff or black would leave it at `path`; as it is if the project uses neither, or ruff fails."""
    with suppress(AunxError, msgspec.DecodeError):
        folders = [root / folder for folder in Path(path).parents]
        settings = [_toml(folder / "pyproject.toml") for folder in folders]
        has_file = any((folder / name).is_file() for folder in folders for name in ruff.OWN_FILES)
        if (
            has_file
            or any(at(table, "tool.ruff", dict) is not None for table in settings)
            or hook_runner.config_naming(root, "ruff")
        ):
            return _as_ruff_would(root, path, source)
        black = next((found for table in settings if (found := at(table, "tool.black", dict)) is not None), None)
        if black is not None or hook_runner.config_naming(root, "black"):
            return _as_black_would(root, path, source, black or {})
    return source


def _as_ruff_would(root: Path, path: str, source: str) -> str:
    source = _ruff(root, path, source, "check", "--force-exclude", "--fix-only", "--exit-zero")
    source = _ruff(root, path, source, "format", "--force-exclude")
    asking = ("check", "--force-exclude", "--no-fix", "--no-fix-only", "--exit-zero", "--output-format=json")
    left = msgspec.json.decode(_ruff(root, path, source, *asking), type=list[_Complaint])
    # What no tool can mend, such as a rule that asks for docstrings. The scan's rules stay on.
    codes = sorted({each.code for each in left if each.code and re.fullmatch(r"(?!F\d|PLE|E9)[A-Z]+\d+", each.code)})
    return _ruff(root, path, f"# ruff: noqa: {', '.join(codes)}\n{source}", "format") if codes else source


def _as_black_would(root: Path, path: str, source: str, settings: dict[str, Any]) -> str:
    settings = {key.replace("_", "-"): value for key, value in settings.items()}
    quotes = "preserve" if settings.get("skip-string-normalization") else "double"
    options = (f"--line-length={settings.get('line-length', 88)}", f"--config=format.quote-style='{quotes}'")
    source = _ruff(root, path, source, "check", "--isolated", "--select=F401", "--fix-only", "--exit-zero")
    return _ruff(root, path, source, "format", "--isolated", *options)


def _ruff(root: Path, path: str, source: str, *words: str) -> str:
    finished = ruff.run(root, *words, f"--stdin-filename={path}", "-", stdin=source)
    if not finished.ok or finished.overflowed:
        raise AunxError(f"ruff: {finished.ending}")
    return finished.stdout.decode()


def _toml(path: Path) -> dict[str, Any]:
    return formats.read_toml(path) if path.is_file() else {}
