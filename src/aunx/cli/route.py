"""Say who should get a task or a change, and why. It calls no model and runs no project code.

  aunx route "add a --dry-run flag to sync"
  aunx route --staged --json
  aunx route --spec docs/export.md
  aunx route --class fast --data public

Exit 0, 2 for bad usage, or 13 when no lane of a --class is eligible.
"""

import argparse
from pathlib import Path
from typing import Any

from aunx import dispatch, files
from aunx.cli.arguments import Once, whole
from aunx.dispatch.rules_folder import manifest_roles, route_class
from aunx.errors import AunxError
from aunx.pick import PINS
from aunx.project import Project
from aunx.routing import receipt
from aunx.routing.agents import MODES
from aunx.routing.route import STAKES, TIERS, Raise, Route
from aunx.terminal import say, say_json
from aunx.text import one_line

NO_ELIGIBLE_LANE = 13
_SIZES = ("files", "lines", "dependencies", "minutes")
_TASK_OPTIONS = ("text", "spec", "role", "agent", "mode", *_SIZES)
_ROUTE_OPTIONS = (*_TASK_OPTIONS, *PINS, "staged", "range", "task", "stakes", "tier", "private")


def configure(parser: argparse.ArgumentParser) -> None:
    def add(flag: str, help: str, **options: Any) -> None:
        parser.add_argument(flag, action=Once, help=help, **options)

    parser.add_argument("text", nargs="?", metavar="TEXT", help="the task, in your own words")
    add("--staged", "route the staged change", nargs=0)
    add("--range", "route the commits of B that are not in A", metavar="A..B")
    add("--spec", "route the building of a specification, by `implement_rules`", metavar="FILE")
    add("--json", "print the route as JSON", nargs=0)
    add("--dir", "the rules folder, with MANIFEST.json and classes.json", metavar="PATH")
    add("--task", "keep this task's floor across calls, so that its route never drops", metavar="ID")
    add("--stakes", "raise the stakes to at least this", choices=STAKES)
    add("--tier", "raise the tier to at least this", choices=TIERS)
    add("--private", "pick only local lanes", nargs=0)
    add("--role", "take this role instead of reading it from the text")
    add("--agent", "take this agent, with its default tier")
    add("--mode", f"the depth of planning: {', '.join(MODES)}")
    for name in PINS:
        add(f"--{name}", f"pin the {name}; it is an error if that cannot be honoured")
    for name in _SIZES:
        add(f"--{name}", f"the task's expected {name}, for the score", type=whole(0, 999_999_999), metavar="N")
    add("--class", "resolve a class of classes.json: frontier, fast or swarm", dest="lane_class", metavar="CLASS")
    add("--data", "with --class: the data that the lane will see (default private)", choices=("public", "private"))
    add("--write", "with --class: the lane must be eligible to write", nargs=0)


def run(args: argparse.Namespace) -> int:
    _check_usage(args)
    project = Project.find()
    folder = Path(args.dir) if args.dir else None
    if args.lane_class:
        return _show_class(project, folder, args)
    route = _route(project, args)
    roles = manifest_roles(project, folder)
    if args.json:
        import msgspec

        say_json(route.as_json() | {"stack": msgspec.to_builtins((roles or {}).get(route.role or ""))})
        return 0
    say("\n".join(map(one_line, receipt.suggestion(route, roles))))
    if route.role or route.stakes == "high":
        for label, text in receipt.details(route):
            say(("strong", f"{label}: "), one_line(text))
    return 0


def _check_usage(args: argparse.Namespace) -> None:
    given = {name for name in _ROUTE_OPTIONS if getattr(args, name) is not None}
    if args.lane_class:
        if given:
            raise AunxError("--class takes no task; it combines only with --data, --write, --json and --dir")
    elif args.data or args.write:
        raise AunxError("--data and --write need --class")
    elif changes := given & {"staged", "range"}:
        if len(changes) > 1 or given.intersection(_TASK_OPTIONS):
            raise AunxError("give one of a task, --staged and --range; a change takes no option that describes a task")
    elif not (args.spec or (args.text or "").strip()):
        raise AunxError('give a task in quotes, as in aunx route "rename this file", or --staged, --range or --spec')


def _route(project: Project, args: argparse.Namespace) -> Route:
    shared: dict[str, Any] = {
        "private": bool(args.private),
        "flags": {name: getattr(args, name) for name in PINS},
        "floors": [Raise(why="a flag", stakes=args.stakes or "low", tier=args.tier or "cheap")],
        "task": args.task,
    }
    if args.staged or args.range:
        from aunx import change

        base, head = _ends(args.range) if args.range else (None, "")
        diff = change.since(project.repo, base, head) if base else change.staged(project.repo)
        return dispatch.route_change(project, diff, **shared)
    spec = files.read_text(Path(args.spec)) if args.spec else None
    if spec is not None and not spec.strip():
        raise AunxError(f"{args.spec}: the spec is empty")
    if args.spec and dispatch.selected(project):
        from aunx.dispatch.secrecy import is_any_private

        shared["private"] |= is_any_private(project, [Path(args.spec)])
    size = {name: getattr(args, name) for name in _SIZES if getattr(args, name) is not None}
    return dispatch.route_task(
        project, args.text or "", role=args.role, agent=args.agent, spec=spec, mode=args.mode, size=size, **shared
    )


def _ends(revisions: str) -> tuple[str, str]:
    base, dots, head = revisions.replace("...", "..").partition("..")
    if not dots or not (base or head):
        raise AunxError(f"--range needs two commits, as in main..HEAD, not {revisions}")
    return base or "HEAD", head or "HEAD"


def _show_class(project: Project, folder: Path | None, args: argparse.Namespace) -> int:
    found = route_class(project, args.lane_class, folder=folder, data=args.data or "private", write=bool(args.write))
    if args.json:
        say_json(found)
    else:
        chosen = [f"{found.lane} model={found.model} effort={found.effort}"] if found.lane else []
        for line in [*chosen, *(f"skipped {skip.lane}: {skip.reason}" for skip in found.skipped)]:
            say(one_line(line))
    if found.lane is None:
        say("no eligible lane", err=bool(args.json))
        return NO_ELIGIBLE_LANE
    return 0
