"""Test findings from another tool (our JSON, or SARIF) against the work tree.

Exit: 0 none is confirmed, 1 one is, 2 usage, 3 one could not be tried.
"""

import argparse
from pathlib import Path

from aunx.gate.decision import decide
from aunx.gate.reports import add_report_options, write_reports
from aunx.project import Project
from aunx.review.outside import verify_file
from aunx.review.render import show_verified
from aunx.terminal import say_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the findings, as `aunx review --json` or SARIF 2.1.0")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    result = verify_file(Project.find(), args.file)
    if args.json:
        say_json(result.as_json())
    else:
        show_verified(result)
    write_reports(args, "aunx verify", decide(result.outcomes()))
    return result.exit_code
