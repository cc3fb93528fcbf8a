"""The quota walk: after exit 15, which lane of another billing pool may take the same work."""

import os
from pathlib import Path
from typing import Any

from msgspec import Struct

from aunx import formats
from aunx.errors import AunxError
from aunx.formats import at
from aunx.lanes.cli_run.order import Order, StandIns
from aunx.lanes.cli_run.rules import LanesFile, objection
from aunx.lanes.contract import Lane
from aunx.lanes.registry import lane_named
from aunx.terminal import say
from aunx.text import one_line


class _Fallbacks(Struct):
    lanes: dict[str, Any]
    pools: dict[str, Any] = {}


class Walk:
    def __init__(self, lanes: LanesFile, stand_ins: StandIns, first: Lane, order: Order, path: Path) -> None:
        self._lanes, self._first, self._order = lanes, first, order
        self._fallbacks = formats.convert(formats.read_object(path), _Fallbacks, path)
        self._eligible = stand_ins()
        self._attempted = {first.name}
        self._exhausted: set[str] = set()
        self._pool: str | None = None  # named by the entry that led to the current lane
        self.hops: list[dict[str, object]] = []

    @classmethod
    def begin(cls, lanes: LanesFile, stand_ins: StandIns, first: Lane, order: Order) -> "Walk | None":
        """None, with the reason on stderr, if this run must stay on its lane."""
        rules = lanes.rules
        named = os.environ.get("CLI_RUN_FALLBACKS")
        usual = [path for path in (rules / "fallbacks.json", rules / "rules/fallbacks.json") if os.path.lexists(path)]
        if not (named or usual):
            return None
        pins = [name for name in order.asked if name != "effort"]
        try:
            if pins or order.safe_mode or os.environ.get("AUNX_LANE"):
                what = pins[0] if pins else "safe mode" if order.safe_mode else "lane"
                raise AunxError(f"the {what} is pinned, so no other lane stands in")
            return cls(lanes, stand_ins, first, order, Path(named) if named else usual[0])
        except AunxError as error:
            say(f"cli-run fallback: {one_line(str(error))}", err=True)
            return None

    def after(self, failed: str) -> Lane | None:
        self._exhausted.add(self._pool or self._pool_of(failed))
        self.record(failed, "quota", 15)
        chain = self._fallbacks.lanes.get(failed)
        if not isinstance(chain, list):
            _say_hop(failed, "no fallback chain", "skipped")
            return None
        for entry in chain:
            name = at(entry, "lane", str)
            lane = lane_named(self._lanes.project, name) if name else None
            if lane is None:
                _say_hop(name or "?", "unknown lane" if name else "malformed fallback entry", "skipped")
                continue
            self._pool = at(entry, "pool", str) or self._pool_of(lane.name)
            why = self._unready(lane) or self._unfit(lane)
            self._attempted.add(lane.name)
            if not why:
                return lane
            self.record(lane.name, why, "skipped")
        return None

    def record(self, lane: str, reason: str, exit_code: int | str) -> None:
        self.hops.append({"lane": lane, "reason": reason, "exit": exit_code})
        _say_hop(lane, reason, exit_code)

    def _pool_of(self, name: str) -> str:
        pool = self._fallbacks.pools.get(name)
        return pool if isinstance(pool, str) and pool else name

    def _unready(self, lane: Lane) -> str | None:
        if lane.name in self._attempted:
            return "already attempted"
        if self._pool in self._exhausted:
            return f"pool {self._pool} already exhausted"
        if not self._lanes.allows(lane.name):
            return "not enabled"
        return "not installed" if lane.missing() else None

    def _unfit(self, lane: Lane) -> str | None:
        if self._first.local and not lane.local:
            return "not local"
        if self._first.writes and not lane.writes:
            return "cannot edit files"
        if (effort := self._order.asked.get("effort")) and objection(lane, "effort", effort.value):
            return "cannot take the pinned effort"
        return next((why for why, names in self._eligible.items() if lane.name not in names), None)


def _say_hop(lane: str, reason: str, exit_code: int | str) -> None:
    say(one_line(f"cli-run hop: {lane} reason={reason} exit={exit_code}"), err=True)
