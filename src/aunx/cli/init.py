"""Set up this project: policy, git hooks, starter checks and the main agent's files.

  aunx init                                  ask, show the plan, then write
  aunx init --yes                            no questions; no AI is selected
  aunx init --yes --ais claude-code,codex    these may be sent the project's code

A rerun changes only what its flags change, and keeps edited files. `aunx install` is the same command.
Exit: 0 done, 1 declined, 2 usage or a file that cannot be read or written (nothing is changed).
"""

import argparse

from aunx import __version__
from aunx.cli.arguments import Once
from aunx.dispatch.roster import split_names
from aunx.errors import AunxError
from aunx.install import claude_hooks
from aunx.install.choices import Choices, installed, parse_plans
from aunx.install.git_hooks import hook_ids
from aunx.install.run import run_setup
from aunx.install.show import show_catalog

_OUT_OF_SCOPE = {
    "tools": "aunx writes no companion guides",
    "apis": "aunx writes no server templates",
    "models": "aunx pins no model in an agent; `aunx inventory --models` lists what each lane has",
}
_WITH_UNINSTALL = {"uninstall", "dir", "project", "dry_run", "yes", "run"}


def configure(parser: argparse.ArgumentParser) -> None:
    def value(flag: str, metavar: str, help: str) -> None:
        parser.add_argument(flag, action=Once, metavar=metavar, help=help)

    def switch(flags: str, help: str) -> None:
        parser.add_argument(*flags.split(), action=Once, nargs=0, help=help)

    value("--ais", "A,B", "the AIs that may be sent code, in order of preference, or none")
    value("--primary", "ID", "the main agent, which writes the code")
    value("--level", "1|2", "2 adds the delegation matrix; the default when other AIs are selected")
    value("--project", "PATH", "the project's top; by default the nearest one")
    value("--dir", "PATH", "the rules folder; by default ai-orchestrator in the project")
    value("--hooks", "A,B", "git hooks: review (the default), prove, gate, all or none")
    value("--claude-hooks", "A,B", "Claude Code hooks: metrics, stop, all or none")
    switch("--apply-snippets", "point the main agent's rules file at the routing rules")
    switch("--no-apply", "leave that file alone, and do not ask")
    value("--plans", "AI=PLAN,..", "record subscription plans, or none")
    switch("--effort-auto", "let cli-run choose the effort on lanes whose plan has the headroom")
    switch("--yes -y", "ask nothing")
    switch("--dry-run --dry", "show the changes and make none")
    switch("--update-docs", "write anew the pages and agents that were not edited")
    switch("--upgrade-runtime", "write anew our git hooks, even if edited")
    switch("--force", "both, and edited pages and agents too, keeping a copy of those")
    switch("--uninstall", "remove what set-up wrote and nobody has edited")
    switch("--list", "list the known AIs, and which are on PATH")
    parser.add_argument("--version", "-v", action="version", version=f"aunx {__version__}", help="print the version")
    for name in _OUT_OF_SCOPE:
        value(f"--{name}", "", argparse.SUPPRESS)
    for name in ("--no-install", "--no-tools", "--no-apis"):
        switch(name, argparse.SUPPRESS)


def run(args: argparse.Namespace) -> int:
    given = {name for name, value in vars(args).items() if value is not None}
    for name, why in _OUT_OF_SCOPE.items():
        if _names(getattr(args, name)):
            raise AunxError(f"--{name} is not supported: {why}")
    if args.uninstall and (others := given - _WITH_UNINSTALL):
        raise AunxError(f"--uninstall does not go with --{min(others).replace('_', '-')}")
    if args.list:
        show_catalog(installed())
        return 0
    choices = None if args.uninstall else _choices(args)
    return run_setup(choices, folder=args.project, rules_dir=args.dir, yes=bool(args.yes), dry_run=bool(args.dry_run))


def _choices(args: argparse.Namespace) -> Choices:
    if args.level not in (None, "1", "2"):
        why = ": level 3 is server templates, which aunx does not write" if args.level == "3" else ""
        raise AunxError(f"--level must be 1 or 2{why}")
    if args.apply_snippets and args.no_apply:
        raise AunxError("--apply-snippets does not go with --no-apply")
    hooks, plans = _names(args.hooks), _names(args.plans)
    in_claude = list(claude_hooks.HOOKS) if args.claude_hooks == "all" else _names(args.claude_hooks)
    if unknown := {*(in_claude or ())} - claude_hooks.HOOKS.keys():
        raise AunxError(f"--claude-hooks: unknown hook {min(unknown)}; choose from metrics, stop, all, none")
    return Choices(
        ais=_names(args.ais),
        primary=args.primary,
        level=int(args.level) if args.level else None,
        git_hooks=None if hooks is None else hook_ids(hooks),
        claude_hooks=in_claude,
        rules_block=False if args.no_apply else args.apply_snippets,
        plans=None if plans is None else parse_plans(plans),
        effort_auto=bool(args.effort_auto),
        force=bool(args.force),
        update_docs=bool(args.update_docs),
        upgrade_runtime=bool(args.upgrade_runtime),
    )


def _names(value: str | None) -> list[str] | None:
    return None if value is None else [] if value == "none" else list(dict.fromkeys(split_names(value)))
