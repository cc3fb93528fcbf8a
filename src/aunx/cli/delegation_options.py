"""The flags that `aunx read`, `aunx delegate` and `aunx wave` share."""

import argparse
import contextlib
import sys

from aunx.cli.arguments import not_blank, seconds
from aunx.delegation.options import Options
from aunx.pick import PINS


def add_lane_options(parser: argparse.ArgumentParser, who: str, timeout: float) -> None:
    add = parser.add_argument
    for name in PINS:
        add(f"--{name}", metavar="NAME", help=f"pin the {who}'s {name}")
    add("--private", action="store_true", help="use local lanes only")
    add("--timeout", metavar="SECS", type=seconds(86_400), default=timeout, help=f"for each call (default {timeout:g})")
    add("--json", action="store_true", help="print the result as JSON")


def add_build_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--yes", "-y", action="store_true", help="approve the plan without being asked")
    add("--verify", metavar="CMD", type=not_blank, action="append", default=[], help="a shell command that must pass")
    add("--waive", metavar="ID", action="append", default=[], help="excuse an item, such as a manual check")
    add("--branch", metavar="NAME", help="the new branch (default aunx/ and a name from the work)")
    add_lane_options(parser, "builder", Options().timeout)


def pins(args: argparse.Namespace) -> dict[str, str | None]:
    return {name: getattr(args, name) for name in PINS}


def options(args: argparse.Namespace) -> Options:
    given = {name: getattr(args, name) for name in ("yes", "private", "verify", "waive", "branch", "timeout")}
    return Options(flags=pins(args), **given)


def narration(args: argparse.Namespace) -> contextlib.AbstractContextManager[object]:
    """With --json, what is meant for people goes to stderr."""
    return contextlib.redirect_stdout(sys.stderr) if args.json else contextlib.nullcontext()
