"""What every report says in the same words."""

from collections import Counter

from aunx.gate.decision import NOTED, RETIRED, WAIVED, Decision
from aunx.outcome import Outcome
from aunx.text import one_line, printable

_ASIDE = (WAIVED, RETIRED, NOTED)


def is_aside(item: Outcome) -> bool:
    """Whether the item lets the gate through without having been shown to hold."""
    return item.passed and (item.state in (*_ASIDE, "dismissed", "open"))


def label(item: Outcome) -> str:
    if item.state in (NOTED, RETIRED):
        return item.state.upper()
    if not item.passed and item.state in ("fixed", "dismissed"):
        return f"{item.verdict} ({item.state}, not accepted)"
    return f"{item.verdict} ({item.state})" if item.state else item.verdict


def place(item: Outcome) -> str:
    return one_line(f"{item.file}:{item.line}" if item.file and item.line else item.file or "")


def explanation(item: Outcome) -> str:
    """Claim, expected and found, one under the other."""
    rows = (("claim", item.claim), ("expected", item.expected), ("found", item.evidence))
    lines = [f"{name + ':':<10}{text.strip()}".replace("\n", "\n" + " " * 10) for name, text in rows if text.strip()]
    return printable("\n".join(lines))


def tally(decision: Decision) -> str:
    groups = Counter("failed" if not i.passed else i.state if is_aside(i) else "passed" for i in decision.items)
    order = ("failed", "passed", "open", "dismissed", *_ASIDE)
    return ", ".join(f"{groups[name]} {name}" for name in order if groups[name]) or "nothing to report"


def verdict(decision: Decision) -> str:
    return "passed" if decision.passed else "FAILED"
