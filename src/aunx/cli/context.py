"""Create a context file, for the facts that several briefs share. A file that is there is kept."""

import argparse

from aunx.cli.scaffold import add_path, create
from aunx.delegation.templates import CONTEXT
from aunx.terminal import say


def configure(parser: argparse.ArgumentParser) -> None:
    add_path(parser, "CONTEXT.md")


def run(args: argparse.Namespace) -> int:
    say(create(args, CONTEXT))
    return 0
