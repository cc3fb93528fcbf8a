"""Print or create a task brief.

aunx brief               print the template
aunx brief [new] PATH    create it, unless a file is there
aunx brief new           the same, as TASK_BRIEF.md
"""

import argparse

from aunx.cli.scaffold import add_path, create
from aunx.delegation.templates import BRIEF
from aunx.terminal import say


def configure(parser: argparse.ArgumentParser) -> None:
    add_path(parser, "TASK_BRIEF.md")


def run(args: argparse.Namespace) -> int:
    say(create(args, BRIEF) if args.words else BRIEF.removesuffix("\n"))
    return 0
