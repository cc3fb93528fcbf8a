"""A decision for a person at a terminal."""

import textwrap
from collections.abc import Iterator

from aunx.gate.decision import Decision
from aunx.gate.reports.wording import explanation, is_aside, label, place, tally, verdict
from aunx.outcome import Outcome
from aunx.terminal import Style, say
from aunx.text import clip, first_line, one_line

Line = tuple[Style, str, str]  # a styled word, and the rest


def show(decision: Decision, *, passes: bool = True) -> None:
    parts: list[str | tuple[Style, str]] = []
    for style, word, rest in _lines(decision, passes):
        parts += [(style, word), rest, "\n"]
    say(*parts[:-1])


def _lines(decision: Decision, passes: bool) -> Iterator[Line]:
    """Failures come last, where the eye lands."""
    held = [item for item in decision.items if item.passed and not is_aside(item) and passes]
    yield from map(line_of, [*held, *filter(is_aside, decision.items), *decision.failures])
    for name in decision.unused_waivers:
        yield "unsure", "Unused waiver", f" {one_line(name)}: no item has this id"
    against = f"base {decision.base[:12]}" if decision.base else "no base, so what the change removed was not judged"
    yield "good" if decision.passed else "bad", f"Gate {verdict(decision)}", f": {tally(decision)}; {against}"


def line_of(item: Outcome) -> Line:
    """One line for an item that passed; claim, expected and found for one that did not."""
    name = f" {item.kind} {one_line(item.id)}"
    if item.passed:
        found = one_line(clip(first_line(item.evidence), 1000))
        return "unsure" if is_aside(item) else "good", label(item), f"{name}: {found}" if found else name
    where = f"  ({place(item)})" if item.file else ""
    return "bad", label(item), f"{name}{where}\n{textwrap.indent(explanation(item), '    ')}"
