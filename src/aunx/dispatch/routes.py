"""One pipeline for task text and for changes: assess, adjust, select."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from aunx.config.routing import Law
from aunx.dispatch import documents
from aunx.dispatch.roster import author, candidates, selected
from aunx.errors import AunxError
from aunx.pick import Flags
from aunx.project import Project
from aunx.routing.adjust import Adjuster, Rules, adjust
from aunx.routing.agents import MODES
from aunx.routing.paths import matcher
from aunx.routing.route import Raise, Route, Work
from aunx.routing.strategy import conclude, first_rule

if TYPE_CHECKING:
    from aunx.change import Change
    from aunx.privacy import Privacy


def route_change(
    project: Project,
    change: "Change",
    *,
    private: bool = False,
    privacy: "Privacy | None" = None,
    flags: Flags | None = None,
    floors: Sequence[Raise] = (),
    task: str | None = None,
) -> Route:
    """The route of a review. If any file that a model must see is private, only local lanes are picked."""
    from aunx.routing.assess_change import assess_change

    prefix = project.prefix
    has_pages = any(not file.path.endswith(".py") for file in change.files)  # spares a commit of code a call to git
    obeyed = documents.instruction_files(project) if has_pages else set()
    by_law = matcher([path for law in project.policy.laws if law.stakes != "low" for path in law.paths])
    assessed, work = assess_change(
        change.files,
        documents.domain_rows(project),
        lambda path: path in obeyed or by_law(path.removeprefix(prefix)),
        prefix,
    )
    route = _adjusted(project, assessed, work, floors, task)
    inert = set(route.inert)
    shown = [path for file in change.files if file.path not in inert for path in (file.path, file.old_path)]
    route.private = private or bool(selected(project) and _any_private(project, shown, privacy, change.base))
    return _with_lane(project, route, work, flags) if route.stakes != "low" else route


def route_task(
    project: Project,
    text: str,
    *,
    private: bool = False,
    role: str | None = None,
    agent: str | None = None,
    spec: str | None = None,
    mode: str | None = None,
    size: Mapping[str, int] | None = None,
    flags: Flags | None = None,
    floors: Sequence[Raise] = (),
    task: str | None = None,
) -> Route:
    """The route of a request.

    `role` or `agent` stands in for what the text asks. `spec` is the text of a specification to build. `size` may hold
    files, lines, dependencies and minutes; `flags` a lane, provider, model and effort. `task` is an id under which the
    route's floor is kept.
    """
    from aunx.routing.assess_task import assess_task

    rows = documents.domain_rows(project)
    assessed, work = assess_task(text, rows, role=role, agent=agent, spec=spec, size=size or {})
    route = _adjusted(project, assessed, work, floors, task)
    _set_mode(project, route, mode)
    if route.role is None or route.needs_plane:
        return route
    route.private = private or route.private or bool(selected(project) and _names_private(project, work.paths))
    rules = [("personal", project.personal.implement_rules), ("project", project.policy.implement_rules)]
    first = first_rule(rules, work, route) if spec is not None and route.role == "build" else None
    return _with_lane(project, route, work, flags, first)


def _adjusted(project: Project, assessed: Route, work: Work, floors: Sequence[Raise], task: str | None) -> Route:
    policy = project.policy
    laws, adjusters = _from_plugins(project)
    rules = Rules(policy.thresholds, policy.planes, [*policy.laws, *laws], _findings(project, work), adjusters, floors)
    if task is None:
        return adjust(assessed, work, rules)
    from aunx.dispatch.floors import kept_floor

    with kept_floor(project, task) as kept:
        route = adjust(assessed, work, rules._replace(floors=[*floors, kept.floor]))
        kept.keep(route)
    return route


def _from_plugins(project: Project) -> tuple[list[Law], list[Adjuster]]:
    if not project.plugin_names:
        return [], []
    from aunx.plugins import registered

    found = registered("adjusters", [], project.plugin_names)
    return [item for item in found if isinstance(item, Law)], [item for item in found if not isinstance(item, Law)]


def _findings(project: Project, work: Work) -> Counter[str]:
    if not work.paths or not (project.root / ".aunx/findings").is_dir():
        return Counter()
    from aunx.proof import ledger

    confirmed = (r for r in ledger.load(project) if r.verdict == "CONFIRMED" and r.state != "dismissed")
    return Counter(record.file.removeprefix(project.prefix) for record in confirmed if record.file)


def _any_private(project: Project, paths: Sequence[str], privacy: "Privacy | None", base: str) -> bool:
    from aunx.privacy import Privacy

    return any(map((Privacy(project, [base]) if privacy is None else privacy).covers, paths))


def _names_private(project: Project, paths: Sequence[str]) -> bool:
    """People give a path from wherever they stand."""
    if not paths:
        return False
    from aunx.dispatch.secrecy import is_any_private

    named = [os.path.expanduser(path) for path in paths if path.isprintable()]
    places = [start / path for start in {Path.cwd(), project.root} for path in named]
    return is_any_private(project, [*places, *filter(os.path.lexists, (project.top / path for path in named))])


def _set_mode(project: Project, route: Route, flag: str | None) -> None:
    given = (
        (flag, "flag"),
        (os.environ.get("AUNX_MODE"), "AUNX_MODE"),
        (project.personal.mode, "personal"),
        (project.policy.mode, "project"),
        ("default", "default"),
    )
    route.mode, source = next((mode, source) for mode, source in given if mode)
    if route.mode not in MODES:
        raise AunxError(f"unknown mode {route.mode} ({source}); the modes are {', '.join(MODES)}")
    route.sources["mode"] = source
    route.researchers = 0 if route.one_shot or route.role is None else MODES[route.mode].researchers


def _with_lane(
    project: Project, route: Route, work: Work, flags: Flags | None, first: tuple[str, Sequence[str]] | None = None
) -> Route:
    found = candidates(
        project,
        route.role or "build",
        route=route,
        private=route.private,
        isolated=work.kind == "change",
        flags=flags,
        first=first,
    )
    main = author(project)
    return conclude(route, found, main[0] if main else None)
