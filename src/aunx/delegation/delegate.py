"""One delegation: explain, plan, wait for approval, build, judge."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct, field

from aunx import files
from aunx.delegation import commits, show, verdict
from aunx.delegation.acceptance import Acceptance, numbered
from aunx.delegation.assignment import Assignment, assign, title_of
from aunx.delegation.build import Build, build
from aunx.delegation.judging import Judged, judge
from aunx.delegation.options import Options
from aunx.dispatch.secrecy import is_any_private
from aunx.errors import AunxError
from aunx.lanes.brief import verify_commands
from aunx.project import Project

if TYPE_CHECKING:
    from aunx.review.run import Brief

_PRIVATE_PLAN = ".private.md"  # such a plan may quote private files, so the work that it starts is private too


class Delegation(Struct, kw_only=True):
    assignment: Assignment
    base: str
    uncommitted: list[str]
    plan: str | None = None
    refused: bool = False
    built: Build | None = None
    branch: str | None = None
    judged: Judged = field(default_factory=Judged)
    notes: list[str] = []

    @property
    def verdict(self) -> verdict.Verdict:
        return "NOT_APPROVED" if self.refused else verdict.verdict_of(self.judged.items)

    @property
    def exit_code(self) -> int:
        return verdict.exit_code(self.verdict, self.judged.items)

    def as_json(self) -> dict[str, Any]:
        built = self.built or Build(lane="", family=None)
        return {
            "verdict": self.verdict,
            "passed": self.verdict == "PASS",
            "branch": self.branch,
            "commit": built.commit,
            "base": self.base,
            "files": built.files,
            "lane": built.lane or None,
            "route": self.assignment.route.as_json(),
            "plan": self.plan,
            "said": built.said,
            "cost": built.cost,
            **self.judged.as_json(),
            "uncommitted": self.uncommitted,
            "notes": self.notes,
        }


def delegate(
    project: Project, task: str | Path, options: Options, *, mode: str | None, plan: Path | None
) -> Delegation:
    """`task` is the text, or the path of a brief. `plan` is a plan that is already written."""
    start = commits.head(project)
    text, verify, brief = _read_task(project, task)
    inputs = [path for path in (task, plan) if isinstance(path, Path)]
    is_private_plan = any(path.name.endswith(_PRIVATE_PLAN) for path in inputs)
    private = options.private or is_private_plan or is_any_private(project, inputs)
    given = files.read_text(plan).strip() if plan else None
    ask, spec = ("", text) if brief else (text, None)
    route = assign(project, ask, spec=spec, private=private, mode=mode, flags=options.flags)
    assignment = Assignment(title=title_of(text), text=text, route=route)
    if options.branch:
        commits.check_branch(project.repo, options.branch)
    acceptance = Acceptance(project, start, private=route.private)
    commands = numbered("verify", [*verify, *options.verify])
    checks = acceptance.items(commands)
    result = Delegation(assignment=assignment, base=start, uncommitted=commits.uncommitted(project), plan=given)
    show.route(route)
    show.footing(start, len(checks), result.uncommitted)
    if (given or not route.one_shot) and not _planned(project, result, options):
        return result
    show.step(f"{route.lane} is building in its own copy")
    built = result.built = build(project, assignment, start, checks, timeout=options.timeout, plan=result.plan or "")
    result.notes += built.notes
    if built.commit:  # at once, so that an interrupted judging loses no work
        result.branch = commits.new_branch(project.repo, built.commit, assignment.title, options.branch)
    show.built(built, result.branch)
    result.judged = Judged(built.faults)
    if built.commit and not built.faults:
        result.judged = judge(
            project,
            acceptance,
            start,
            built.commit,
            [built],
            commands=commands,
            waive=options.waive,
            private=route.private,
            brief=brief,
        )
    return result


def _read_task(project: Project, task: str | Path) -> tuple[str, list[str], "Brief | None"]:
    text = (files.read_text(task) if isinstance(task, Path) else task).strip()
    if not text:
        raise AunxError(f"{task}: the brief is empty" if isinstance(task, Path) else "the task is empty")
    if not isinstance(task, Path):
        return text, [], None
    if re.search(r"(?im)^## Task class[ \t]*\n\s{0,20}`?read_only`?[ \t]*$", text):
        raise AunxError(f"{task}: a read_only task has no branch to judge; use `aunx read` or `aunx cli-run --audit`")
    from aunx.review.run import Brief

    return text, verify_commands(text, task), Brief(project.name_of(task), text)


def _planned(project: Project, result: Delegation, options: Options) -> bool:
    """Whether there is now a plan that the user approves."""
    again = "run again with --yes"
    if not result.plan:
        from aunx.delegation.planning import Planning

        planning = Planning(project, result.assignment, options.timeout)
        show.planning(result.assignment.route, planning.researchers, planning.planners)
        drafted = planning.draft(result.base)
        result.plan, result.notes = drafted.plan, drafted.notes
        show.notes(drafted.notes)
        if result.plan is None:
            result.judged = Judged([verdict.doubt("plan", "There is a plan", drafted.problem, state=verdict.NO_ANSWER)])
            return False
        if not options.yes:
            suffix = _PRIVATE_PLAN if result.assignment.route.private else ".md"
            saved = project.state_folder / "plans" / (commits.slug(result.assignment.title) + suffix)
            files.write_atomically(saved, f"{result.plan}\n".encode(errors="replace"))
            again = f"to build this plan, edited or not, run again with {show.words('--plan', str(saved), '--yes')}"
    show.plan(result.plan)
    result.refused = not show.approved(options.yes, "Build this plan?", again)
    return not result.refused
