"""A proof as Markdown that reads well in a terminal and can be pasted into a pull request."""

import re
from collections import Counter

from aunx.proof.ids import function_of
from aunx.proof.prove import NOT_RUN, Proof, TestVerdict
from aunx.terminal import Style, say
from aunx.text import counted, fenced, one_line

_STYLES: dict[str, Style] = {"CONFIRMED": "good", "INCONCLUSIVE": "unsure", "NOT_REPRODUCED": "faint"}
_MOST_SHOWN, _MOST_ALIKE = 20, 3


def show(proof: Proof) -> None:
    say((_STYLES[proof.verdict], proof.verdict), f": {proof.reason} (base {proof.base[:12]})")
    if not proof.tests:
        return
    say()
    for verdict, style in _STYLES.items():
        tests = [test for test in proof.tests if test.verdict == verdict]
        shown = _varied(tests)
        for test in shown:
            seed = f", PYTHONHASHSEED={test.seed}" if test.seed else ""
            say("- ", (style, verdict), f" {_code(test.id)} (before: {test.before}, after: {test.after}{seed})")
            if verdict != "NOT_REPRODUCED":
                say(f"  {_code(test.reason)}")
        if rest := len(tests) - len(shown):
            say("- ", (style, verdict), f" {counted(rest, 'more test')}; `--json` lists all")
    _show_failure(proof)


def _varied(tests: list[TestVerdict]) -> list[TestVerdict]:
    """Of a long list, those that spoil the proof, then a few of each function and of each reason."""
    if len(tests) <= _MOST_SHOWN:
        return tests
    seen: Counter[str] = Counter()
    shown = []
    for test in sorted(tests, key=lambda test: test.after not in ("failed", "error")):
        traits = (function_of(test.id), test.reason)
        if all(seen[trait] < _MOST_ALIKE for trait in traits):
            seen.update(traits)
            shown.append(test)
    return shown[:_MOST_SHOWN]


def _show_failure(proof: Proof) -> None:
    broken = [test for test in proof.tests if test.after in ("failed", "error", NOT_RUN) and test.report]
    confirmed = [test for test in proof.tests if test.verdict == "CONFIRMED"]
    shown = confirmed if proof.verdict == "CONFIRMED" else broken or [test for test in proof.tests if test.report]
    if shown:
        side = "With" if shown is broken else "Without"
        say(f"\n{side} the change, {_code(shown[0].id)}:\n\n{fenced(shown[0].report, 'text')}")


def _code(text: str) -> str:
    """A code span that the text cannot close."""
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    gap = " " * ("`" in text)
    return f"{ticks}{gap}{one_line(text)}{gap}{ticks}"
