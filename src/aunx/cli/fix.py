"""Apply a CONFIRMED finding's checked repair to the work tree, and stage it."""

import argparse
import shlex

from aunx.project import Project
from aunx.review import manage
from aunx.terminal import say
from aunx.text import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id", nargs="?", metavar="ID", help="the finding's id, or the start of it; by default the one that blocks"
    )


def run(args: argparse.Namespace) -> int:
    project = Project.find()
    known = manage.only_blocking(project) if args.id is None else manage.look_up(project, args.id)
    staged, unstaged = manage.apply_repair(project, known)
    if not staged and not unstaged:
        say("The repair is already in the work tree.")
    if staged:
        say(("good", "Repaired and staged:"), one_line(f" {', '.join(staged)}"))
    if unstaged:
        say(("good", "Repaired:"), one_line(f" {', '.join(unstaged)}; stage it with `git add {shlex.join(unstaged)}`"))
    say("Commit, and the hook adds the test and its record.")
    return 0
