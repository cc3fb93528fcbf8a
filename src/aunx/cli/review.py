"""Scan and review the staged change, or the commits since a base, and test each finding.

Exit: 0 clean, 1 blocked by a finding, 2 usage, 3 a required review did not happen.
"""

import argparse
from pathlib import Path

from aunx import change
from aunx.gate.decision import decide
from aunx.gate.reports import add_report_options, write_reports
from aunx.project import Project
from aunx.review.render import show
from aunx.review.run import Brief, review
from aunx.terminal import say_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="review the commits since the merge base with REF")
    parser.add_argument("--brief", type=Path, metavar="FILE", help="also hold the change against this task brief")
    parser.add_argument("--waive", action="append", default=[], metavar="ID", help="let this finding pass; repeatable")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    project = Project.find()
    brief = Brief.read(project, args.brief) if args.brief else None
    in_range = args.base is not None
    subject = change.since(project.repo, args.base) if in_range else change.staged(project.repo)
    result = review(project, subject, brief=brief, required=in_range, remember=True, waived=args.waive)
    if args.json:
        say_json(result.as_json())
    else:
        show(result)
    write_reports(args, "aunx review", decide(result.outcomes()))
    return result.exit_code
