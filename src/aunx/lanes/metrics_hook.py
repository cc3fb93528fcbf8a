"""The Claude Code hook that records turns and subagents. It keeps names and counts, never what anyone wrote."""

import contextlib
import re
import time
from pathlib import Path
from typing import Any

from aunx.errors import AunxError
from aunx.files import remove_older
from aunx.formats import at
from aunx.lanes import log
from aunx.lanes.output import parsed
from aunx.process.streams import read_within

INLINE = ("inline", "main", "main inline")
_AGENTS = """
builder bulk-worker code-reviewer deep-planner done-verifier finding-verifier live-researcher reader
general-purpose explore plan cli-run claude claude-code codex gemini qwen pi opencode grok agy hermes ollama
"""
_INPUT_LIMIT = 8 << 20
_USAGE = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def read_event(descriptor: int) -> bytes:
    """At most 8 MiB, within a second: a hook must never hold up the session."""
    return read_within(descriptor, 1, _INPUT_LIMIT)


def record(stdin: bytes) -> None:
    event = parsed(stdin)
    if fields := _fields(event):
        log.note(session_id=_name(event, "session_id", 128) or "unknown", **fields)


def _fields(event: Any) -> dict[str, Any] | None:
    match at(event, "hook_event_name", str):
        case "UserPromptSubmit":
            return {"event": "turn"}
        case "PreToolUse" if event.get("tool_name") in ("Agent", "Task"):
            agent = _name(event, "tool_input.subagent_type") or "general-purpose"
            background = at(event, "tool_input.run_in_background", bool) is True
            return {"event": "dispatch", "subagent_type": agent, "background": background}
        case "SubagentStart":
            agent = _name(event, "agent_type") or "unknown"
            _mark_start(event, agent)
            return {"event": "start", "agent_type": agent}
        case "SubagentStop":
            return {"event": "end", **_usage(event), **_since_start(event)}
        case "Stop":
            return {"event": "route", "lane": _claimed(at(event, "last_assistant_message", str) or "")}
    return None


def _name(event: object, path: str, length: int = 64) -> str:
    return _reduced(at(event, path, str) or "")[:length]


def _reduced(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.+-]", "", text)


def _claimed(message: str) -> list[str]:
    markers = re.findall(r"<!--\s{0,8}route:([^|<>]{0,300})(?:\||-->)", message)
    if not markers:
        return ["missing"]
    names = [re.sub(r"^cli-run[ :/-]+", "", " ".join(part.lower().split())) for part in markers[-1].split("+")]
    known = {*INLINE, *_AGENTS.split()}
    if not known.issuperset(names):
        from aunx.config.load import load_personal

        with contextlib.suppress(AunxError):
            known.update(map(str.lower, load_personal().lanes))
    return [name if name in known else "invalid" for name in names]


def _usage(event: dict[str, Any]) -> dict[str, Any]:
    usage = {name: count for name in _USAGE if (count := at(event, f"usage.{name}", int)) is not None}
    models = [_reduced(name)[:64] for name in (at(event, "modelsUsed", list) or [])[:16] if isinstance(name, str)]
    found = {"agent_type": _name(event, "agent_type"), "totalTokens": at(event, "totalTokens", int)}
    return {name: value for name, value in (found | {"usage": usage, "modelsUsed": models}).items() if value}


def _start_file(event: object) -> Path | None:
    agent = at(event, "agent_id", str)
    return log.path_of("route-metrics.state") / f"{agent.encode()[:100].hex()}.start" if agent else None


def _mark_start(event: object, agent: str) -> None:
    with contextlib.suppress(OSError):
        if path := _start_file(event):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(agent)
            remove_older(path.parent, 86_400)  # their subagents never stopped


def _since_start(event: object) -> dict[str, Any]:
    with contextlib.suppress(OSError, ValueError):
        if path := _start_file(event):
            found = {"agent_type": path.read_text(), "duration_s": round(max(0, time.time() - path.stat().st_mtime), 3)}
            path.unlink()
            return found
    return {}
