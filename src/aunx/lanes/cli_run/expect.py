"""The output contracts: `--expect-file` and `--expect-json`."""

import re
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from aunx.lanes.cli_run.order import Order
from aunx.lanes.contract import Reply


def contract(order: Order) -> Callable[[Reply], Reply]:
    """Call it before the lane starts: a file that was already there must change."""
    before = _state(order.expect_file) if order.expect_file else None

    def check(reply: Reply) -> Reply:
        why = _file_problem(order.expect_file, before) if order.expect_file else None
        if not why and order.expect_json and not _is_json(reply.text):
            why = "--expect-json: the answer is not JSON"
        return replace(reply, outcome="empty", reason="contract_unmet", detail=why) if why else reply

    return check


def _file_problem(path: Path, before: tuple[bytes, int] | None) -> str | None:
    after = _state(path)
    if after is None:
        return f"--expect-file: {path} is missing, empty or not a regular file"
    if before and after[0] == before[0] and after[1] <= before[1]:
        return f"--expect-file: {path} was there before and has not changed"
    return None


def _state(path: Path) -> tuple[bytes, int] | None:
    from hashlib import file_digest

    try:
        if not (path.is_file() and (status := path.stat()).st_size):
            return None
        with path.open("rb") as file:
            return file_digest(file, "sha256").digest(), status.st_mtime_ns
    except OSError:
        return None


def _is_json(text: str) -> bool:
    fenced = re.fullmatch(r"```(?:json|JSON)?(.*)```", text.strip(), re.DOTALL)
    try:
        msgspec.json.decode(fenced[1] if fenced else text, type=msgspec.Raw)
    except (ValueError, RecursionError):
        return False
    return True
