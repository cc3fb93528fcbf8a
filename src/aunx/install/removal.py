"""Plans an uninstall: only what is still as set-up wrote it goes."""

from pathlib import Path

from aunx.config.load import POLICY_FILES
from aunx.errors import AunxError
from aunx.files import inside
from aunx.install import claude_hooks
from aunx.install.exclude import set_excluded
from aunx.install.git_hooks import GitHooks
from aunx.install.hook_script import STAGES
from aunx.install.manifest import IN_PROJECT, NAME, NAME_BESIDE_NODE, Manifest, RulesFolder, is_unedited
from aunx.install.plan import Plan
from aunx.install.policy_file import is_only_ours
from aunx.project import Project
from aunx.routing.catalog import CATALOG

_SHARED_FILES = {*POLICY_FILES, *(ai.rules_file for ai in CATALOG.values() if ai.rules_file)}


def uninstall(plan: Plan, project: Project, rules: RulesFolder) -> None:
    """Remove our install or, where there is only the Node tool's, that one."""
    record, root = rules.ours or rules.node, project.root
    if record is None:
        raise AunxError(f"no {NAME} in {rules.path}, so nothing to uninstall; name the folder with --dir")
    if record.is_ours:
        _remove_hooks(plan, project)
    _remove_files(plan, rules, record)
    for name in list(record.inserted):
        remove_inserted(plan, root, record, name)
    if rules.ours and rules.node:
        plan.notes.append(f"Kept the Node install in {rules.path}; --uninstall once more removes that.")
    plan.put(rules.path / (NAME_BESIDE_NODE if rules.ours and rules.node else NAME), None)
    plan.spare_folders += [rules.path] if rules.path != root else []


def _remove_files(plan: Plan, rules: RulesFolder, record: Manifest) -> None:
    root = rules.root
    settings = (root / ".claude" / name for name in ("settings.json", "settings.local.json"))
    wired = [plan.content(path.resolve()) for path in settings]  # people link these to their dotfiles
    for name, recorded in record.files.items():
        try:
            path = rules.place(name)
        except AunxError:
            plan.notes.append(f"Kept {name}, which is outside the folders that set-up writes to.")
            continue
        if path.suffix == ".mjs" and any(file and f"hooks/{path.name}".encode() in file.data for file in wired):
            plan.notes.append(f"Kept {path}, which Claude Code's settings still run.")
            continue
        remove_file(plan, path, recorded)
        top = root if name.startswith(IN_PROJECT) else rules.path
        plan.spare_folders += [folder for folder in path.parents if top in folder.parents]


def remove_file(plan: Plan, path: Path, recorded: str) -> None:
    if is_unedited(content := plan.content(path), recorded):
        plan.put(path, None)
    elif content:
        plan.notes.append(f"Kept {path}, which was edited.")


def remove_inserted(plan: Plan, root: Path, record: Manifest, name: str) -> None:
    """Take our text out of one of the user's files."""
    if name not in _SHARED_FILES:
        raise AunxError(f"{NAME}: `inserted` names {name}, which set-up never edits")
    inserted, path = record.inserted.pop(name), inside(root, name)
    if (text := plan.text(path)) is None:
        return
    if not (is_only_ours(name, text, inserted) if name in POLICY_FILES else inserted in text):
        plan.notes.append(f"Kept our part of {path}, which was edited.")
        return
    before, _, after = text.partition(inserted)
    rest = before + ("\n" if before and after and not before.endswith("\n") else "") + after
    if not rest and name in record.made:
        plan.put(path, None)
    else:
        plan.write(path, rest)


def _remove_hooks(plan: Plan, project: Project) -> None:
    has_repository = project.in_repository
    if has_repository:
        GitHooks(plan, project).uninstall(STAGES)
    if (project.root / claude_hooks.SETTINGS).exists():
        path = inside(project.root, claude_hooks.SETTINGS)
        if not claude_hooks.set_hooks(plan, path, []) and path in plan.steps:
            plan.put(path, None)
        plan.spare_folders.append(path.parent)
        if has_repository:
            set_excluded(plan, project.repo, [path], False)
