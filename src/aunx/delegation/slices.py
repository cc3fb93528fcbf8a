"""Builds and checks the slices of a wave side by side, each on the work of those that it needs."""

import threading
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from aunx.claims.schedule import run_when_ready
from aunx.delegation import commits, scope, show
from aunx.delegation.acceptance import Acceptance, Commands, numbered
from aunx.delegation.assignment import Assignment
from aunx.delegation.build import Build, build, message
from aunx.delegation.kept import KeptWork
from aunx.delegation.options import Options
from aunx.delegation.plan_file import Plan, Slice
from aunx.delegation.verdict import Verdict, verdict_of, waived
from aunx.digest import digest
from aunx.gate.decision import objection
from aunx.outcome import Outcome
from aunx.process.threads import stop_if_asked
from aunx.project import Project

DEFERRED = "left for the merged result"
_WHOLE = "the merged result"  # no slice can have this id


class Part(Struct, kw_only=True):
    """What became of one slice."""

    id: str
    assignment: Assignment
    built: Build | None = None
    resumed: bool = False
    items: list[Outcome] = []
    verdict: Verdict | Literal["UNCHECKED", "NOT_RUN"] = "NOT_RUN"

    @property
    def may_merge(self) -> bool:
        """An UNCHECKED slice broke no rule, and is left to the checks of the merged result."""
        return self.verdict in ("PASS", "UNCHECKED")

    def as_json(self) -> dict[str, Any]:
        built = self.built or Build(lane="", family=None)
        return {
            "id": self.id,
            "verdict": self.verdict,
            "resumed": self.resumed,
            "lane": built.lane or None,
            "commit": built.commit,
            "files": built.files,
            "said": built.said,
            "cost": built.cost,
            "route": self.assignment.route.as_json(),
            "items": self.items,
            "notes": built.notes,
        }


def commands_of(slice: Slice) -> Commands:
    return numbered(f"{slice.id}.check", slice.checks)


class Slices:
    def __init__(
        self, project: Project, plan: Plan, start: str, assignments: Mapping[str, Assignment], acceptance: Acceptance
    ) -> None:
        self._project, self._plan, self._start, self._acceptance = project, plan, start, acceptance
        self.kept = KeptWork(project, plan.path)
        self.parts = {slice.id: Part(id=slice.id, assignment=assignments[slice.id]) for slice in plan.slices}
        self._edits: dict[str, commits.Edits] = {}  # of each slice that is built
        self._failing_before: dict[str, set[str]] = {}  # by commit, the project's checks that do not pass there
        self._lock, self._trying_before = threading.Lock(), threading.Lock()
        self._spare_calls: int | None = None

    def resume(self) -> None:
        """Take up what an earlier run built from the same task, the same files and the same work of others."""
        for slice in self._plan.slices:
            is_ready = all(need in self._edits for need in slice.needs)
            if is_ready and (built := self.kept.find(slice.id, self._key(slice))):
                self._take(slice, built)
                self.parts[slice.id].resumed = True

    def run(self, options: Options, jobs: int) -> None:
        due = sum(part.built is None for part in self.parts.values())
        self._spare_calls = None if self._plan.budget is None else self._plan.budget - due

        def work(slice: Slice) -> None:
            stop_if_asked()
            if all(self.parts[need].may_merge for need in slice.needs):
                self._run_one(slice, options)
            show.part(self.parts[slice.id])

        run_when_ready(work, self._plan.slices, jobs)

    def merged(self) -> str:
        """The same work on the same start is the same commit, so a rerun makes no second branch."""
        key = digest(self._start, [self._edits[slice.id] for slice in self._plan.slices])
        if (known := self.kept.find(_WHOLE, key)) and known.commit:
            return known.commit
        built = [(part, part.built) for part in self.parts.values() if part.built]
        steps = ((self._edits[part.id], message(part.assignment, work.lane)) for part, work in built)
        commit = commits.commit(self._project, self._start, *steps)
        self.kept.keep(_WHOLE, key, Build(lane="", family=None, commit=commit))
        return commit

    def _with(self, slices: Iterable[Slice]) -> str:
        """The start, with the work of these slices and of those that they need."""
        ids = [slice.id for slice in self._plan.order.with_needs(slices)]
        edits = {path: entry for id in ids for path, entry in self._edits[id].items()}
        return commits.commit(self._project, self._start, (edits, f"With {', '.join(ids)}")) if ids else self._start

    def _run_one(self, slice: Slice, options: Options) -> None:
        part, commands = self.parts[slice.id], commands_of(slice)
        base = self._with(self._plan.order.by_id[need] for need in slice.needs)
        if part.built is None:
            checks = [item for item in self._acceptance.items(commands) if item.id in commands]
            built = build(
                self._project, part.assignment, base, checks, timeout=options.timeout, may_fall_back=self._spend_spare
            )
            self._take(slice, built)
            self.kept.keep(slice.id, "" if built.faults else self._key(slice), built)
            commit = built.commit
        else:
            built, commit = part.built, self._with([slice])
        part.items = built.faults or self._collisions(slice)
        if commit and not part.items:
            part.items = waived(self._checked(base, commit, commands), options.waive)
        part.verdict = verdict_of(part.items)
        if part.verdict == "PASS" and not any(item.verdict == "PASS" for item in part.items):
            part.verdict = "UNCHECKED"
        if part.verdict == "FAIL" and not built.faults:
            self.kept.keep(slice.id, "", built)

    def _take(self, slice: Slice, built: Build) -> None:
        self.parts[slice.id].built = built
        if built.commit and not built.faults:
            self._edits[slice.id] = commits.edits_between(self._project.repo, f"{built.commit}^", built.commit)

    def _key(self, slice: Slice) -> str:
        is_its = scope.allows(slice.files, self._project.prefix)
        own = [(path, entry) for path, entry in self._project.repo.entries(self._start).items() if is_its(path)]
        needs = [self._edits[need] for need in slice.needs]
        # What was built in private is not for a later run to show to a remote reviewer.
        private = ["private"] * self.parts[slice.id].assignment.route.private
        return digest(self._project.prefix, slice.task, slice.files, slice.lane, own, needs, *private)

    def _collisions(self, slice: Slice) -> list[Outcome]:
        """The plan was refused if its patterns overlap. This is for a folder that was named like a file."""
        others = {path for id, edits in list(self._edits.items()) if id != slice.id for path in edits}
        if shared := commits.clashing(self._edits[slice.id], others):
            return [objection("overlap", "No other slice changes its files", f"another changed {min(shared)}")]
        return []

    def _checked(self, base: str, commit: str, commands: Commands) -> list[Outcome]:
        """A slice must break none of the project's checks. One that failed without it may need the other slices."""
        own, shared = self._acceptance.of_slice(commit, commands)
        if all(item.passed for item in shared):
            return [*shared, *own]
        with self._trying_before:
            if base not in self._failing_before:
                before = self._acceptance.of_slice(base, {})[1]
                self._failing_before[base] = {item.id for item in before if not item.passed}
        waits = self._failing_before[base]
        return [
            *(replace(i, passed=True, state=DEFERRED) if not i.passed and i.id in waits else i for i in shared),
            *own,
        ]

    def _spend_spare(self) -> bool:
        with self._lock:
            if self._spare_calls is not None:
                self._spare_calls -= 1
            return self._spare_calls is None or self._spare_calls >= 0
