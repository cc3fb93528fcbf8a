"""First acceptance checks, from the tools that the project already uses. Nothing is run to find them."""

import json
import os
import shutil
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from aunx import files, formats
from aunx.change import as_text
from aunx.errors import AunxError
from aunx.formats import at
from aunx.proof import pytest_config
from aunx.review import ruff

Check = dict[str, Any]
_TIMEOUT_MS = 900_000
_NOT_SOURCE = {"node_modules", "site-packages", "__pycache__", "build", "dist", "target", "venv"}
_MANAGERS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv"}
_OTHER_SUITES = {"Cargo.toml": ["cargo", "test"], "go.mod": ["go", "test", "./..."]}
_PYTEST_NOT_FOUND = "python3 -m pytest"
_PARSE_ALL = (
    "import ast, glob; [ast.parse(open(f, 'rb').read(), f)"
    " for f in glob.glob('**/*.py', recursive=True) if 'site-packages' not in f and 'node_modules' not in f]"
)
# `git grep` exits 1 when it has looked and found nothing.
_NO_CONFLICTS = "git --no-pager grep --no-index --exclude-standard -InE '^(<{7}|>{7}) '; test $? = 1"


def starter_checks(root: Path) -> list[Check]:
    texts = {name: as_text(files.read_bytes(root / name)) for name in pytest_config.FILES if (root / name).is_file()}
    patterns = pytest_config.look_up(texts, "python_files") or pytest_config.DEFAULT_PYTHON_FILES
    has_python, has_tests = _python_files(root, [pattern.rpartition("/")[2] for pattern in patterns])
    is_set_up = (root / "conftest.py").is_file() or any(map(pytest_config.settings, texts, texts.values()))
    by_django = (root / "manage.py").is_file() and not (has_tests and is_set_up)
    checks = [*_python_checks(root, has_tests, by_django), *_other_suites(root)]
    if not checks and has_python:
        checks = [_check("syntax", "every Python file parses", ["python3", "-c", _PARSE_ALL])]
    return checks or [_check("no-conflict-markers", "no file holds a merge conflict", _NO_CONFLICTS)]


def as_file(checks: list[Check]) -> str:
    return json.dumps({"version": 1, "checks": checks}, indent=2) + "\n"


def summary(checks: list[Check]) -> str:
    line = f"Starter checks: {', '.join(check['id'] for check in checks)}."
    if any(check["command"] == _PYTEST_NOT_FOUND for check in checks):
        return f"{line} No pytest is in .venv or on PATH: activate the project's environment before `aunx gate`."
    if not any("test" in check["id"] for check in checks):
        return f"{line} No tests were found, so add checks of your own."
    line += " They are a guess, not yet run, and yours to edit."
    extra = [check["id"] for check in checks if not check.get("suite")]
    return line + f" A plain `pytest` now runs {', '.join(extra)} too." * (0 < len(extra) < len(checks))


def _check(id: str, description: str, command: str | list[str]) -> Check:
    return {"id": id, "description": description, "command": command, "timeoutMs": _TIMEOUT_MS}


def _python_checks(root: Path, has_tests: bool, by_django: bool) -> Iterator[Check]:
    path = root / "pyproject.toml"
    config = formats.read_toml(path) if path.is_file() else {}
    if by_django:
        yield _check("tests", "the test suite passes", f"{_reach(root, 'django-admin') or ''}python3 manage.py test")
    elif has_tests:
        yield _check("tests", "the test suite passes", _pytest(root)) | {"suite": True}
    uses_ruff = at(config, "tool.ruff", dict) or any((root / name).is_file() for name in ruff.OWN_FILES)
    if uses_ruff and (reach := _reach(root, "ruff")) is not None:
        yield _check("lint", "ruff finds nothing", f"{reach}ruff check --no-fix .")
    # Without these keys, only the project knows what it gives mypy.
    if {"files", "packages"} & set(at(config, "tool.mypy", dict) or ()) and (reach := _reach(root, "mypy")) is not None:
        yield _check("types", "mypy finds nothing", f"{reach}mypy")


def _pytest(root: Path) -> str:
    """`python -m` also finds a project that is not installed, so it is used where that Python has pytest."""
    if reach := _reach(root, "pytest"):
        return f"{reach}python -m pytest -q"
    if (script := shutil.which("pytest")) is None:
        return _PYTEST_NOT_FOUND
    beside = (name for name in ("python", "python3") if shutil.which(name) == str(Path(script).with_name(name)))
    return next((f"{name} -m pytest -q" for name in beside), "pytest -q")


def _reach(root: Path, program: str) -> str | None:
    """What goes before a command so that it finds the project's own `program`, here and in CI."""
    for venv in (".venv", "venv"):
        if (root / venv / "bin" / program).exists() or any((root / venv).glob(f"lib/*/site-packages/{program}")):
            return f'PATH="$PWD/{venv}/bin:$PATH" '
    if shutil.which(program):
        return ""
    return next(
        (f"{tool} run " for lock, tool in _MANAGERS.items() if (root / lock).exists() and shutil.which(tool)), None
    )


def _other_suites(root: Path) -> Iterator[Check]:
    commands = [command for name, command in _OTHER_SUITES.items() if (root / name).is_file()]
    for command in commands + [["npm", "test"]] * _has_npm_tests(root / "package.json"):
        if shutil.which(command[0]):
            yield _check(f"{command[0]}-test", f"{command[0]}'s tests pass", command)


def _has_npm_tests(path: Path) -> bool:
    try:
        script = at(formats.read_json(path), "scripts.test", str)
    except AunxError:
        return False
    return bool(script and "no test specified" not in script)


def _python_files(root: Path, patterns: list[str]) -> tuple[bool, bool]:
    """Whether there is any, and whether one is a test file."""
    found = False
    for _, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _NOT_SOURCE]
        for name in (name for name in names if name.endswith(".py")):
            if any(fnmatch(name, pattern) for pattern in patterns):
                return True, True
            found = True
    return found, False
