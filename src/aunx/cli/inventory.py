"""Show four separate facts for each lane: installed, model in catalog, auth configured and live-verified.

It calls no model and prints no credential. Live-verified comes from the local log of earlier calls.
"""

import argparse

from aunx.lanes.inventory import inventory, show
from aunx.project import Project
from aunx.terminal import say_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--models", action="store_true", help="also list each lane's own catalog")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    found = inventory(Project.find(), args.models)
    if args.json:
        say_json({"lanes": found})
    else:
        show(found)
    return 0
