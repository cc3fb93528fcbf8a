"""Planes, laws, plugins and floors. Each can raise a route, and none can lower it.

A plugin registers, through `aunx_register_adjusters`, a `Law` or a function `(work, route) -> Raise | None`.
"""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from aunx.config.routing import Law, Plane, Thresholds
from aunx.errors import AunxError
from aunx.routing import score
from aunx.routing.paths import matcher
from aunx.routing.route import COMPLEXITIES, EFFORTS, STAKES, TIERS, Floor, Raise, Route, Work
from aunx.routing.words import Phrases
from aunx.text import listed

__all__ = ["Adjuster", "Law", "Raise", "Route", "Rules", "Work", "adjust"]

Adjuster = Callable[[Work, Route], Raise | None]
CONFIDENT = 0.55


class Rules(NamedTuple):
    thresholds: Thresholds = Thresholds()
    planes: Mapping[str, Plane | list[str]] = {}
    laws: Sequence[Law] = ()
    findings: Mapping[str, int] = {}  # by file, how many earlier findings were CONFIRMED
    adjusters: Sequence[Adjuster] = ()
    floors: Sequence[Raise] = ()


def adjust(assessed: Route, work: Work, rules: Rules) -> Route:
    route = msgspec.structs.replace(assessed, reasons=[*assessed.reasons])
    _find_planes(route, work, rules.planes)
    stopped = work.kind == "task" and bool(rules.planes) and not route.planes
    laws = _matching_laws(work, rules)
    for law in laws:
        _lift(route, Raise(why=f"the law {law.name}", stakes=law.stakes))
    if not stopped:
        _boost(route, laws)
    for adjuster in rules.adjusters:
        _settle(route, rules.thresholds)
        _lift(route, _ask(adjuster, work, route))
    for floor in rules.floors:
        _lift(route, floor)
    _settle(route, rules.thresholds)
    if stopped:
        route.agent, route.needs_plane = None, True
        route.reasons.append(f"nobody gets it until it names a plane: {listed(list(rules.planes), 12)}")
    else:
        _choose_agent(route, work, laws)
    return route


def _find_planes(route: Route, work: Work, planes: Mapping[str, Plane | list[str]]) -> None:
    if not planes:
        return
    files = {name: plane.files if isinstance(plane, Plane) else plane for name, plane in planes.items()}
    text = f" {_spaced(work.text)} " if work.kind == "task" else ""
    paths = [*work.paths, *route.inert]
    route.planes = [name for name in files if f" {_spaced(name)} " in text or any(map(matcher(files[name]), paths))]
    if len(route.planes) == 1:
        route.file = next(iter(files[route.planes[0]]), None)


def _spaced(text: str) -> str:
    return " ".join("".join(c if c.isalnum() or c == "-" else " " for c in text.lower()).split())


def _matching_laws(work: Work, rules: Rules) -> list[Law]:
    laws = [law for law in rules.laws if law.confidence >= CONFIDENT]
    phrases = Phrases(work.text if any(law.keywords for law in laws) else "")
    found = [law for law in laws if phrases.first(law.keywords) or any(map(matcher(law.paths), work.paths))]
    for path in work.paths:
        if count := rules.findings.get(path):
            confidence = min(0.5 + 0.1 * count, 1)
            found.append(Law(name=f"earlier findings in {path}", paths=[path], confidence=confidence))
    return found


def _boost(route: Route, laws: list[Law]) -> None:
    if not laws:
        return
    top = max(law.confidence for law in laws)
    trap = score.half_up(10 + 10 * top) if any("trap" in law.tags for law in laws) else 0
    boost = trap + (5 if len(laws) > 1 else 0) + score.half_up(20 * (top - CONFIDENT))
    route.points = min(route.points + boost, 100)
    route.laws = [law.name for law in laws]
    route.reasons.append(f"score +{boost} by {listed(route.laws, 3)}")


def _ask(adjuster: Adjuster, work: Work, route: Route) -> Raise:
    name = getattr(adjuster, "__name__", type(adjuster).__name__)
    try:
        # Copies, so that what it returns is its only way to change the route.
        answer = adjuster(copy.deepcopy(work), copy.deepcopy(route)) or Raise()
        floors = msgspec.convert(msgspec.structs.asdict(answer), Raise)
        EFFORTS.index(floors.effort)
    except Exception as error:
        raise AunxError(f"the route adjuster {name} failed: {type(error).__name__}: {error}") from error
    return msgspec.structs.replace(floors, why=floors.why or f"the adjuster {name}")


def _lift(route: Route, floors: Raise) -> None:
    raised = []
    for name, ladder in (("stakes", STAKES), ("complexity", COMPLEXITIES), ("tier", TIERS), ("effort", EFFORTS)):
        if ladder.index(value := getattr(floors, name)) > ladder.index(getattr(route, name)):
            setattr(route, name, value)
            raised.append(f"{name} {value}")
    if floors.score > route.points:
        route.points = min(floors.score, 100)
        raised.append(f"score {score.half_up(route.points)}")
    tier = max(route.floor.tier, floors.tier, TIERS[COMPLEXITIES.index(floors.complexity)], key=TIERS.index)
    route.floor = Floor(tier, max(route.floor.effort, floors.effort, key=EFFORTS.index))
    route.tier = max(route.tier, tier, key=TIERS.index)
    if raised and floors.why:
        route.reasons.append(f"raised to {', '.join(raised)} by {floors.why}")


def _settle(route: Route, thresholds: Thresholds) -> None:
    """Apply the floors that follow from the stakes and the role, and name the score's level."""
    if route.stakes == "high":
        _lift(route, Raise(complexity="complex", effort="high"))
    if route.role == "review":
        _lift(route, Raise(effort="high"))
    route.score = score.half_up(route.points)
    route.level = score.level_of(route.points, thresholds)
    route.one_shot = route.one_shot and route.stakes == "low" and route.complexity == "trivial"
    if route.role == "review" and route.stakes != "low":
        route.families = 2 if route.stakes == "high" or route.level == "enterprise" else 1


def _choose_agent(route: Route, work: Work, laws: list[Law]) -> None:
    tags = {tag for law in laws for tag in law.tags}
    if work.kind == "change":
        if route.stakes != "low" and not work.paths and route.inert:
            # Something raised a change that is all prose, so a model sees it after all.
            route.inert = []
            _lift(route, Raise(complexity="standard"))
        if route.level != "simple" and route.stakes != "low":
            route.agent = "architect"
    elif route.role is None:
        return
    if "trap" in tags and route.score >= 26:
        route.agent = "architect"
    elif "provenance-failure" in tags and route.score < 51 and (work.kind == "task" or route.agent != "architect"):
        route.agent = "bug-triage-specialist"
