"""The rules folder's JSON files, and the settings that a run takes from them and from the configuration."""

import os
from pathlib import Path
from typing import Any

from aunx import formats
from aunx.config.lanes import Choice, table_for
from aunx.errors import AunxError
from aunx.lanes.contract import Lane
from aunx.lanes.registry import BUILT_IN, lane_named
from aunx.lanes.runner import SETTING_RULE, is_setting
from aunx.pick import SETTINGS, Setting
from aunx.project import Project


def rules_folder(project: Project, flag: Path | None) -> Path:
    if flag and not flag.is_dir():
        raise AunxError(f"--dir {flag}: no such folder")
    here = Path("ai-orchestrator")
    return flag or (here if here.is_dir() else project.root / here)


def objection(lane: Lane, name: str, value: object) -> str | None:
    """Why the lane cannot be given this provider, model or effort."""
    if not (isinstance(value, str) and is_setting(value)):
        return f"must be {SETTING_RULE}"
    if (name == "effort" and not lane.takes_effort) or (name == "provider" and not lane.takes_provider):
        return f"does not apply to {lane.name}"
    if name == "effort" and value != "auto" and value.lower().startswith("auto"):
        return "must be exactly `auto`, or a level"
    return None


class LanesFile:
    """`<rules>/bin/lanes.json`. It governs the built-in lanes: a shared file cannot know a person's own."""

    def __init__(self, project: Project, rules: Path) -> None:
        self.project = project
        self.rules = rules
        self.path = rules / "bin/lanes.json"
        self.enabled: list[str] | None = None
        self._defaults: dict[str, dict[str, Any]] = {}
        if os.path.lexists(self.path):
            self._load(formats.read_object(self.path))

    def allows(self, name: str) -> bool:
        return self.enabled is None or name in self.enabled or name not in BUILT_IN

    def settings(self, lane: Lane, asked: dict[str, Setting]) -> dict[str, Setting]:
        """Per field: what was asked for, the personal file, the project's policy, then this file."""
        tables = [
            ("personal", lane.settings),
            ("project", table_for(lane.name, self.project.policy.lanes)),
            ("lanes.json", Choice(**self._defaults.get(lane.name, {}))),
        ]
        found = {
            name: Setting(value, source)
            for source, table in reversed(tables)
            for name in SETTINGS
            if (value := getattr(table, name, None)) is not None and (name != "effort" or lane.takes_effort)
        }
        return found | asked

    def _load(self, data: dict[str, Any]) -> None:
        self.enabled = formats.convert(data.get("enabled"), list[str], f"{self.path}: enabled")
        self._defaults = formats.convert(data.get("defaults", {}), dict[str, dict[str, Any]], f"{self.path}: defaults")
        for name in self.enabled:
            if name not in BUILT_IN:
                self._lane(name)
        for name, defaults in self._defaults.items():
            lane = self._lane(name)
            for key, value in defaults.items():
                if why := objection(lane, key, value) if key in SETTINGS else "is not provider, model or effort":
                    raise AunxError(f"{self.path}: defaults.{name}.{key} {why}")

    def _lane(self, name: str) -> Lane:
        if lane := lane_named(self.project, name):
            return lane
        raise AunxError(f"{self.path}: unknown lane {name}")
