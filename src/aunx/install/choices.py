"""What set-up is asked for: from the flags, from answers at a terminal, and from what is already there."""

import shutil
from pathlib import Path

import msgspec

from aunx import dispatch
from aunx.config.load import POLICY_FILES
from aunx.config.sections import Policy
from aunx.errors import AunxError
from aunx.install.manifest import Manifest
from aunx.project import Project
from aunx.routing.catalog import AI, CATALOG
from aunx.routing.stack import Stack, assign, default_main

_PROJECT_MARKS = (*POLICY_FILES, "setup.py", ".git")


class Choices(msgspec.Struct, kw_only=True):
    """None leaves a thing as it is."""

    ais: list[str] | None = None
    primary: str | None = None
    level: int | None = None
    git_hooks: list[str] | None = None
    claude_hooks: list[str] | None = None
    rules_block: bool | None = None
    plans: dict[str, str] | None = None
    effort_auto: bool = False
    force: bool = False
    update_docs: bool = False
    upgrade_runtime: bool = False


def project_at(given: str | None) -> Project:
    """The given folder, else the nearest that looks like a project's top."""
    here = Path.cwd()
    tops = (folder for folder in (here, *here.parents) if any((folder / name).exists() for name in _PROJECT_MARKS))
    root = Path(given).resolve() if given else next(tops, here)
    if not root.is_dir():
        raise AunxError(f"--project {given}: no such folder")
    found = Project.find(root)
    return found if found.root == root else Project(root, Policy())


def installed() -> list[AI]:
    """The AIs whose program is on PATH. None is run."""
    return [ai for ai in CATALOG.values() if ai.binary and shutil.which(ai.binary)]


def stack_for(project: Project, choices: Choices, node: Manifest | None) -> Stack:
    """The project's own assignment: no variable and no personal selection has a part in a file that is shared."""
    if choices.ais is None:
        ais = [_named_in_policy(project, name) for name in project.policy.ais]
    else:
        ais = dispatch.stack(project, None, choices.ais).ais
    if choices.level == 1 and (above := [ai.id for ai in ais if ai.level > 1]):
        raise AunxError(f"{above[0]} needs --level 2")
    if choices.primary:
        return assign(ais, dispatch.stack(project, choices.primary, choices.ais or [choices.primary]).main)
    if former := project.policy.main or (node and node.primary):
        return assign(ais, _named_in_policy(project, former))
    # A personal lane is there to be called; nothing says that it writes the code.
    return assign(ais, default_main([ai for ai in ais if ai.kind != "custom"]))


def _named_in_policy(project: Project, name: str) -> AI:
    """A colleague's lane may be unknown on this machine."""
    try:
        return dispatch.stack(project, None, [name]).ais[0]
    except AunxError:
        return AI(id=name, name=name, kind="custom", runner=False, writes=False)


def effort_auto(stack: Stack, plans: dict[str, str]) -> list[str]:
    """The runners whose plan has the headroom for it."""
    return [ai.id for ai in stack.ais if ai.runner and ai.plans.get(plans.get(ai.id, "")) in ("high", "max")]


def parse_plans(words: list[str]) -> dict[str, str]:
    plans = {name: plan for name, _, plan in (word.partition("=") for word in words)}
    for name, plan in plans.items():
        if name not in CATALOG or plan not in CATALOG[name].plans:
            raise AunxError(f"--plans: {name}={plan} is not a known plan; `aunx init --list` shows them")
    return plans
