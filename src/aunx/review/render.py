"""A review, for a person or an agent at the terminal."""

import textwrap
from collections import Counter
from collections.abc import Iterable

from aunx.proof.ledger import Verdict
from aunx.review.finding import Finding
from aunx.review.job import Unreviewed
from aunx.review.result import BLOCKED, NO_LANE, NOT_REVIEWED, SCAN_FIRST, TOO_LARGE, Review, hit_id
from aunx.terminal import Style, say
from aunx.text import counted, listed, one_line

_STYLES: dict[Verdict, Style] = {"CONFIRMED": "bad", "NOT_REPRODUCED": "faint", "INCONCLUSIVE": "unsure"}
_PATHS_SHOWN = 8


def show(review: Review, *, verdict: bool = True) -> None:
    say(("strong", "aunx review:"), f" {_coverage(review)}")
    for hit in review.scan.blocking:
        say(("bad", "CONFIRMED"), one_line(f" {hit_id(hit)}  {hit.file}:{hit.line}  {hit.rule}: {hit.message}"))
    if review.scan.blocking:
        say(("faint", "  If a line is meant to be so, end it with the comment `aunx: allow`."))
    show_findings(review)
    _show_unreviewed(review.unreviewed)
    if review.waived:
        say(("unsure", "Waived:"), one_line(f" {', '.join(review.waived)}"))
    if verdict:
        _show_verdict(review)


def _show_verdict(review: Review) -> None:
    if review.exit_code == BLOCKED:
        say(("bad", f"Blocked by {counted(len(review.blocking), 'finding')}."))
    elif review.exit_code == NOT_REVIEWED:
        say(("bad", "A required review did not happen."), " `aunx inventory` shows what each lane lacks.")
    elif review.missed:
        say(("unsure", "Not fully reviewed; the stakes are not high, so it may go on."))


def show_findings(review: Review) -> None:
    holding = {finding.id for finding in review.holding}
    for finding in review.findings:
        show_finding(finding, in_full=finding.blocks)
        if finding.id in holding:
            say(f"  It holds the merge until someone proves it (`aunx prove TEST --record --finding {finding.id}`)")
            say(f"  or dismisses it (`aunx findings dismiss {finding.id} --why TEXT`).")
    if review.work.dropped:
        say(("faint", f"Dropped {counted(review.work.dropped, 'finding')} that cited no line of the tree."))
    for note in review.work.notes:
        say(("unsure", "Note:"), f" {one_line(note)}")


def show_finding(finding: Finding, *, in_full: bool) -> None:
    claim, judgement = finding.claim, finding.judgement
    label: tuple[Style, str] = (_STYLES[judgement.verdict], judgement.verdict)
    if finding.state == "fixed":
        label = ("good", "FIXED")
    elif finding.state == "dismissed":
        label = ("faint", "DISMISSED")
    say("\n" * finding.blocks, label, one_line(f" {finding.id}  {claim.file}:{claim.line}  {claim.title}"))
    if in_full and claim.trigger:
        say(_indented(claim.trigger, 2))
    if judgement.reason:
        say(("faint", f"  {one_line(judgement.reason)}"))
    if in_full and judgement.source:
        show_block("The test:", judgement.source)
        show_block("It fails:" if finding.blocks else "Its run:", judgement.report)
    if in_full and judgement.diff:
        say(("strong", "\n  It passes with this repair:"))
        for row in judgement.diff.removesuffix("\n").split("\n"):
            styles: dict[str, Style] = {"+": "good", "-": "bad"}
            say("    ", (styles.get(row[:1], "faint"), row))
    if in_full and finding.blocks:
        say(f"\n  aunx fix {finding.id}                          apply the repair")
        say(f"  aunx findings run {finding.id}                 try the test on a fix of your own")
        say(f"  aunx findings dismiss {finding.id} --why TEXT  if the test is wrong\n")


def show_verified(review: Review) -> None:
    """The verdicts on findings that came from another tool."""
    show_findings(review)
    _show_unreviewed(review.unreviewed)
    counts = Counter(finding.judgement.verdict for finding in review.findings)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in _STYLES if counts[verdict])
    say(("strong", "aunx verify:"), f" {tally or 'nothing was tested'}")


def _coverage(review: Review) -> str:
    work = review.work
    total = len({*work.reviewed, *(entry.file for entry in work.unreviewed)})
    parts = [counted(total, "file"), f"{review.route.stakes} stakes"]
    if work.reviewed:
        share = "" if len(work.reviewed) == total else f"{len(work.reviewed)} "
        parts.append(f"{share}reviewed by {' and '.join(work.reviewers)}" + " (a self-check)" * work.self_check)
        parts.append(counted(work.calls, "model call") + f", {work.cached} from the cache" * bool(work.cached))
    if not (review.findings or review.scan.blocking or review.missed):
        parts.append("no findings" if work.reviewed else "scan clean")
    return one_line(", ".join(parts))


def _show_unreviewed(entries: Iterable[Unreviewed]) -> None:
    by_reason: dict[tuple[bool, str], list[str]] = {}
    for entry in entries:
        by_reason.setdefault((entry.missed, entry.reason), []).append(entry.file)
    by_reason.pop((False, SCAN_FIRST), None)
    if (False, NO_LANE) in by_reason:
        say(("faint", f"{NO_LANE.capitalize()}."))
        by_reason = {key: paths for key, paths in by_reason.items() if key[0] or key[1] == TOO_LARGE}
    for (missed, reason), paths in sorted(by_reason.items()):
        label: tuple[Style, str] = ("unsure", "NOT REVIEWED") if missed else ("faint", "Not sent to a model:")
        say(label, one_line(f" {listed(paths, _PATHS_SHOWN)} ({reason})"))


def show_block(title: str, text: str) -> None:
    if text:
        say(("strong", f"\n  {title}"))
        say(_indented(text, 4))


def _indented(text: str, depth: int) -> str:
    return textwrap.indent(text.strip("\n"), " " * depth)
