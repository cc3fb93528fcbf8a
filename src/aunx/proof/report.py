"""A proof as Markdown that reads well in a terminal and can be pasted into a pull request."""

import re

from aunx.proof.prove import Proof, TestVerdict
from aunx.terminal import Style, say
from aunx.text import counted, fenced, one_line

_STYLES: dict[str, Style] = {"CONFIRMED": "good", "INCONCLUSIVE": "unsure", "NOT_REPRODUCED": "faint"}
_MOST_ALIKE = 3


def show(proof: Proof) -> None:
    say((_STYLES[proof.verdict], proof.verdict), f": {proof.reason} (base {proof.base[:12]})")
    if not proof.tests:
        return
    say()
    groups: dict[tuple[str, str, str, str], list[TestVerdict]] = {}
    for test in sorted(proof.tests, key=lambda test: list(_STYLES).index(test.verdict)):
        groups.setdefault((test.verdict, test.id.partition("[")[0], test.before, test.after), []).append(test)
    for (verdict, function, before, after), tests in groups.items():
        for test in tests[:_MOST_ALIKE]:
            seed = f", PYTHONHASHSEED={test.seed}" if test.seed else ""
            say("- ", (_STYLES[verdict], verdict), f" {_code(test.id)} (before: {before}, after: {after}{seed})")
            if verdict != "NOT_REPRODUCED":
                say(f"  {_code(test.reason)}")
        if rest := len(tests[_MOST_ALIKE:]):
            say("- ", (_STYLES[verdict], verdict), f" {counted(rest, 'more case')} of {_code(function)}")
    _show_failure(proof)


def _show_failure(proof: Proof) -> None:
    broken = [test for test in proof.tests if test.after in ("failed", "error", "not run") and test.report]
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
