"""Prints a plan, the role assignment and the catalog."""

import os
from collections.abc import Collection
from pathlib import Path

from aunx.install.plan import Plan
from aunx.routing.catalog import AI, CATALOG
from aunx.routing.stack import Stack, describe
from aunx.terminal import say
from aunx.text import one_line


def show_plan(plan: Plan, dry_run: bool = False) -> None:
    here = Path.cwd()
    for path, step in plan.steps.items():
        name = min(os.path.relpath(path, here), str(path), key=len)
        say(("faint", f"  {step.verb}  "), one_line(name))
    if not plan.steps:
        say("Nothing to change.")
    for note in plan.notes:
        say(one_line(note.replace(f" {here}/", " ")))
    if plan.advice:
        say(("unsure", "aunx:"), f" {plan.advice}", err=True)
    if dry_run:
        say("A dry run: nothing was changed.")


def show_roles(stack: Stack) -> None:
    if stack.main or stack.ais:
        say(("strong", "Who does what"))
        for role, entry in stack.roles.items():
            say(f"  {role:<10}{one_line(describe(entry))}")
        say()


def show_catalog(installed: Collection[AI]) -> None:
    say(("strong", f"{'id':<13}{'name':<17}{'family':<11}{'level':<7}{'on PATH':<9}plans"))
    for ai in CATALOG.values():
        found = "yes" if ai in installed else "no" if ai.binary else "-"
        say(f"{ai.id:<13}{ai.name:<17}{ai.family or '-':<11}{ai.level:<7}{found:<9}{', '.join(ai.plans)}".rstrip())
