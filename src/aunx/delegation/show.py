"""Readings, delegations and waves on a terminal."""

import shlex
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from aunx.claims.command import shown
from aunx.delegation.verdict import NO_CHECKS
from aunx.gate.reports.console import line_of
from aunx.outcome import Outcome
from aunx.pick import Pick
from aunx.secrets import mask
from aunx.terminal import Style, confirm, say
from aunx.text import clip, counted, listed, one_line, set_off

if TYPE_CHECKING:
    from aunx.delegation.build import Build
    from aunx.delegation.delegate import Delegation
    from aunx.delegation.judging import Judged
    from aunx.delegation.plan_file import Plan
    from aunx.delegation.reading import Reading
    from aunx.delegation.slices import Part
    from aunx.delegation.wave import Wave
    from aunx.dispatch import Route
    from aunx.review.run import Review

Text = list[str | tuple[Style, str]]
_STYLES: dict[str, Style] = {"PASS": "good", "FAIL": "bad"}


def reading(result: "Reading") -> None:
    if result.answer is not None:
        say(set_off(result.answer.strip()), "\n")
    for number, cited in enumerate(result.citations, 1):
        mark: tuple[Style, str] = ("good", "FOUND") if cited.verified else ("bad", "FALSE")
        where = f"{cited.file}:{cited.line}" if cited.line else cited.file
        problem = f" ({cited.problem})" if cited.problem else ""
        say(mark, one_line(f" [{number}] {where}  {clip(' '.join(cited.quote.split()), 160)}{problem}"))
    _left_out("NOT READ", [(file.file, file.reason) for file in result.unread])
    notes(result.notes)
    if result.answer is None:
        say(("bad", "No answer."), " `aunx inventory` shows what each lane lacks.")
        return
    found = sum(cited.verified for cited in result.citations)
    tally = f"{found} of {counted(len(result.citations), 'citation')} found" if result.citations else "it cites nothing"
    work = one_line(f"{counted(len(result.read), 'file')} read by {' and '.join(result.lanes)}")
    say(("good", "CITED") if result.verified else ("bad", "UNVERIFIED"), f": {tally}; {work}")


def route(chosen: "Route") -> None:
    values = {"lane": chosen.lane, "provider": chosen.provider, "model": chosen.model, "effort": chosen.effort}
    for name, value in values.items():
        source = chosen.sources.get(name)
        _row(name, f"{value} ({source})" if value and source else value or "the lane's default")
    _row("reason", f"{chosen.complexity} work, {chosen.stakes} stakes, so the {chosen.tier} tier")
    for reason in chosen.reasons[:-1]:  # the last is about whether to delegate, which the user has settled
        _row("", reason)
    if chosen.one_shot:
        _row("", "one-shot work, with no blast radius, needs no plan")
    if chosen.picks[1:]:
        _row("fallback", ", ".join(pick.lane for pick in chosen.picks[1:]))
    for skip in chosen.skipped:
        _row("skipped", f"{skip.lane}: {skip.reason}")


def slices(plan: "Plan", parts: Sequence["Part"], has_shared_checks: bool) -> None:
    for slice, part in zip(plan.slices, parts, strict=True):
        chosen = part.assignment.route
        say(("strong", f"slice {slice.id}"), f": {one_line(part.assignment.title)}")
        settings = [
            ("provider", chosen.provider),
            ("model", chosen.model or "default"),
            ("effort", chosen.effort),
        ]
        lane = ", ".join([str(chosen.lane), *(f"{name} {value}" for name, value in settings if value)])
        why = next((reason.partition(": ")[2] for reason in chosen.reasons if reason.startswith("lane ")), "")
        _row("  lane", "none: it is already built" if part.resumed else f"{lane} ({why}; {chosen.stakes} stakes)")
        _row("  files", ", ".join(slice.files))
        if slice.needs:
            _row("  needs", ", ".join(slice.needs))
        for check in slice.checks:
            _row("  check", shown(check))
        if not (slice.checks or has_shared_checks):
            _row("  check", "none, so the wave cannot pass; give this slice or the plan `checks`")
    limit = "no limit is set" if plan.budget is None else f"at most {plan.budget} with fallbacks"
    _row("budget", f"{counted(sum(not part.resumed for part in parts), 'build call')}, {limit}; then the review")


def footing(start: str, checks: int, uncommitted: Sequence[str]) -> None:
    _row("checks", str(checks) if checks else f"none, so the work cannot pass; {NO_CHECKS}")
    _row("from", start[:12] + (f"; the lane does not get your uncommitted {listed(uncommitted)}" * bool(uncommitted)))


def planning(chosen: "Route", researchers: Sequence[Pick], planners: Sequence[Pick]) -> None:
    research = counted(chosen.researchers, "researcher") + (f" on {researchers[0].lane}" if researchers else "")
    step(f"Planning in {chosen.mode} mode: {research}, then the planner on {planners[0].lane}")


