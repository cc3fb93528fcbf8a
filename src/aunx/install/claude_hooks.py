"""Our hooks in Claude Code's settings. They name this machine's Python, so they go in the file that is not shared."""

import json
import re
import shlex
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from aunx import formats
from aunx.install.plan import Plan

SETTINGS = ".claude/settings.local.json"


class _Hook(NamedTuple):
    module: str
    timeout: int  # seconds
    events: dict[str, str | None]  # each with its matcher


HOOKS = {
    "metrics": _Hook(
        "aunx route-metrics",
        10,
        {
            "UserPromptSubmit": None,
            "PreToolUse": "Agent|Task",
            "SubagentStart": None,
            "SubagentStop": None,
            "Stop": None,
        },
    ),
    "stop": _Hook("aunx_hooks.stop", 600, {"Stop": None}),
}
_COMMAND = re.compile(
    rf"(?:'[^']*'|\"'\"|[^\s'\"])+ (-P -m ({'|'.join(re.escape(h.module) for h in HOOKS.values())})\b.*)"
)


def set_hooks(plan: Plan, path: Path, wanted: Collection[str] | None) -> bool:
    """Leave exactly the `wanted` hooks, or with None those that are there. Returns whether any setting is left.

    One that is there keeps the user's edits, and only its Python is brought up to date.
    """
    text = plan.text(path) or ""
    if not wanted and "aunx" not in text:
        return text.strip() not in ("", "{}")
    settings = formats.convert(formats.parse_json(text.strip() or "{}", path), dict[str, Any], path)
    events = formats.convert(settings.get("hooks", {}), dict[str, list[dict[str, Any]]], f"{path}: hooks")
    before = json.dumps(events)
    modules = {hook.module for name, hook in HOOKS.items() if wanted is None or name in wanted}
    present = set()
    for event, group, handler, command in list(_ours(events, path)):
        if command[2] in modules:
            handler["command"] = f"{shlex.quote(sys.executable)} {command[1]}"
            present.add((event, command[2]))
        else:
            _remove(events, event, group, handler)
    for hook in (HOOKS[name] for name in wanted or ()):
        for event, matcher in hook.events.items():
            if (event, hook.module) not in present:
                events.setdefault(event, []).append(_group(hook, matcher))
    if json.dumps(events) != before:
        settings["hooks"] = events
        if not events:
            del settings["hooks"]
        indent = found[1] if (found := re.search(r"\n([ \t]+)", text)) else "  "
        plan.write(path, json.dumps(settings, indent=indent, ensure_ascii=text.isascii()) + "\n")
    return bool(settings)


def _group(hook: _Hook, matcher: str | None) -> dict[str, Any]:
    command = f"{shlex.quote(sys.executable)} -P -m {hook.module}"
    handlers = {"hooks": [{"type": "command", "command": command, "timeout": hook.timeout}]}
    return {"matcher": matcher, **handlers} if matcher else handlers


def _ours(events: dict[str, list[dict[str, Any]]], path: Path) -> Iterator[tuple[str, Any, Any, re.Match[str]]]:
    for event, groups in events.items():
        for group in groups:
            formats.convert(group.get("hooks", []), list[dict[str, Any]], f"{path}: hooks.{event}")
            for handler in group.get("hooks", []):
                if command := _COMMAND.fullmatch(str(handler.get("command"))):
                    yield event, group, handler, command


def _remove(events: dict[str, list[Any]], event: str, group: Any, handler: Any) -> None:
    group["hooks"] = [other for other in group["hooks"] if other is not handler]
    events[event] = [other for other in events[event] if other is not group or other["hooks"]]
    if not events[event]:
        del events[event]
