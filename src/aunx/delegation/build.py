"""Has a lane do an assignment in its own copy, and commits what it did."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from aunx import secrets
from aunx.claims.item import Item
from aunx.delegation import prompts, scope
from aunx.delegation.assignment import Assignment
from aunx.delegation.verdict import NO_ANSWER, doubt
from aunx.delegation.workspace import Workspace, workspace
from aunx.gate.decision import objection
from aunx.lanes.contract import Reply, Request
from aunx.lanes.runner import call
from aunx.outcome import Outcome
from aunx.pick import Pick
from aunx.project import Project
from aunx.text import clip, listed

_CHECKS_SHOWN = 40


class Build(Struct, kw_only=True):
    lane: str
    family: str | None
    commit: str | None = None  # None if it changed nothing
    files: list[str] = []
    faults: list[Outcome] = []  # no waiver lifts these
    said: str = ""  # the lane's own account, which counts for nothing
    notes: list[str] = []
    calls: int = 0
    cost: float | None = None


def build(
    project: Project,
    assignment: Assignment,
    start: str,
    checks: Sequence[Item],
    *,
    timeout: float,
    plan: str = "",
    may_fall_back: Callable[[], bool] = lambda: True,
) -> Build:
    """A lane that cannot serve gives way to the next, which gets a fresh copy."""
    picks, replies, notes = list(assignment.route.picks), [], []
    while True:
        pick = picks.pop(0)
        with workspace(project, start, local=pick.local) as copy:
            prompt = secrets.mask(_prompt(assignment, plan, checks, bool(copy.unseen) and not pick.local))
            request = Request(
                "build", prompt, prompts.BUILDER, timeout=timeout, cwd=copy.folder, edit=True, env=copy.env
            )
            replies.append(reply := call(project, pick, request))
            notes += [f"{pick.lane}: {note}" for note in reply.notes]
            # A refusal is not for another lane to get round, and a timeout has work to show.
            is_final = _finished(reply) or reply.outcome in ("refused", "timeout") or not picks
            if not is_final and may_fall_back():
                notes.append(f"{reply.problem}; {picks[0].lane} took over")
                continue
            if not is_final:
                notes.append(f"the budget left no call for {picks[0].lane} to take over")
            result = _collected(project, assignment, pick, reply, copy)
        costs = [reply.cost for reply in replies if reply.cost is not None]
        result.notes[:0] = notes
        result.calls, result.cost = len(replies), sum(costs) if costs else None
        return result


def _finished(reply: Reply) -> bool:
    """What the lane says counts for nothing, so neither does its saying nothing."""
    return reply.ok or (reply.outcome in ("empty", "no_output") and reply.ended is not None and reply.ended.code == 0)


def _collected(project: Project, assignment: Assignment, pick: Pick, reply: Reply, copy: Workspace) -> Build:
    edits, refused, ignored = copy.collect()
    faults = list(_faults(project, assignment, reply, list(edits), refused))
    return Build(
        lane=pick.lane,
        family=pick.family,
        commit=copy.keep(edits, message(assignment, pick.lane)) if edits else None,
        files=list(edits),
        faults=faults,
        notes=[f"git ignores these files of the lane's, so they were not kept: {listed(ignored)}"] * bool(ignored),
        said=clip(secrets.redact(reply.text), 2000),
    )


def message(assignment: Assignment, lane: str) -> str:
    is_told = assignment.text != assignment.title and not assignment.route.private  # the branch may be pushed
    body = f"{clip(assignment.text, 2000)}\n\n" if is_told else ""
    return f"{assignment.title}\n\n{body}Aunx-Lane: {lane}\n"


def _faults(
    project: Project, assignment: Assignment, reply: Reply, changed: list[str], refused: list[str]
) -> Iterator[Outcome]:
    if not _finished(reply):
        yield doubt("lane", "The lane finished its work", reply.problem, state=NO_ANSWER)
    elif not (changed or refused):
        denied = f"; {reply.refusals} of its tool calls were denied" if reply.refusals else ""
        yield objection("no-change", "The lane did the work", f"it changed no file that git would commit{denied}")
    if refused:
        evidence = f"it wrote {listed(refused)}, which it was not given; that part is left out"
        yield objection("private", "The lane leaves alone what was kept from it", evidence)
    is_allowed = scope.allows(assignment.files, project.prefix)
    if assignment.files and (outside := [path for path in changed if not is_allowed(path)]):
        yield objection("outside", f"It changes only {listed(assignment.files)}", f"it also changed {listed(outside)}")


def _prompt(assignment: Assignment, plan: str, checks: Sequence[Item], withheld: bool) -> str:
    sections = [f"# Task\n\n{assignment.text}"]
    if plan:
        sections.append(f"# The approved plan\n\n{plan}")
    if assignment.files:
        rule = "Change nothing else: work that does is refused. Others are working on other files."
        sections.append("\n".join(["# Your files\n", *(f"- {name}" for name in assignment.files), f"\n{rule}"]))
    if rows := [f"- {clip(text, 300)}" for item in checks if (text := item.claim or item.runs)]:
        sections.append("\n".join(["# What will be checked\n", *rows[-_CHECKS_SHOWN:]]))
    return "\n\n".join([*sections, *[prompts.WITHHELD] * withheld])
