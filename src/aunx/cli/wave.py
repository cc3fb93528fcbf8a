"""Build the slices of a plan side by side, then judge the merged result. Run it again to resume.

  budget = 3                     # optional: the most build calls, fallbacks included
  [[slice]]
  id = "parser"
  task = "Accept ISO dates"
  files = ["src/dates.py"]       # all that it may change: paths, folders, globs
  needs = []                     # optional: the slices whose work it starts from
  checks = ["pytest -k dates"]   # optional

Exit: 0 PASS, 1 FAIL or UNVERIFIED, 2 usage, a refused plan or not approved, 3 no lane could build or review.
"""

import argparse
from pathlib import Path

from aunx.cli.arguments import whole
from aunx.cli.delegation_options import add_build_options, narration, options
from aunx.delegation import show
from aunx.delegation.wave import wave
from aunx.project import Project
from aunx.terminal import say_json


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("plan", metavar="PLAN.toml", type=Path, help="the slices")
    add("--jobs", metavar="N", type=whole(1, 32), default=8, help="slices at once, up to 32 (default 8)")
    add("--fresh", action="store_true", help="build every slice again")
    add_build_options(parser)


def run(args: argparse.Namespace) -> int:
    with narration(args):
        result = wave(Project.find(), args.plan, options(args), jobs=args.jobs, fresh=args.fresh)
        show.wave(result)
    if args.json:
        say_json(result.as_json())
    return result.exit_code
