"""What we take from the caller's environment, and what we pass on to children."""

import os
import sys
from pathlib import Path

# `git rev-parse --local-env-vars`. A child that inherits these from a hook writes to the user's repository.
_GIT_PATHS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")
_GIT_LOCAL = (
    *_GIT_PATHS,
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_CONFIG",
    "GIT_CONFIG_COUNT",
    "GIT_CONFIG_PARAMETERS",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_PREFIX",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
)
_claimed: dict[str, str] = {}


def git_variables() -> dict[str, str]:
    """The variables by which git told a hook its repository and index. Call it before changing directory.

    They are moved out of `os.environ`, because GitPython cannot unset them for a call on another repository.
    """
    for name in _GIT_LOCAL:
        if (value := os.environ.pop(name, None)) is not None:
            _claimed[name] = os.path.abspath(value) if name in _GIT_PATHS else value
    if "GIT_DIR" in _claimed:
        _claimed.setdefault("GIT_WORK_TREE", os.getcwd())
    return dict(_claimed)


def heads_being_merged() -> list[str]:
    """A clean merge runs its hook before MERGE_HEAD is written; git names the other side only in these variables."""
    return [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]


def child_environment() -> dict[str, str]:
    """The environment for a lane, check or test: the caller's, less what git and a hook runner put there."""
    env = {name: value for name, value in os.environ.items() if name not in _GIT_LOCAL}
    if in_hook_runner_venv():
        env.pop("VIRTUAL_ENV", None)
        folders = env.get("PATH", "").split(os.pathsep)
        env["PATH"] = os.pathsep.join(folder for folder in folders if not Path(folder).is_relative_to(sys.prefix))
    return env


def in_hook_runner_venv() -> bool:
    """Whether this interpreter is the private one that pre-commit or prek built for our hook."""
    prefix = Path(sys.prefix)
    return "PRE_COMMIT" in os.environ and (prefix.name.startswith("py_env-") or prefix.parent.name == "hooks")


def config_folder() -> Path:
    return _user_folder("XDG_CONFIG_HOME", ".config")


def state_folder() -> Path:
    return _user_folder("XDG_STATE_HOME", ".local/state")


def _user_folder(variable: str, default: str) -> Path:
    chosen = os.environ.get(variable, "")
    return (Path(chosen) if os.path.isabs(chosen) else Path.home() / default) / "aunx"
