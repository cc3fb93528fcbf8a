"""Checks and done items on a terminal."""

from collections import Counter
from collections.abc import Sequence

from aunx.claims.command import excerpt
from aunx.outcome import Outcome
from aunx.process import Finished
from aunx.terminal import Style, say
from aunx.text import counted, first_line, one_line, set_off

_STYLES: dict[str, Style] = {"PASS": "good", "MET": "good", "FAIL": "bad", "NOT_MET": "bad", "RETIRED": "faint"}
_SHOWN_CHARACTERS = 16_000


def show_check(outcome: Outcome, finished: Finished | None) -> None:
    """What the check printed, each stream on its own, then the Node tool's line."""
    if finished and (finished.stdout or finished.stderr):
        for output, err in (finished.stdout, False), (finished.stderr, True):
            if text := excerpt(output.decode(errors="replace"), _SHOWN_CHARACTERS):
                say(set_off(text), err=err)
    word = outcome.verdict if outcome.passed else "FAIL"
    say((_STYLES[word], word), f" {outcome.id}: " + first_line(outcome.evidence))


def show_done(outcome: Outcome) -> None:
    """One line for an item that passed; claim, expected and found for one that did not."""
    head = (_STYLES.get(outcome.verdict, "unsure"), outcome.verdict), f" {outcome.id}: "
    found, _, output = outcome.evidence.partition("\n")
    if outcome.passed:
        say(*head, one_line(found))
        return
    say(*head, one_line(outcome.claim or outcome.expected))
    say(f"  expected  {one_line(outcome.expected)}\n  found     {one_line(found)}")
    if output:
        say(set_off(output, "            | "))


def summary(outcomes: Sequence[Outcome], noun: str) -> str:
    counts = Counter(outcome.verdict for outcome in outcomes)
    return f"{counted(len(outcomes), noun)}: " + ", ".join(f"{count} {verdict}" for verdict, count in counts.items())


def as_json(outcomes: Sequence[Outcome]) -> dict[str, object]:
    return {"passed": all(outcome.passed for outcome in outcomes), "items": outcomes}
