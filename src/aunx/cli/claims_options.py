"""What `aunx checks run` and `aunx done run` share."""

import argparse
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from aunx.claims.context import Context
from aunx.cli.arguments import job_count
from aunx.errors import AunxError
from aunx.terminal import say

if TYPE_CHECKING:
    from aunx.project import Project

_VERBS = ("check", "verify", "test", "list", "status")  # which someone may take for an action


def add_run_options(parser: argparse.ArgumentParser, actions: tuple[str, ...], path_help: str) -> None:
    parser.add_argument("action", nargs="?", help=f"{', '.join(actions)}; by default new")
    parser.add_argument("path", nargs="?", help=path_help)
    parser.add_argument("--base", metavar="REF", help="the base for `once`, `fails_before` and `changed`")
    parser.add_argument("--jobs", metavar="N", type=job_count, help="how many to run side by side")
    parser.add_argument("--json", action="store_true", help="print `passed` and `items` as JSON")
    parser.set_defaults(actions=actions)
    # Not subparsers, since the action may be left out; and plain parsing loses a path that follows a flag.
    parser.usage = f"%(prog)s [{'|'.join(actions)}] [PATH] [options]"
    parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]


def action_and_path(args: argparse.Namespace) -> tuple[str, str | None]:
    action, path = args.action or "new", args.path
    if action not in args.actions:
        from difflib import get_close_matches

        # `aunx checks rnu` must not create a file and exit 0.
        is_slip = action in _VERBS or (action.isalpha() and get_close_matches(action.lower(), args.actions))
        if path is not None or is_slip:
            raise AunxError(f"unknown action {action}; choose from {', '.join(args.actions)}")
        action, path = "new", action
    if action != "run" and (args.base or args.jobs or args.json):
        raise AunxError("--base, --jobs and --json go with `run`")
    return action, path


def start_file(path: Path, text: str, command: str) -> None:
    """A bare `aunx done` exits 0, which must not be taken for a verdict."""
    from aunx.cli.scaffold import scaffold

    was_there = path.exists()
    say(scaffold(path, text))
    if was_there:
        say(f"Nothing was run; `aunx {command} run` does that.", err=True)


def context_for(path: Path, args: argparse.Namespace) -> Context:
    """Neither the project nor its base is looked for until an item needs it."""

    @cache
    def project() -> "Project":
        from aunx.project import Project

        return Project.find(path.absolute().parent)

    def base() -> str | None:
        from aunx.base import find_base

        return find_base(project(), args.base)

    # A base that was asked for by name must exist, needed or not.
    return Context(project, base if args.base is None else base(), shares_stdin=True)
