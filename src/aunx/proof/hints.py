"""Why a test that passes in the checkout may not run in a snapshot of it."""

from pathlib import Path

from aunx.project import Project
from aunx.proof import interpreter

SHARED_DATABASE = ". Both sides use one database, so unless the tests drop their tables, each meets the other's"
NO_SERVICES = (
    ". The sandbox has no network, so no database server; "
    "test without one, or set `sandbox = false` in the personal config"
)


def for_failure(project: Project, python: str | Path | None, home: str, reason: str) -> str:
    """Words to add to `reason`, or none."""
    if "ModuleNotFoundError" in reason:
        path = interpreter.find(project, python, home).path
        return f". The tests ran in {path}; if that is not the project's, set `python` in the config"
    if "settings are not configured" in reason or "Apps aren't loaded yet" in reason:
        return ". Django's tests need pytest-django, with DJANGO_SETTINGS_MODULE in pytest's settings"
    if "AssertionError" not in reason and any((project.repo.root / each / ".env").exists() for each in (home, "")):
        return ". Tests run in a copy that has no untracked .env; if they need its variables, export them"
    return ""
