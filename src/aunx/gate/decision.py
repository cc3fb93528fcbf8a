"""Outcomes in, one decision out. `aunx gate`, `pytest --aunx-gate` and the pre-push hook all end here."""

from collections.abc import Iterable

import msgspec

from aunx.outcome import Outcome

WAIVED, NOTED, NOT_RUN, RETIRED, WEAKENED = "waived", "noted", "not run", "retired", "weakened"


class Decision(msgspec.Struct, kw_only=True):
    passed: bool
    items: list[Outcome]
    base: str | None = None  # the commit that the change was held against
    unused_waivers: list[str] = []  # ids that name no item

    @property
    def failures(self) -> list[Outcome]:
        return [item for item in self.items if not item.passed]


def decide(outcomes: Iterable[Outcome], *, waive: Iterable[str] = (), base: str | None = None) -> Decision:
    """Pass only if every item passes or is waived. A waiver is an id, or `kind:id` where two kinds share one."""
    waivers = dict.fromkeys(waive)
    items = [_waived(item) if not item.passed and is_waived(item, waivers) else item for item in outcomes]
    known = {name for item in items for name in _names(item)} if waivers else set()
    return Decision(
        passed=all(item.passed for item in items),
        items=items,
        base=base,
        unused_waivers=[name for name in waivers if name not in known],
    )


def is_waived(item: Outcome, waivers: Iterable[str]) -> bool:
    return any(name in waivers for name in _names(item))


def objection(id: str, claim: str, evidence: str, file: str | None = None, line: int | None = None) -> Outcome:
    """A rule of the gate's own that the change breaks."""
    return Outcome(
        kind="policy", id=id, verdict="FAIL", passed=False, claim=claim, evidence=evidence, file=file, line=line
    )


def note(id: str, evidence: str, file: str | None = None, line: int | None = None) -> Outcome:
    """Something for a maintainer to see, which fails nothing."""
    return Outcome(
        kind="policy", id=id, verdict="PASS", passed=True, state=NOTED, evidence=evidence, file=file, line=line
    )


def _names(item: Outcome) -> tuple[str, str]:
    return item.id, f"{item.kind}:{item.id}"


def _waived(item: Outcome) -> Outcome:
    return msgspec.structs.replace(item, passed=True, state=WAIVED)
