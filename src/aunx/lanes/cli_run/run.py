"""One run: an attempt, the quota walk if it is needed, then the verify commands."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from aunx.errors import AunxError, Interrupted
from aunx.lanes import log
from aunx.lanes.cli_run.order import Order, StandIns
from aunx.lanes.cli_run.report import report, show_answer
from aunx.lanes.cli_run.rules import LanesFile
from aunx.lanes.contract import Lane, Reply, Request
from aunx.lanes.runner import attempt
from aunx.pick import Pick, Setting
from aunx.project import Project
from aunx.terminal import say
from aunx.text import one_line

_SHORT_PROMPT = 4000  # characters


class Attempt:
    """One lane's try, and its line in the log."""

    def __init__(self, lane: Lane, order: Order, settings: dict[str, Setting]) -> None:
        self.lane, self._order = lane, order
        values = {name: setting.value for name, setting in settings.items()}
        self._route: dict[str, Any] = {f"{name}_source": setting.source for name, setting in settings.items()}
        if values.get("effort") == "auto":
            size = None if order.audit else log.utf16_length(order.prompt)
            values["effort"] = "medium" if size is not None and size < _SHORT_PROMPT else "high"
            basis = "audit_floor" if order.audit else "prompt_chars"
            self._route |= {"effort_requested": "auto", "effort_basis": basis, "effort_scope": size}
        self._pick = Pick(
            lane=lane.name,
            provider=values.get("provider"),
            model=values.get("model"),
            effort=values.get("effort"),
            pinned="model" in order.asked,
        )
        self._request = Request(
            "cli-run", order.prompt, timeout=order.timeout, cwd=Path.cwd(), audit=order.audit, safe_mode=order.safe_mode
        )
        self.conclude(Reply(lane.name, "cut_short", detail="stopped before it answered", reason="killed"))

    @property
    def unsupported(self) -> str | None:
        return self.lane.unsupported(self._pick, self._request)

    def conclude(self, reply: Reply) -> None:
        self.reply = reply
        self.record = log.call_record(self._pick, self._request, reply) | self._route

    def run(self) -> None:
        order, check = self._order, None
        if order.expect_file or order.expect_json:
            from aunx.lanes.cli_run.expect import contract

            check = contract(order)
        self.conclude(attempt(self.lane, self._pick, self._request, check))
        if not self.reply.ok:
            return
        show_answer(self.reply.text)
        if order.verify:
            from aunx.lanes.cli_run.verify import verify

            if not verify(order, self.record):
                self.record |= {"verdict": "verify_failed", "class": "verify", "reason": "verify_failed"}
                self.record["rc"] = log.EXIT_CODES["verify"]

    @contextlib.contextmanager
    def logged(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt as interrupt:
            number = interrupt.signal_number if isinstance(interrupt, Interrupted) else 2
            self.record |= {"verdict": "interrupted", "class": "interrupted", "rc": 128 + number, "reason": "killed"}
            with contextlib.suppress(OSError):  # after SIGHUP there may be no terminal
                report(self.reply, self.record, self._order.quiet)
            raise
        finally:
            log.append(log.CALLS, self.record)


def run(project: Project, rules: Path, lane: Lane, order: Order, stand_ins: StandIns) -> int:
    try:
        lanes = LanesFile(project, rules)
    except AunxError as error:
        return _refuse(lane, order, "lanes_json_malformed", f"malformed: {error}")
    first = Attempt(lane, order, lanes.settings(lane, order.asked))
    if why := first.unsupported or (order.safe_mode and lane.name != "qwen" and "--safe-mode is for qwen only"):
        raise AunxError(f"{lane.name}: {why}")
    if not lanes.allows(lane.name):
        return _refuse(lane, order, "disabled", f"not enabled in {lanes.path}")
    return _walk_from(first, lanes, order, stand_ins)


def _walk_from(current: Attempt, lanes: LanesFile, order: Order, stand_ins: StandIns) -> int:
    turned_off = os.environ.get("CLI_RUN_NO_FALLBACK", "").strip().lower() in ("1", "true", "yes", "on")
    may_walk = order.may_walk and not order.audit and not turned_off
    walk = None
    while True:
        with current.logged():
            current.run()
            report(current.reply, current.record, order.quiet)
            name, is_spent = current.lane.name, current.reply.outcome == "quota"
            if is_spent and may_walk and not walk:
                from aunx.lanes.cli_run.walk import Walk

                walk = Walk.begin(lanes, stand_ins, current.lane, order)
            following = walk.after(name) if walk and is_spent else None
            if walk and not is_spent:
                walk.record(name, current.record["class"], current.record["rc"])
                say(f"cli-run FALLBACK {one_line(name)}", err=True)
            if walk:
                current.record["hops"] = walk.hops
        if not following:
            return int(current.record["rc"])
        current = Attempt(following, order, lanes.settings(following, order.asked))


def _refuse(lane: Lane, order: Order, reason: str, detail: str) -> int:
    refused = Attempt(lane, order, order.asked)
    refused.conclude(replace(refused.reply, outcome="unavailable", reason=reason, detail=one_line(detail)))
    with refused.logged():
        report(refused.reply, refused.record, order.quiet)
    return log.EXIT_CODES["unavailable"]
