"""Plans everything that `aunx init` writes."""

import copy
import json
import os
import time
from operator import attrgetter

from aunx import __version__
from aunx.claims.checks_file import FILE_NAME as CHECKS
from aunx.claims.done_file import FILE_NAME as DONE
from aunx.config.lanes import lane_of
from aunx.errors import AunxError
from aunx.files import inside
from aunx.install import agents, claude_hooks, documents, starter
from aunx.install.choices import Choices, effort_auto
from aunx.install.exclude import set_excluded
from aunx.install.git_hooks import DEFAULT, GitHooks, NotOursToEdit
from aunx.install.manifest import GENERATOR, IN_PROJECT, Manifest, RulesFolder, digest, is_unedited
from aunx.install.plan import Content, Plan
from aunx.install.policy_file import write_policy
from aunx.install.removal import remove_file, remove_inserted
from aunx.project import Project
from aunx.routing.catalog import CATALOG
from aunx.routing.stack import Stack

_LANES_FILE = "bin/lanes.json"
_EVER_GENERATED = {
    *("ROUTING.md", "DELEGATION_MATRIX.md"),
    *(IN_PROJECT + name for ai in CATALOG.values() for name in agents.definitions(ai)),
}


class Setup:
    def __init__(self, plan: Plan, project: Project, rules: RulesFolder, choices: Choices, stack: Stack) -> None:
        self._plan, self._project, self._rules, self._choices, self._stack = plan, project, rules, choices, stack
        self._record = copy.deepcopy(rules.ours) or Manifest()
        self._beside_node = rules.node is not None and not (choices.force or choices.update_docs)

    def plan(self) -> None:
        main = self._stack.main
        named = self._project.policy.ais if self._choices.ais is None else [ai.id for ai in self._stack.ais]
        kept_main = self._project.policy.main if self._choices.primary is None else None
        write_policy(self._plan, self._project, self._record, kept_main or (main and main.id) or None, named)
        self._add_checks()
        if self._beside_node:
            self._plan.notes.append(
                f"The Node install in {self._rules.path} is used as it is; --update-docs replaces its unedited pages."
            )
        else:
            self._add_agent_files()
        self._add_rules_block()
        self._add_claude_hooks()
        self._save_record()
        self._add_git_hooks()

    def _add_checks(self) -> None:
        """From the moment they are written, the checks are the user's: no flag replaces them."""
        root = self._project.root
        if any(os.path.lexists(root / name) for name in (CHECKS, DONE)):
            return
        checks = starter.starter_checks(root)
        self._write(IN_PROJECT + CHECKS, starter.as_file(checks))
        self._plan.notes.append(starter.summary(checks))

    def _add_agent_files(self) -> None:
        record, choices, stack = self._record, self._choices, self._stack
        if node := self._rules.node:
            if node.ais and not stack.ais and choices.ais is None:
                raise AunxError(f"to replace the Node install's pages, name its AIs: --ais {','.join(node.ais)}")
            record.files, record.plans, record.effort_auto = node.files | record.files, node.plans, node.effort_auto
        refresh = self._record_selection()
        wanted = documents.pages(stack, record.level)
        wanted |= {IN_PROJECT + name: text for name, text in agents.definitions(stack.main).items()}
        if record.effort_auto or _LANES_FILE in record.files:
            wanted[_LANES_FILE] = self._lanes_file()
        for name, text in wanted.items():
            self._generate(name, text, refresh)
        for name in sorted((_EVER_GENERATED & record.files.keys()) - wanted.keys()):
            remove_file(self._plan, self._rules.place(name), record.files.pop(name))

    def _record_selection(self) -> bool:
        """Returns whether unedited pages are due. A colleague's rerun, with other personal lanes, changes none."""
        record, choices, stack = self._record, self._choices, self._stack
        assignment = stack.as_json()
        selection = attrgetter("primary", "ais", "level", "effort_auto")
        before = selection(record)
        if choices.level or record.ais != assignment["ais"]:
            record.level = choices.level or (2 if any(ai != stack.main for ai in stack.ais) else 1)
        record.primary, record.ais = assignment["primary"], assignment["ais"]
        record.plans = record.plans if choices.plans is None else choices.plans
        if choices.effort_auto or record.effort_auto:
            record.effort_auto = effort_auto(stack, record.plans)
        refresh = selection(record) != before or choices.update_docs or choices.force
        if refresh or not record.roles:
            record.roles = assignment["roles"]
        return refresh

    def _lanes_file(self) -> str:
        enabled = [ai.lane for ai in self._stack.ais if ai.runner and ai.kind != "custom"]
        defaults = {lane_of(id): {"effort": "auto"} for id in self._record.effort_auto}
        return json.dumps({"enabled": enabled, "defaults": defaults}, indent=2) + "\n"

    def _generate(self, name: str, text: str, refresh: bool) -> None:
        path = self._rules.place(name)
        found = self._plan.content(path)
        if found is None:
            self._write(name, text)
        elif is_unedited(found, digest(text.encode())):
            self._record.files[name] = digest(text.encode())
        elif is_unedited(found, self._record.files.get(name)):
            if refresh:
                self._write(name, text)
        elif self._choices.force:
            self._plan.put(path.with_name(f"{path.name}.bak-{time.strftime('%Y%m%dT%H%M%S')}"), found)
            self._write(name, text)
        else:
            why = "was edited" if name in self._record.files else "is not ours"
            self._plan.notes.append(f"Kept {path}, which {why}; --force replaces it and keeps a copy.")

    def _write(self, name: str, text: str) -> None:
        self._plan.put(self._rules.place(name), Content(text.encode()))
        self._record.files[name] = digest(text.encode())

    def _add_rules_block(self) -> None:
        main, record, root = self._stack.main, self._record, self._project.root
        name = main.rules_file if main else None
        earlier = [file for file in record.inserted if file.endswith(".md")]
        for file in earlier:
            if file != name:
                remove_inserted(self._plan, root, record, file)
        page = os.path.relpath(self._rules.path / "ROUTING.md", root)
        if name is None or self._beside_node:
            return
        if not (self._choices.rules_block or (earlier and name not in earlier)):
            if not earlier and self._choices.rules_block is None:
                self._plan.notes.append(f"To point {name} at {page}, add --apply-snippets.")
            return
        if documents.BLOCK_START not in (self._plan.text(inside(root, name)) or ""):
            record.append_to(self._plan, root, name, documents.rules_block(page))

    def _add_claude_hooks(self) -> None:
        root, wanted = self._project.root, self._choices.claude_hooks
        if not wanted and not (root / claude_hooks.SETTINGS).exists():
            return
        path = inside(root, claude_hooks.SETTINGS)
        if wanted and self._project.in_repository:
            set_excluded(self._plan, self._project.repo, [path], True)
        claude_hooks.set_hooks(self._plan, path, wanted)
        if "stop" in (wanted or ()) and not (root / DONE).exists():
            self._plan.notes.append(f"The Stop hook acts once there is a {DONE}; `aunx done new` starts one.")

    def _save_record(self) -> None:
        record = self._record
        record.made = sorted({*record.made})
        record.generator = GENERATOR
        if record != self._rules.ours or (self._rules.node and not self._beside_node):
            record.generator_version = __version__
            self._rules.save(record, self._beside_node)

    def _add_git_hooks(self) -> None:
        if not self._project.in_repository:
            self._plan.notes.append("No git repository here, so no hooks; after `git init`, run `aunx hooks install`.")
            return
        hooks, choices = GitHooks(self._plan, self._project), self._choices
        wanted = choices.git_hooks
        if wanted is None:
            wanted = hooks.installed() or [DEFAULT]
        try:
            hooks.install(wanted, edited=choices.force or choices.upgrade_runtime)
        except NotOursToEdit as refusal:
            self._plan.advice = str(refusal)
