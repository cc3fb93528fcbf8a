"""A wave: show the plan, wait for approval, build its slices, judge the merged result."""

from pathlib import Path
from typing import Any

from msgspec import Struct, field

from aunx.delegation import commits, plan_file, scope, show, verdict
from aunx.delegation.acceptance import Acceptance, numbered
from aunx.delegation.assignment import Assignment, assign, title_of
from aunx.delegation.judging import Judged, judge
from aunx.delegation.options import Options
from aunx.delegation.plan_file import Plan, Slice
from aunx.delegation.slices import Part, Slices, commands_of
from aunx.dispatch.secrecy import is_any_private, withheld
from aunx.errors import AunxError
from aunx.outcome import Outcome
from aunx.project import Project
from aunx.text import listed


class Wave(Struct, kw_only=True):
    parts: list[Part]
    base: str
    budget: int | None
    uncommitted: list[str]
    refused: bool = False
    commit: str | None = None
    branch: str | None = None
    judged: Judged = field(default_factory=Judged)

    @property
    def items(self) -> list[Outcome]:
        return [*(item for part in self.parts for item in part.items), *self.judged.items]

    @property
    def verdict(self) -> verdict.Verdict:
        return "NOT_APPROVED" if self.refused else verdict.verdict_of(self.items)

    @property
    def exit_code(self) -> int:
        return verdict.exit_code(self.verdict, self.items)

    def as_json(self) -> dict[str, Any]:
        calls = sum(part.built.calls for part in self.parts if part.built)
        return {
            "verdict": self.verdict,
            "passed": self.verdict == "PASS",
            "branch": self.branch,
            "commit": self.commit,
            "base": self.base,
            "budget": self.budget,
            "calls": calls,
            "slices": [part.as_json() for part in self.parts],
            **self.judged.as_json(),
            "uncommitted": self.uncommitted,
        }


def wave(project: Project, path: Path, options: Options, *, jobs: int, fresh: bool) -> Wave:
    plan = plan_file.load(path, project.root)
    start = commits.head(project)
    private = options.private or is_any_private(project, [path])
    assignments = _assignments(project, plan, start, options, private)
    if options.branch:
        commits.check_branch(project.repo, options.branch)
    private = any(assignment.route.private for assignment in assignments.values())
    acceptance = Acceptance(project, start, private=private)
    shared = numbered("verify", [*plan.checks, *options.verify])
    commands = {**{id: check for slice in plan.slices for id, check in commands_of(slice).items()}, **shared}
    slices = Slices(project, plan, start, assignments, acceptance)
    parts = list(slices.parts.values())
    result = Wave(parts=parts, base=start, budget=plan.budget, uncommitted=commits.uncommitted(project))
    with slices.kept.locked():
        if not fresh:
            slices.resume()
        show.slices(plan, parts, bool(acceptance.items(shared)))
        show.footing(start, len(acceptance.items(commands)), result.uncommitted)
        result.refused = not show.approved(options.yes, "Run this wave?", "run again with --yes")
        if not result.refused:
            slices.run(options, jobs)
        if all(part.may_merge for part in parts):
            result.commit = slices.merged()
    if result.commit:
        result.branch = commits.new_branch(project.repo, result.commit, path.stem, options.branch)
        show.step(f"Judging the merged result, on the branch {result.branch}")
        result.judged = judge(
            project,
            acceptance,
            start,
            result.commit,
            [part.built for part in parts if part.built],
            commands=commands,
            waive=options.waive,
            private=private,
        )
        result.judged.items += _unchecked(plan, result)
    return result


def _unchecked(plan: Plan, result: Wave) -> list[Outcome]:
    """One slice's checks do not speak for another's work."""
    own = {id for slice in plan.slices for id in commands_of(slice)}
    shared = [item for item in result.judged.items if item.file or item.id not in own]
    bare = [part.id for part in result.parts if part.verdict == "UNCHECKED"]
    is_said = any(item.id == "no-checks" for item in shared)
    return verdict.unless_checked(shared, f"the slice {listed(bare)}") if bare and not is_said else []


def _assignments(project: Project, plan: Plan, start: str, options: Options, private: bool) -> dict[str, Assignment]:
    is_withheld = withheld(project, start)
    assignments: dict[str, Assignment] = {}

    def is_private(slice: Slice) -> bool:
        names = (project.prefix + name.removeprefix("./").rstrip("/") for name in slice.files)
        # What a slice made from private files is not for a remote lane to build on.
        inherits = any(assignments[need].route.private for need in slice.needs)
        matched = list(filter(scope.allows(slice.files, project.prefix), project.repo.entries(start)))
        is_all_withheld = bool(matched) and all(map(is_withheld, matched))
        return (
            private
            or inherits
            or is_all_withheld
            or any(is_withheld(name) or is_withheld(f"{name}/_") for name in names)
        )

    for slice in plan.slices:
        flags = {**options.flags, "lane": options.flags.get("lane") or slice.lane}
        try:
            route = assign(project, slice.task, spec="\n".join(slice.files), private=is_private(slice), flags=flags)
        except AunxError as error:
            raise AunxError(f"{plan.path}: slice {slice.id}: {error}") from error
        assignments[slice.id] = Assignment(title=title_of(slice.task), text=slice.task, route=route, files=slice.files)
    return assignments
