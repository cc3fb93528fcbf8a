"""The local logs, shared with the Node tool. They hold counts and fixed codes, never a prompt or a vendor's text."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from aunx.process.streams import appending

if TYPE_CHECKING:
    from aunx.lanes.contract import Reply, Request
    from aunx.pick import Pick

CALLS = "cli-run.log.jsonl"
EVENTS = "route-metrics.jsonl"
ROTATE_ABOVE = 5 << 20

EXIT_CODES = {
    "ok": 0,
    "empty": 10,
    "no_output": 11,
    "timeout": 12,
    "unavailable": 13,
    "auth": 14,
    "quota": 15,
    "rejected": 16,
    "refused": 17,
    "cut_short": 18,
    "verify": 24,
}


def path_of(name: str) -> Path:
    return Path.home() / ".ai-orchestrator" / name


def note(event: str, **fields: object) -> None:
    """Record an event for `aunx route-metrics`."""
    append(EVENTS, {"event": event, "session_id": "unknown", **fields})


def append(name: str, record: dict[str, Any]) -> None:
    now = time.time()
    stamp = f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(now))}.{int(now % 1 * 1000):03}Z"
    with contextlib.suppress(UnicodeError):
        append_bytes(name, msgspec.json.encode({"ts": stamp, "v": 1, **record}) + b"\n")


def append_bytes(name: str, data: bytes) -> None:
    """One write, so that runs side by side do not mix their lines. A log that cannot be written fails no run."""
    with contextlib.suppress(OSError, RuntimeError):
        path = path_of(name)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with appending(path, data) as descriptor:
            if os.fstat(descriptor).st_size > ROTATE_ABOVE:
                _rotate(path, descriptor)


def _rotate(path: Path, descriptor: int) -> None:
    # Another run may have rotated it already; doing so twice would drop the whole of the old log.
    if os.path.samestat(os.fstat(descriptor), path.stat()):
        path.replace(f"{path}.1")


def lines(name: str) -> Iterator[bytes]:
    """The rotated log's lines, then the current one's."""
    for path in (path_of(f"{name}.1"), path_of(name)):
        if path.is_file():
            with path.open("rb") as file:
                yield from file


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def call_record(pick: "Pick", request: "Request", reply: "Reply") -> dict[str, Any]:
    record: dict[str, Any] = {
        "lane": pick.lane,
        "role": request.role,
        "prompt_sha256_12": _sha256(request.prompt)[:12],
        "prompt_chars": utf16_length(request.prompt),
    }
    for name in ("model", "effort", "provider"):
        value = getattr(pick, name)
        record |= {f"{name}_requested": value, f"{name}_source": "route" if value else "lane_default"}
    record |= {
        "effort_resolved": pick.effort,
        "effort_basis": "explicit" if pick.effort else "none",
        "effort_scope": None,
        "effort_truncated": False,
        "verdict": _verdict(reply),
        "class": reply.outcome,
        "rc": EXIT_CODES[reply.outcome],
        "refused": reply.refusals,
        "reason": reply.reason,
        "model": reply.model,
        "input_tokens": reply.input_tokens,
        "output_tokens": reply.output_tokens,
        "cost_usd": reply.cost,
    }
    if reply.ended or reply.ok:
        record |= {"seconds": round(reply.seconds, 2), "deliverable_bytes": len(reply.text.encode(errors="replace"))}
    if reply.ended:
        record |= {"cli_rc": reply.ended.code, "signal": reply.ended.signal, "raw_bytes": reply.ended.raw_bytes}
    return record


def _sha256(text: str) -> str:
    # CPython's own module where there is one: hashlib loads OpenSSL, a twentieth of a short run.
    try:
        module = import_module("_sha2" if sys.version_info >= (3, 12) else "_sha256")
    except ImportError:
        module = import_module("hashlib")
    return str(module.sha256(text.encode(errors="replace")).hexdigest())


def _verdict(reply: "Reply") -> str:
    if reply.outcome in ("ok", "no_output", "timeout", "unavailable"):
        return reply.outcome
    if reply.reason in ("timeout", "killed"):
        return reply.reason
    if reply.reason in ("prompt_too_large", "unsupported"):
        return "rejected"
    return "exit_nonzero" if reply.ended and reply.ended.code else "no_deliverable"
