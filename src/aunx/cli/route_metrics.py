"""Summarise routing, calls, tokens, cost, cache hits and confirmed findings from the local logs.

Without --summary it is a Claude Code hook: it records the event on stdin, prints nothing and exits 0.
"""

import argparse
import os

from aunx.errors import AunxError
from aunx.lanes import metrics_hook
from aunx.terminal import say
from aunx.text import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--summary", action="store_true", help="print the figures")
    parser.add_argument("--since", metavar="ISO", help="only from this date or time on (UTC unless it has a zone)")
    parser.add_argument("--inline", metavar="A,B", help="the route names that mean the main session")


def run(args: argparse.Namespace) -> int:
    if not args.summary and (args.since or args.inline):
        raise AunxError("--since and --inline go with --summary")
    if args.summary or os.isatty(0):
        from aunx.lanes.metrics import summary

        lines = summary(args.since, args.inline.split(",") if args.inline else metrics_hook.INLINE)
        say("\n".join(map(one_line, lines)))
    else:
        metrics_hook.record(metrics_hook.read_event(0))
    return 0
