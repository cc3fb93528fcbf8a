"""What the user asked of a run, checked before anything starts."""

import os
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from aunx import files
from aunx.config.lanes import lane_of
from aunx.errors import AunxError
from aunx.lanes.cli_run.rules import objection
from aunx.lanes.contract import Lane
from aunx.lanes.registry import lane_named, lane_names
from aunx.pick import SETTINGS, Setting
from aunx.project import Project

# Gives the lists that a lane must be on to stand in for the one named, each under the reason to skip one that is not.
StandIns = Callable[[], dict[str, list[str]]]


class Order(Struct, kw_only=True):
    prompt: str
    timeout: float = 900
    asked: dict[str, Setting] = {}
    audit: bool = False
    safe_mode: bool = False
    expect_file: Path | None = None
    expect_json: bool = False
    verify: list[str] = []
    verify_timeout: float = 600
    may_walk: bool = True
    quiet: bool = False


def lane_for(project: Project, name: str | None) -> Lane:
    if name and (lane := lane_named(project, name)):
        return lane
    problem = f"unknown lane {name}" if name else "name a lane"
    raise AunxError(f"{problem}; the lanes are {', '.join(lane_names(project))}")


def prompt_and_verify(prompt: str | None, brief: Path | None, verify: list[str]) -> tuple[str, list[str]]:
    if (prompt is None) == (brief is None):
        raise AunxError("give either a prompt or --brief FILE")
    if not all(command.strip() for command in verify):
        raise AunxError("--verify needs a command")
    if brief:
        from aunx.lanes.brief import verify_commands

        prompt = files.read_text(brief, 16 * files.MIB)
        verify = [*verify_commands(prompt, brief), *verify]
        if any("\0" in command for command in verify):
            raise AunxError(f"{brief}: a verify command holds a NUL")
    if not (prompt and prompt.strip()):
        raise AunxError(f"{brief or 'the prompt'} is empty")
    return prompt, verify


def asked_of(lane: Lane, flags: dict[str, str | None]) -> dict[str, Setting]:
    """The flags, and the variables unless they go with another pinned lane."""
    is_ours = lane_of(os.environ.get("AUNX_LANE", "")) in ("", lane.name)
    asked = {}
    for name in SETTINGS:
        variable = f"AUNX_{name.upper()}"
        if (value := flags[name]) is not None:
            asked[name] = Setting(value, "flag")
        elif is_ours and (value := os.environ.get(variable)):
            asked[name] = Setting(value, variable)
        else:
            continue
        if why := objection(lane, name, value):
            raise AunxError(f"{variable if flags[name] is None else '--' + name} {why}")
    return asked
