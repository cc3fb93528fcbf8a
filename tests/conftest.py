"""Every test gets a temporary HOME, a clean environment and a PATH with no agent CLI on it."""

import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Checkout

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# A shell starts a background job with SIGINT ignored, and what we start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

SYSTEM_TOOLS = """
awk basename bash bwrap cat chmod cp cut dirname echo env false find git grep head ip kill ln ls make mkdir mktemp mv
printf readlink realpath rm sed seq setsid sh sleep sort tail tee test touch tr true uname unshare wc xargs yes
"""
VENV_TOOLS = "aunx aunx-gate aunx-prove aunx-review pre-commit prek pytest ruff uv"


@pytest.fixture(scope="session")
def tools(tmp_path_factory):
    """A folder with the only programs that tests may find by name."""
    folder = tmp_path_factory.mktemp("tools")
    for name in SYSTEM_TOOLS.split():
        if found := shutil.which(name):
            (folder / name).symlink_to(found)
    for name in VENV_TOOLS.split():
        (folder / name).symlink_to(Path(sys.executable).with_name(name))
    for name in ("python", "python3"):  # a link would lose the venv
        (folder / name).write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
        (folder / name).chmod(0o755)
    return folder


@pytest.fixture(autouse=True)
def home(tools, tmp_path_factory, monkeypatch):
    """The temporary HOME. Programs put in `home / "bin"` are first on PATH."""
    base = tmp_path_factory.mktemp("user")
    home = base / "home"
    (home / "bin").mkdir(parents=True)
    (base / "tmp").mkdir()
    (home / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
        "[maintenance]\nauto = false\n"
    )
    for name in [name for name in os.environ if name != "PYTEST_CURRENT_TEST"]:
        monkeypatch.delenv(name)
    clean = {"HOME": home, "TMPDIR": base / "tmp", "PATH": f"{home / 'bin'}:{tools}", "LANG": "C.UTF-8"}
    for name, value in (clean | {"GIT_CONFIG_NOSYSTEM": 1}).items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.chdir(base)
    return home


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A new, empty git repository, which is also the current folder."""
    checkout = Checkout.create(tmp_path / "project")
    monkeypatch.chdir(checkout.root)
    return checkout
