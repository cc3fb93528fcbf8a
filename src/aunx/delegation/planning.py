"""Research, then a plan, made in a copy that is thrown away."""

from msgspec import Struct
from msgspec.structs import replace

from aunx import dispatch, files, secrets
from aunx.delegation import prompts
from aunx.delegation.assignment import Assignment, no_lane
from aunx.delegation.workspace import Workspace, workspace
from aunx.errors import AunxError
from aunx.lanes.ask import Asked, ask_text
from aunx.lanes.contract import Request
from aunx.lanes.prompt import data
from aunx.lanes.registry import lane_named, prompt_limit
from aunx.pick import Pick
from aunx.process import side_by_side
from aunx.project import Project
from aunx.routing.agents import MODES
from aunx.routing.slices import named_paths
from aunx.text import clip

_MOST_BYTES = 100_000


class Drafted(Struct):
    plan: str | None
    problem: str  # why there is none
    notes: list[str]


class Planning:
    """Lanes are chosen at once, so that the user sees them before any call."""

    def __init__(self, project: Project, assignment: Assignment, timeout: float) -> None:
        self._project, self._assignment, self._timeout = project, assignment, timeout
        route = assignment.route
        planners = self._candidates("plan")
        if not planners.picks:
            raise no_lane("plan", planners.skipped, route.private)
        self.planners = planners.picks
        self.researchers = (self._candidates("research").picks or self.planners) if route.researchers else []
        # An eighth of the prompt for the listing and for each report, and three for the files that the task names.
        self._share = prompt_limit(project, [*self.planners, *self.researchers], _MOST_BYTES) // 8

    def draft(self, start: str) -> Drafted:
        route = self._assignment.route
        # The plan goes on to the builder, so even a local planner sees private files only if the builder may.
        with workspace(self._project, start, local=route.private) as copy:
            task = f"# Task\n\n{self._assignment.text}\n\n{self._context(copy)}"
            angles = prompts.ANGLES if route.researchers > 1 else [f"Approach: {MODES[route.mode].approach}."]
            reports = side_by_side(
                lambda angle: self._ask("research", self.researchers, prompts.RESEARCHER, f"{task}\n\n{angle}", copy),
                angles[: route.researchers],
                route.researchers,
            )
            found = [data("research", clip(report.answer, self._share)) for report in reports if report.answer]
            planned = self._ask("plan", self.planners, prompts.PLANNER, "\n\n".join([task, *found]), copy)
        notes = [f"a researcher gave nothing: {report.problem}" for report in reports if not report.pick]
        notes += [note for asked in (*reports, planned) for note in asked.notes]
        return Drafted(planned.answer and secrets.mask(planned.answer), planned.problem, notes)

    def _candidates(self, role: str) -> dispatch.Candidates:
        route = self._assignment.route
        return dispatch.candidates(self._project, role, route=route, private=route.private)

    def _ask(self, role: str, picks: list[Pick], system: str, prompt: str, copy: Workspace) -> Asked[str]:
        """A lane with tools looks round the copy. One without has only the prompt."""
        asked: Asked[str] = Asked()
        for pick in picks:
            lane = lane_named(self._project, pick.lane)
            request = Request(role, secrets.mask(prompt), system, timeout=self._timeout)
            if lane and lane.writes:
                request = replace(request, cwd=copy.folder, audit=lane.read_only, env=copy.env)
            tried = ask_text(self._project, [pick], request)
            asked = Asked(tried.answer, tried.pick, [*asked.replies, *tried.replies])
            if asked.pick:
                break
        return asked

    def _context(self, copy: Workspace) -> str:
        prefix = self._project.prefix
        names = [name.removeprefix(prefix) for name in copy.names if name.startswith(prefix)]
        names.sort(key=lambda name: name.count("/"))
        blocks, room = [data("listing", "\n".join(names)[: self._share])], 3 * self._share
        for name in sorted({*named_paths(self._assignment.text)} & {*names}):
            try:
                text = files.read_text(copy.folder / name, room)
            except AunxError:
                continue
            room -= len(text)
            blocks.append(data("file", text, path=name))
        return "\n\n".join(blocks)
