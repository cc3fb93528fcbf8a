"""Run one lane in this folder, print its answer, and fail unless the answer is accepted.

Exit: 0 accepted, 2 usage, 10 empty or contract unmet, 11 no output, 12 timeout, 13 unavailable, 14 auth,
15 quota, 16 rejected, 17 refused, 18 cut short, 24 a verify command failed, 130 or 143 interrupted.
"""

import argparse
from pathlib import Path

from aunx.cli.arguments import not_blank, seconds
from aunx.errors import AunxError
from aunx.lanes.cli_run import order, rules
from aunx.lanes.cli_run.run import run as run_lane
from aunx.project import Project

_seconds = seconds(2147483.647)  # the Node tool's limit


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s LANE (PROMPT | --brief FILE) [options]\n       %(prog)s --doctor [--run]"
    add = parser.add_argument
    # Not nargs="?", with which a flag cannot stand between the two.
    add("lane", metavar="LANE", help="claude, codex, gemini and so on, or a lane of your own").required = False
    add("prompt", metavar="PROMPT", help="the task").required = False
    add("--brief", metavar="FILE", type=Path, help="send this file, then run its `## Verify commands`")
    add("--timeout", metavar="SECS", type=_seconds, default=900, help="for each attempt (default 900)")
    add("--model", metavar="ID", help="pin the model")
    add("--effort", metavar="LEVEL", help="pin the effort; `auto` goes by the prompt's size")
    add("--provider", metavar="ID", help="pin the provider, on a lane that has several")
    add("--audit", action="store_true", help="read-only, and no fallback")
    add("--safe-mode", action="store_true", help="qwen's flag of that name")
    add("--expect-file", metavar="PATH", type=not_blank, help="the run must create or change this file")
    add("--expect-json", action="store_true", help="the answer must be JSON")
    add("--verify", metavar="CMD", action="append", default=[], help="a shell command that must pass afterwards")
    add("--verify-timeout", metavar="SECS", type=_seconds, default=600, help="for each such command (default 600)")
    add("--no-fallback", action="store_true", help="do not try another lane when the quota is spent")
    add("--quiet", action="store_true", help="leave out the status lines")
    add("--dir", metavar="PATH", action="append", default=[], help="the rules folder (default ai-orchestrator)")
    add("--doctor", action="store_true", help="list the lanes, and fail if an enabled one is missing")
    add("--run", dest="live", action="store_true", help="with --doctor, ask each enabled lane for a one-word reply")


def run(args: argparse.Namespace) -> int:
    if len(args.dir) > 1 or "" in args.dir:
        raise AunxError("give --dir once, with a folder")
    project = Project.find()
    folder = rules.rules_folder(project, Path(args.dir[0]) if args.dir else None)
    if args.doctor:
        from aunx.cli.cli_run_scope import selected
        from aunx.lanes.cli_run.doctor import doctor

        if args.lane or args.brief:
            raise AunxError("--doctor takes no lane or prompt")
        return doctor(project, folder, selected(project), args.live)
    if args.live:
        raise AunxError("--run goes with --doctor")
    lane = order.lane_for(project, args.lane)
    prompt, verify = order.prompt_and_verify(args.prompt, args.brief, args.verify)
    if args.brief and not lane.local and _is_private(project, args.brief):
        raise AunxError(f"{args.brief} is private, and {lane.name} is not a local lane")
    wanted = order.Order(
        prompt=prompt,
        timeout=args.timeout,
        asked=order.asked_of(lane, vars(args)),
        audit=args.audit,
        safe_mode=args.safe_mode,
        expect_file=Path(args.expect_file) if args.expect_file else None,
        expect_json=args.expect_json,
        verify=verify,
        verify_timeout=args.verify_timeout,
        may_walk=not args.no_fallback,
        quiet=args.quiet,
    )

    def stand_ins() -> dict[str, list[str]]:
        from aunx.cli import cli_run_scope

        return cli_run_scope.stand_ins(project, folder, lane.name)

    return run_lane(project, folder, lane, wanted, stand_ins)


def _is_private(project: Project, brief: Path) -> bool:
    """Git is started only where some path is private today: it would double the time that a run adds."""
    owner = Project.find(brief.resolve().parent)
    has_patterns = project.personal.private or any(each.policy.private for each in project.lineage())
    if not has_patterns and owner.root == project.root:
        return False
    from aunx.dispatch.secrecy import is_any_private

    return any(is_any_private(each, [brief]) for each in (project, owner))
