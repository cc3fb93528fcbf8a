"""A project's pytest settings, read without starting pytest."""

import posixpath
import shlex
from collections.abc import Mapping
from typing import Any

from aunx import formats
from aunx.errors import AunxError

# In pytest's order of precedence, each with the table or section that is pytest's.
FILES = {
    **dict.fromkeys(("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"), "pytest"),
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}
DEFAULT_PYTHON_FILES = ("test_*.py", "*_test.py")


def settings(path: str, text: str) -> dict[str, Any]:
    """Pytest's part of a file. Empty if it has none, or none that can be read."""
    if (section := FILES.get(posixpath.basename(path))) is None:
        return {}
    if not path.endswith(".toml"):
        return _ini_section(text, section)
    try:
        table = formats.at(formats.parse_toml(text, path), section, dict) or {}
    except AunxError:
        return {}
    return formats.at(table, "ini_options", dict) or table


def look_up(texts: Mapping[str, str], name: str) -> list[str]:
    """The words of a setting, from the first of one folder's files that has it."""
    values = (settings(file, text).get(name) for file, text in texts.items() if name in text)
    return words(next(filter(None, values), None))


def words(value: object) -> list[str]:
    """A setting that TOML gives as an array, and INI as a line of words."""
    if isinstance(value, list):
        return [str(word) for word in value]
    try:
        return shlex.split(str(value or ""))
    except ValueError:
        return str(value).split()


def _ini_section(text: str, section: str) -> dict[str, Any]:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
        return dict(parser[section])
    except (configparser.Error, KeyError):
        return {}
