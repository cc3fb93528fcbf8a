"""Have a lane answer a question from many files, and check each quote that it cites.

Exit: 0 every citation was found, 1 one was not or there is none, 2 usage,
3 no answer, or a file that should have been read was not.
"""

import argparse

from aunx.cli.delegation_options import add_lane_options, pins
from aunx.delegation import reading, show
from aunx.project import Project
from aunx.terminal import say_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", metavar="QUESTION", help="what to find out")
    parser.add_argument("paths", metavar="PATH", nargs="+", help="a file, a folder or a glob")
    add_lane_options(parser, "reader", 600)


def run(args: argparse.Namespace) -> int:
    result = reading.read(
        Project.find(), args.question, args.paths, private=args.private, flags=pins(args), timeout=args.timeout
    )
    if args.json:
        say_json(result.as_json())
    else:
        show.reading(result)
    return result.exit_code
