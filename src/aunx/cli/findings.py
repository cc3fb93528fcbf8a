"""List, show, run or dismiss findings: those in the ledger, and those that this work tree's reviews made."""

import argparse

from aunx.project import Project
from aunx.review import manage
from aunx.review.render import show_block, show_finding
from aunx.terminal import say, say_json
from aunx.text import one_line

_STANDINGS = {"fails": "still fails", "differs": "does not pass", "unknown": "could not be run"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    parser.add_argument("--json", action="store_true", help="print the list as JSON")
    actions = parser.add_subparsers(metavar="ACTION")
    for name, action, summary in (
        ("list", _list, "one line a finding (the default)"),
        ("show", _show, "a finding with its test, failure and repair"),
        ("run", _run, "try a finding's test on the work tree; exit 0 only if it passes"),
        ("dismiss", _dismiss, "stage a record that keeps a finding from coming back"),
    ):
        subparser = actions.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(action=action)
        if name != "list":
            subparser.add_argument("id", metavar="ID", help="the finding's id, or the start of it")
        if name in ("list", "show"):
            subparser.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print it as JSON")
        if name == "dismiss":
            subparser.add_argument("--why", required=True, metavar="TEXT", help="the reason, kept in the record")


def run(args: argparse.Namespace) -> int:
    return int(args.action(Project.find(), args))


def _list(project: Project, args: argparse.Namespace) -> int:
    findings = [known.finding for known in manage.everything(project)]
    if args.json:
        say_json({"findings": [finding.as_json() for finding in findings]})
        return 0
    for finding in findings:
        claim, status = finding.claim, f"{finding.state:<9}  {finding.judgement.verdict:<12}"
        say(
            f"{finding.id}  ",
            ("bad" if finding.blocks else "faint", status),
            one_line(f"  {claim.file}:{claim.line}  {claim.title}"),
        )
    if not findings:
        say("No findings.")
    return 0


def _show(project: Project, args: argparse.Namespace) -> int:
    known = manage.look_up(project, args.id)
    undo = known.record.undo if known.record else None
    if args.json:
        say_json(known.finding.as_json() | {"undo": undo})
        return 0
    show_finding(known.finding, in_full=True)
    if undo:
        show_block(one_line(f"{known.finding.judgement.test} fails with this patch:"), undo)
    return 0


def _run(project: Project, args: argparse.Namespace) -> int:
    known = manage.look_up(project, args.id)
    result = manage.try_test(project, known)
    test = one_line(known.finding.judgement.test or "")
    if result.standing == "passes":
        say(("good", "PASS"), f" {test} passes on the work tree")
        return 0
    say(result.report)
    say(("bad", "FAIL"), f" {test} {_STANDINGS[result.standing]}")
    return 1


def _dismiss(project: Project, args: argparse.Namespace) -> int:
    known = manage.look_up(project, args.id)
    say(f"Dismissed {known.finding.id}, and staged {one_line(manage.dismiss(project, known, args.why))}")
    if known.finding.judgement.verdict == "CONFIRMED":
        say(
            ("unsure", "Note:"),
            f" it was CONFIRMED, so the gate will need a maintainer's `--waive {known.finding.id}`.",
        )
    return 0
