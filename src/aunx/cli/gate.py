"""Decide whether a change may merge.

Runs every acceptance check, done item and recorded finding. With a base, it also scans the change and
refuses one that weakens any of them or the policy. Exit: 0 passed, 1 failed, 2 usage or a bad file.
"""

import argparse
from pathlib import Path

from aunx.cli.arguments import job_count
from aunx.gate.reports import add_report_options, console, write_reports
from aunx.gate.run import run_gate
from aunx.project import Project
from aunx.terminal import say_json


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--base",
        metavar="REF",
        help="what to hold the change against (default: the CI system's, or the default branch)",
    )
    add(
        "--waive",
        metavar="ID",
        action="append",
        default=[],
        help="excuse one item, or sign off a manual check; repeats",
    )
    add("--jobs", metavar="N", type=job_count, help="run up to N checks or probes side by side")
    add("--json", action="store_true", help="print the decision as JSON")
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    decision = run_gate(Project.find(), base=args.base, waive=args.waive, jobs=args.jobs, start=Path.cwd())
    if args.json:
        say_json(decision)
    else:
        console.show(decision)
    write_reports(args, "aunx gate", decision)
    return 0 if decision.passed else 1
