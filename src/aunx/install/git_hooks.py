"""Plans the installing and removing of plain git hooks."""

import os
import re
import shlex
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from aunx import hook_runner
from aunx.errors import AunxError
from aunx.install.exclude import set_excluded
from aunx.install.hook_script import HOOK_AT, KEPT, KEPT_RUNNER, STAGES
from aunx.install.hook_slot import Slot
from aunx.install.plan import Plan
from aunx.project import Project

DEFAULT = "aunx-review"
_ARGUMENTS = {"commit-msg": ' "$1"', "pre-push": ' "$@"'}


class NotOursToEdit(AunxError):
    """The hooks belong to someone else. The message says what the user can add to them."""


def hook_ids(names: Iterable[str]) -> list[str]:
    """Hook ids from ids, with or without `aunx-`, or from git's names for their stages."""
    ids: list[str] = []
    for name in names:
        id = HOOK_AT.get(name) or f"aunx-{name.removeprefix('aunx-')}"
        if name != "all" and id not in STAGES:
            raise AunxError(f"unknown hook {name}; the hooks are {', '.join(STAGES)}, or all")
        ids += STAGES if name == "all" else [id]
    return list(dict.fromkeys(ids))


class GitHooks:
    def __init__(self, plan: Plan, project: Project) -> None:
        self._plan, self._repo, self._prefix = plan, project.repo, project.prefix
        self.folder = (self._repo.root / self._repo.text("rev-parse", "--git-path", "hooks")).resolve()
        self._in_git_dir = self.folder.is_relative_to(self._repo.common_dir.resolve())
        self._in_work_tree = not self._in_git_dir and self.folder.is_relative_to(self._repo.root)

    def status(self, stage: str) -> str:
        slot = Slot(self._plan, self.folder, stage)
        if slot.script and self._prefix in slot.script.projects:
            if not slot.is_executable:
                return "not executable, so git skips it"
            return "installed, and edited since" if slot.script.edited else "installed"
        return self._run_by_another(slot) or "not installed"

    def installed(self) -> list[str]:
        slots = [slot for slot in self._slots(STAGES) if slot.script and self._prefix in slot.script.projects]
        return list(dict.fromkeys(HOOK_AT[slot.stage] for slot in slots))

    def install(self, hooks: Iterable[str], *, edited: bool = False, shared: bool = False) -> None:
        """Add every step or, where a file is not ours to edit, none. `edited` and `shared` allow those cases."""
        slots = []
        for slot in self._slots(hooks):
            if slot.script and slot.script.edited and not edited:
                if self._prefix not in slot.script.projects:
                    raise NotOursToEdit(f"{slot.path} was edited; `aunx hooks install --force` writes it anew", 1)
                self._plan.notes.append(f"Kept {slot.path}, which was edited; --force writes it anew.")
            elif not slot.script and (other := self._run_by_another(slot)):
                self._plan.notes.append(f"At {slot.stage}, {HOOK_AT[slot.stage]} is already {other}.")
            else:
                slots.append(slot)
        if slots and (why := self._why_not(slots, shared)):
            lines = "".join(f"\n  {self._file_to_edit(slot.stage)}:  {self._command(slot.stage)}" for slot in slots)
            raise NotOursToEdit(f"no hook was installed: {why}. Add these lines yourself, before any `exec`:{lines}", 1)
        for slot in slots:
            self._hide(slot.stage, True)
            slot.take(sorted({*(slot.script.projects if slot.script else ()), self._prefix}))

    def uninstall(self, hooks: Iterable[str], *, edited: bool = False, shared: bool = False) -> None:
        for slot in self._slots(hooks):
            if not slot.script or self._prefix not in slot.script.projects:
                continue
            if slot.script.edited and not edited:
                self._plan.notes.append(
                    f"Kept {slot.path}, which was edited; `aunx hooks uninstall --force` removes it."
                )
            elif why := self._why_not([slot], shared):
                self._plan.notes.append(f"Kept {slot.path}: {why}.")
            elif others := [project for project in slot.script.projects if project != self._prefix]:
                slot.take(others)
            else:
                slot.give_back()
                self._hide(slot.stage, False)

    def _slots(self, hooks: Iterable[str]) -> list[Slot]:
        return [Slot(self._plan, self.folder, stage) for hook in hooks for stage in STAGES[hook]]

    def _why_not(self, slots: list[Slot], shared: bool) -> str | None:
        if self.folder.exists() and not self.folder.is_dir():
            return f"hooks are switched off, as core.hooksPath is {self.folder}"
        if self._is_husky:
            return f"husky rewrites {self.folder}"
        if tracked := [slot.path for slot in slots if slot.path in self._tracked]:
            return f"{tracked[0]} is tracked"
        if not (self._in_git_dir or self._in_work_tree or shared):
            return f"other repositories may share {self.folder} (with --force, `aunx hooks` changes it for them all)"
        return None

    @cached_property
    def _is_husky(self) -> bool:
        return self.folder.name == "_" and any((self.folder / name).exists() for name in ("h", "husky.sh"))

    @cached_property
    def _tracked(self) -> set[Path]:
        if not self._in_work_tree:
            return set()
        names = self._repo.fields("ls-files", "-z", "--", *(str(self.folder / stage) for stage in HOOK_AT))
        return {self._repo.root / name for name in names}

    def _file_to_edit(self, stage: str) -> Path:
        return (self.folder.parent if self._is_husky else self.folder) / stage

    def _command(self, stage: str) -> str:
        folder = f" -C {shlex.quote(f'./{self._prefix}')}" if self._prefix else ""
        arguments = ' "$(realpath "$1")"' if folder and stage == "commit-msg" else _ARGUMENTS.get(stage, "")
        return f"{HOOK_AT[stage]}{folder}{arguments} || exit"

    def _run_by_another(self, slot: Slot) -> str | None:
        hook, file = HOOK_AT[slot.stage], self._file_to_edit(slot.stage)
        if not os.access(slot.path, os.X_OK):
            return None
        if not slot.runner_leads:
            line = re.escape(self._command(slot.stage).removesuffix(" || exit"))
            return f"run by {file}" if _has(file, rf"^[ \t]*(?:exec |uv run )?{line}(?: \|\| exit.*)?\s*$") else None
        if not self._prefix and (config := hook_runner.config_naming(self._repo.root, hook)):
            return f"run by your hook runner, from {config}"
        return None

    def _hide(self, stage: str, hidden: bool) -> None:
        """Our script names this machine's Python, so in the work tree it is kept from `git add`."""
        if self._in_work_tree:
            paths = [self.folder / (prefix + stage) for prefix in ("", KEPT, KEPT_RUNNER)]
            set_excluded(self._plan, self._repo, paths, hidden)


def _has(path: Path, pattern: str) -> bool:
    return path.is_file() and bool(re.search(os.fsencode(pattern), path.read_bytes(), re.MULTILINE))
