"""One run of `aunx init`: ask, plan, show, and only then write."""

import sys

from aunx.errors import AunxError
from aunx.install.choices import Choices, project_at, stack_for
from aunx.install.interview import interview
from aunx.install.manifest import RulesFolder
from aunx.install.next_steps import say_what_is_next
from aunx.install.removal import uninstall
from aunx.install.setup import Setup
from aunx.install.show import show_plan, show_roles
from aunx.install.transaction import Transaction
from aunx.project import Project
from aunx.terminal import confirm


def run_setup(choices: Choices | None, *, folder: str | None, rules_dir: str | None, yes: bool, dry_run: bool) -> int:
    """Set up as chosen or, with no choices, uninstall."""
    asks = not yes and sys.stdin.isatty()
    if not (asks or yes or dry_run or choices is None):
        raise AunxError("there is no terminal to ask at; add --yes, and --ais NAME,NAME for the AIs that may get code")
    project = project_at(folder)
    transaction = Transaction(project.root, project.repo if project.in_repository else None)
    recovering = transaction.was_cut_short
    with transaction.planning(dry_run) as plan:
        project = project_at(folder) if recovering else project
        rules = RulesFolder(plan, project.root, rules_dir)
        stack = None
        if choices:
            if asks:
                interview(project, choices, rules.node)
            stack = stack_for(project, choices, rules.node)
            Setup(plan, project, rules, choices, stack).plan()
            show_roles(stack)
        elif rules.ours or rules.node or not recovering:
            uninstall(plan, project, rules)
        if asks and plan.steps and not dry_run:
            show_plan(plan)
            if not confirm("Make these changes?"):
                raise AunxError("nothing was changed", 1)
            transaction.apply(plan)
        else:
            if not dry_run:
                transaction.apply(plan)
            show_plan(plan, dry_run)
    if stack and not dry_run:
        say_what_is_next(Project.find(project.root), stack, rules.node, plan)
    return 0