def plan(text: str) -> None:
    say(("strong", "\nThe plan\n"), set_off(mask(text).strip()), "\n")


def approved(yes: bool, question: str, remedy: str) -> bool:
    if yes or confirm(question):
        return True
    why = "not approved" if sys.stdin.isatty() else "approval is needed, and there is no terminal to ask on"
    say(("bad", "aunx:"), one_line(f" {why}, so nothing was built; {remedy}"), err=True)
    return False


def built(result: "Build", branch: str | None) -> None:
    if result.said:
        say(("faint", f"{one_line(result.lane)} says:\n{set_off(result.said.strip())}"))
    notes(result.notes)
    if branch:
        step(f"{counted(len(result.files), 'file')} changed on the branch {branch}: {listed(result.files)}")


def part(result: "Part") -> None:
    """In one write, since slices end side by side."""
    text: Text = [(_STYLES.get(result.verdict, "unsure"), result.verdict), f" slice {result.id}: "]
    if result.verdict == "NOT_RUN" or result.built is None:
        say(*text, "a slice that it needs did not pass")
        return
    work = f"{counted(len(result.built.files), 'file')} by {result.built.lane}" + ", built earlier" * result.resumed
    waiting = [item for item in result.items if item.passed and item.verdict != "PASS"]
    ran = f"{counted(sum(item.verdict == 'PASS' for item in result.items), 'check')} passed"
    text.append(one_line(f"{work}; {ran}" + "".join(f"; {item.id} {item.state}" for item in waiting)))
    text += [f"\n  note: {one_line(note)}" for note in result.built.notes]
    for item in result.items:
        text += [] if item.passed else ["\n  ", *_item(item)]
    if result.built.commit and not result.may_merge:
        text.append(f"\n  see its work with `git show {result.built.commit[:12]}`")
    say(*text)


def delegation(result: "Delegation") -> None:
    if not result.refused:
        _conclusion(result.verdict, result.judged, result.branch, result.base)


def wave(result: "Wave") -> None:
    if result.branch:
        _conclusion(result.verdict, result.judged, result.branch, result.base)
        if result.verdict == "FAIL":
            say("  To build a slice again, change its task; `--fresh` builds them all again.")
    elif not result.refused:
        left = [part.id for part in result.parts if not part.may_merge]
        advice = "Nothing was merged. Run it again to go on from the slices that passed."
        say((_STYLES.get(result.verdict, "unsure"), result.verdict), f": {listed(left)} did not pass. {advice}")


def step(text: str) -> None:
    say(("strong", one_line(text)))


def notes(texts: Iterable[str]) -> None:
    for text in texts:
        say(("unsure", "Note:"), f" {one_line(text)}")


def words(*argv: str) -> str:
    return shlex.join(argv)


def _conclusion(verdict: str, judged: "Judged", branch: str | None, base: str) -> None:
    for item in judged.items:
        if item.passed:
            say(*_item(item))
    for review in judged.reviews:
        _review(review)
    failed = [item for item in judged.items if not item.passed]
    in_reviews = {finding.id for review in judged.reviews for finding in review.findings}
    for item in failed:
        if item.id not in in_reviews:
            say(*_item(item))
    reviewers = " and ".join(judged.as_json()["reviewers"])
    kind = "a self-check, not an independent review" if judged.self_check else "an independent review"
    facts = [f"{listed([item.id for item in failed])} did not pass" if failed else "every check holds"]
    facts += [f"{kind}, by {reviewers}" if reviewers else "no model reviewed it"] * bool(branch)
    say((_STYLES.get(verdict, "unsure"), verdict), one_line(f": {'; '.join(facts)}"))
    if branch:
        say(one_line(f"  {words('git', 'diff', base[:12], branch)}"))
    if branch and verdict == "PASS":
        say(one_line(f"  {words('git', 'merge', branch)}"))


def _review(review: "Review") -> None:
    """Not the review's own page, whose commands are for a staged change."""
    from aunx.review import render

    for finding in review.findings:
        render.show_finding(finding, in_full=False)
        if finding.blocks:
            render.show_block("The test:", finding.judgement.source)
            render.show_block("It fails:", finding.judgement.report)
            render.show_block("It passes with this repair:", finding.judgement.diff)
            say("")
    _left_out("Not sent to a model:", [(file.file, file.reason) for file in review.unreviewed if not file.missed])
    notes(review.work.notes)


def _left_out(heading: str, files: Sequence[tuple[str, str]]) -> None:
    for reason in dict.fromkeys(reason for _, reason in files):
        say(("unsure", heading), one_line(f" {listed([name for name, why in files if why == reason])} ({reason})"))


def _item(item: Outcome) -> Text:
    style, word, rest = line_of(item)
    return [(style, word), rest]


def _row(name: str, value: str) -> None:
    say(("faint", f"{name + ':' * bool(name):<10}"), one_line(mask(value)))
