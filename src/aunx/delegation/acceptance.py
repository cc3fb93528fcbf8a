"""Holds a lane's commit to the user's checks, which are read once, before any lane runs."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from aunx.base import default_branch_base
from aunx.change import between
from aunx.claims import command
from aunx.claims.checks import Check
from aunx.claims.context import Context
from aunx.claims.item import ClaimsFile, Item
from aunx.delegation import commits, tampering
from aunx.delegation.verdict import doubt
from aunx.gate import suite
from aunx.gate.declared import KINDS, Kind
from aunx.gate.subject import Subject
from aunx.outcome import Outcome
from aunx.project import Project
from aunx.proof import ledger, snapshot
from aunx.text import clip, listed

VERIFY_SECONDS = 600
CHECKS = KINDS[0]
_EDITED_TESTS = ("edited-tests", "Your own tests pass")
_NO_FILE = "verify commands"
Claims = tuple[Kind, ClaimsFile[Any]]
Commands = Mapping[str, command.Command]  # by id


def numbered(stem: str, commands: Iterable[command.Command]) -> Commands:
    return {f"{stem}-{number}": one for number, one in enumerate(commands, 1)}


class Acceptance:
    """The checks and done items as the user has them on disk, committed or not."""

    def __init__(self, project: Project, start: str, *, private: bool) -> None:
        self._project, self._start, self._private = project, start, private
        base = Context(project, lambda: default_branch_base(project.repo), head=start).base
        self._base = base or start
        self._declared: list[Claims] = []
        for kind in KINDS:
            on_disk = os.path.lexists(project.root / kind.file_name)
            if file := kind.load(Subject(project, lambda: None, commit=None if on_disk else start)):
                # As at the gate: with no default branch to say what is merged, no `once` item is retired.
                items = file.items if base else [replace(item, once=False) for item in file.items]
                self._declared.append((kind, file.holding(items)))
        self._records = [record for record in ledger.load(project, start) if record.state == "fixed" and record.test]

    def items(self, commands: Commands) -> list[Item]:
        return [item for _, file in self._with(commands) for item in file.items]

    def of_slice(self, commit: str, commands: Commands) -> tuple[list[Outcome], list[Outcome]]:
        """The outcomes of `commands`, and of the project's checks. Done items are about the whole, so they wait."""
        outcomes = self._run(commit, [claims for claims in self._with(commands) if claims[0] is CHECKS])
        return [item for item in outcomes if not item.file], [item for item in outcomes if item.file]

    def of_whole(self, commit: str, commands: Commands) -> list[Outcome]:
        change = between(self._project.repo, self._start, commit)
        outcomes = self._run(commit, self._with(commands))
        items = self.items(commands)
        if modules := tampering.edited_doctests(self._project, change, items):
            outcomes.append(doubt(*_EDITED_TESTS, f"the lane changed or removed a doctest in {listed(modules)}"))
        elif restored := tampering.restored_tests(self._project, change, items):
            outcomes += self._without_its_tests(commit, restored, commands, outcomes)
        if self._records:
            from aunx.gate import findings

            outcomes += findings.judge(Subject(self._project, lambda: self._start, commit=commit), self._records)
        return [*outcomes, *tampering.edited_rules(self._project, change), *suite.watch(self._project, change)]

    def _without_its_tests(
        self, commit: str, restored: commits.Edits, commands: Commands, outcomes: list[Outcome]
    ) -> Iterator[Outcome]:
        """A pass that needs the lane's edits to the tests is the lane's own word."""
        passed = {(item.kind, item.id) for item in outcomes if item.passed}
        due = [
            (kind, file.holding(items))
            for kind, file in self._with(commands)
            if (items := file.with_needs(item for item in file.items if item.runs))
            and any((kind.name, item.id) in passed for item in items)
        ]
        again = self._run(commits.commit(self._project, commit, (restored, "With the user's tests")), due)
        if lost := [item for item in again if not item.passed and (item.kind, item.id) in passed]:
            paths = clip(", ".join(restored), 400)
            evidence = f"{', '.join(item.id for item in lost)} passed only with the lane's version of {paths}"
            yield doubt(*_EDITED_TESTS, f"{evidence}\n{lost[0].evidence}")

    def _with(self, commands: Commands) -> list[Claims]:
        checks = [
            Check(id=id, definition={"command": one}, command=one, timeout=VERIFY_SECONDS)
            for id, one in commands.items()
        ]
        given = ClaimsFile(self._project.root / _NO_FILE, checks, _NO_FILE, parallel=False)
        return [*self._declared, (CHECKS, given)] if checks else self._declared

    def _run(self, commit: str, claims: Sequence[Claims]) -> list[Outcome]:
        """In a fresh export, so what passes is what the commit holds, and not what was left in the lane's copy."""
        if not claims:
            return []
        with snapshot.export(self._project, commit) as export:
            context = Context(self._project, self._base, root=export.root, head=commit, env=export.env)
            context.local_only = self._private
            return [
                replace(outcome, file=None) if file.path.name == _NO_FILE else outcome
                for kind, file in claims
                for outcome in kind.run(file, context)
            ]
