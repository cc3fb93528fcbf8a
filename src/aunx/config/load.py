"""Finding and reading the two configuration files."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from aunx import files, formats
from aunx.config.sections import Personal, Policy
from aunx.environment import config_folder
from aunx.errors import AunxError

POLICY_FILES = ("aunx.toml", "pyproject.toml")

Reader = Callable[[str], bytes | None]  # of one folder's files, by name


def policy_table(read: Reader, where: str = "") -> tuple[str, dict[str, Any]] | None:
    """The name and the raw table of the policy in one folder, whose files `read` gives, on disk or in a commit."""
    found = []
    for name in POLICY_FILES:
        if (data := read(name)) is None:
            continue
        text = files.decode(data, where + name)
        if name == "pyproject.toml" and "aunx" not in text:
            continue
        table: Any = formats.parse_toml(text, where + name)
        if name == "pyproject.toml":
            table = table.get("tool")
            table = table.get("aunx") if isinstance(table, dict) else None
        if table is not None:
            found.append((name, formats.convert(table, dict[str, Any], where + name)))
    if len(found) > 1:
        raise AunxError(f"{where}aunx.toml and [tool.aunx] in pyproject.toml both hold a policy; keep one")
    return found[0] if found else None


def as_policy(table: dict[str, Any], source: Path | str) -> Policy:
    try:
        return formats.convert(table, Policy, source)
    except AunxError as error:
        if "unknown field" in str(error) and ("`lanes[" in str(error) or "`sandbox`" in str(error)):
            raise AunxError(f"{error}; only {personal_path()} may define a lane or set the sandbox") from error
        raise


def folder_reader(folder: Path) -> Reader:
    return lambda name: files.read_bytes(folder / name) if os.path.lexists(folder / name) else None


def personal_path() -> Path:
    return Path(os.environ.get("AUNX_CONFIG") or config_folder() / "config.toml").absolute()


def load_personal() -> Personal:
    path = personal_path()
    if not os.environ.get("AUNX_CONFIG") and not path.exists():
        return Personal()
    return formats.convert(formats.read_toml(path), Personal, path)
