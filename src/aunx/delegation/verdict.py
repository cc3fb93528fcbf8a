"""What a piece of delegated work comes to."""

from collections.abc import Iterable, Sequence
from typing import Literal

from aunx.gate.decision import WAIVED, decide
from aunx.outcome import Outcome

Verdict = Literal["PASS", "FAIL", "UNVERIFIED", "NOT_APPROVED"]
NO_ANSWER = "no answer"  # the state of an item that a lane left undone
NO_CHECKS = "give --verify COMMAND, or add a check with `aunx checks new`"
_UNSURE = ("UNVERIFIED", "UNVERIFIABLE", "INCONCLUSIVE")


def doubt(id: str, claim: str, evidence: str, file: str | None = None, state: str | None = None) -> Outcome:
    """Something that we could not establish, or that a person must look at."""
    return Outcome(
        kind="policy", id=id, verdict="UNVERIFIED", passed=False, state=state, claim=claim, evidence=evidence, file=file
    )


def waived(outcomes: Iterable[Outcome], waivers: Sequence[str]) -> list[Outcome]:
    return decide(outcomes, waive=waivers).items


def unless_checked(outcomes: Sequence[Outcome], what: str = "the work") -> list[Outcome]:
    """An objection that no waiver lifts, if none of the user's checks or done items was put to the test."""
    if any(item.kind in ("check", "done") and item.state not in (WAIVED, "retired") for item in outcomes):
        return []
    return [doubt("no-checks", f"Something checks {what}", f"nothing does; {NO_CHECKS}")]


def verdict_of(outcomes: Iterable[Outcome]) -> Verdict:
    failed = [item for item in outcomes if not item.passed]
    if any(item.verdict not in _UNSURE for item in failed):
        return "FAIL"
    return "UNVERIFIED" if failed else "PASS"


def exit_code(verdict: Verdict, outcomes: Iterable[Outcome]) -> int:
    if verdict == "UNVERIFIED" and any(item.state == NO_ANSWER for item in outcomes):
        return 3
    return {"PASS": 0, "NOT_APPROVED": 2}.get(verdict, 1)
