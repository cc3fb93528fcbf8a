"""Install or remove plain git hooks, for projects with no hook runner.

  aunx hooks install [HOOK...]     by default aunx-review
  aunx hooks uninstall [HOOK...]   by default all
  aunx hooks [status]

  aunx-review   pre-commit and pre-merge-commit: scan and review the staged change
  aunx-prove    commit-msg: a fix must come with a test that fails without it
  aunx-gate     pre-push: gate the commits being pushed

A hook that is already there keeps running, before ours.
Exit: 0 done, 1 the hook files are not ours to edit (the lines to add are printed), 2 usage.
"""

import argparse

from aunx.install.git_hooks import DEFAULT, GitHooks, hook_ids
from aunx.install.hook_script import HOOK_AT
from aunx.install.plan import Plan
from aunx.install.show import show_plan
from aunx.install.transaction import Transaction
from aunx.project import Project
from aunx.terminal import say
from aunx.text import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    actions = ("install", "uninstall", "status")
    parser.add_argument("action", nargs="?", default="status", choices=actions, help="what to do; by default status")
    parser.add_argument("hooks", nargs="*", default=[], metavar="HOOK", help="a hook's id or its stage, or all")
    parser.add_argument("--force", action="store_true", help="also change a shared hooks folder, or an edited hook")
    parser.add_argument("--dry-run", action="store_true", help="show the changes and make none")


def run(args: argparse.Namespace) -> int:
    ids = hook_ids(args.hooks or [DEFAULT if args.action == "install" else "all"])
    project = Project.find()
    if args.action == "status":
        hooks = GitHooks(Plan(), project)
        for stage, hook in HOOK_AT.items():
            if hook in ids:
                say(f"{hook:<13}{stage:<18}{one_line(hooks.status(stage))}")
        return 0
    transaction = Transaction(project.root, project.repo)
    with transaction.planning(args.dry_run) as plan:
        hooks = GitHooks(plan, project)
        (hooks.install if args.action == "install" else hooks.uninstall)(ids, edited=args.force, shared=args.force)
        if not args.dry_run:
            transaction.apply(plan)
    show_plan(plan, args.dry_run)
    return 0
