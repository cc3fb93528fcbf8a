"""Have a lane do a task in its own copy. The result is a branch and a verdict; your checkout is not touched.

Exit: 0 PASS, 1 FAIL or UNVERIFIED, 2 usage or not approved, 3 no lane could plan, build or review.
"""

import argparse
from pathlib import Path

from aunx.cli.delegation_options import add_build_options, narration, options
from aunx.delegation import show
from aunx.delegation.delegate import delegate
from aunx.project import Project
from aunx.routing.agents import MODES
from aunx.terminal import say_json


def configure(parser: argparse.ArgumentParser) -> None:
    work = parser.add_mutually_exclusive_group(required=True)
    work.add_argument("task", metavar="TASK", nargs="?", help="what to do")
    work.add_argument("--brief", metavar="FILE", type=Path, help="the task, with its `## Verify commands`")
    parser.add_argument("--mode", choices=MODES, metavar="MODE", help=f"the depth of planning: {', '.join(MODES)}")
    parser.add_argument("--plan", metavar="FILE", type=Path, help="build this plan, and ask no lane for one")
    add_build_options(parser)


def run(args: argparse.Namespace) -> int:
    with narration(args):
        result = delegate(Project.find(), args.brief or args.task, options(args), mode=args.mode, plan=args.plan)
        show.delegation(result)
    if args.json:
        say_json(result.as_json())
    return result.exit_code
