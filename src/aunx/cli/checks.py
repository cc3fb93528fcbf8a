"""Create or run acceptance checks.

  aunx checks [new] [PATH]   create a starter file, unless one is there
  aunx checks run [PATH]     validate the whole file, then run its checks

Exit: 0 all passed, 1 one did not, 2 usage or an invalid file.
"""

import argparse
from pathlib import Path

from aunx.claims import checks, show
from aunx.cli.claims_options import action_and_path, add_run_options, context_for, start_file
from aunx.terminal import say, say_json


def configure(parser: argparse.ArgumentParser) -> None:
    add_run_options(parser, ("new", "run"), f"by default {checks.FILE_NAME}")


def run(args: argparse.Namespace) -> int:
    action, named = action_and_path(args)
    path = Path(named or checks.FILE_NAME)
    if action == "new":
        from aunx.claims.templates import CHECKS

        start_file(path, CHECKS, "checks")
        return 0
    file = checks.load(path)
    report = None if args.json else show.show_check
    outcomes = checks.run_file(file, context_for(path, args), jobs=args.jobs, report=report)
    if args.json:
        say_json(show.as_json(outcomes))
    else:
        say(("strong", show.summary(outcomes, "check")), err=True)  # stdout keeps to the Node tool's lines
    return 0 if all(outcome.passed for outcome in outcomes) else 1
