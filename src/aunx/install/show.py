"""Prints a plan."""

from pathlib import Path

from aunx.install.plan import Plan
from aunx.terminal import say
from aunx.text import one_line


def show_plan(plan: Plan) -> None:
    here = Path.cwd()
    for path, step in plan.steps.items():
        name = path.relative_to(here) if path.is_relative_to(here) else path
        say(("faint", f"  {step.verb}  "), one_line(str(name)))
    if not plan.steps:
        say("Nothing to change.")
    for note in plan.notes:
        say(one_line(note.replace(f" {here}/", " ")))
