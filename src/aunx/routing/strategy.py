"""The last step: the lanes that a spec's rule puts first, and whether work is done directly, delegated or split."""

from collections.abc import Iterable, Sequence

from aunx.config.routing import ImplementRule
from aunx.routing.catalog import AI, other_family
from aunx.routing.paths import matcher
from aunx.routing.route import Route, Strategy, Work
from aunx.routing.selection import Candidates
from aunx.routing.words import Phrases


def first_rule(
    tables: Iterable[tuple[str, Sequence[ImplementRule]]], work: Work, route: Route
) -> tuple[str, Sequence[str]] | None:
    """The name and the lanes of the first rule that the spec meets."""
    phrases = Phrases(work.text)
    for source, rules in tables:
        for number, rule in enumerate(rules, 1):
            if (
                (not rule.keywords or phrases.first(rule.keywords))
                and (not rule.paths or any(map(matcher(rule.paths), work.paths)))
                and (not rule.domains or set(rule.domains) & set(route.domains))
                and rule.stakes in (None, route.stakes)
                and len(work.paths) >= rule.min_files
            ):
                return f"{source} implement_rules[{rule.name or number}]", rule.lanes
    return None


def conclude(route: Route, found: Candidates, main: AI | None) -> Route:
    route.picks, route.skipped, route.readiness = found.picks, found.skipped, found.readiness
    route.sources = found.sources | route.sources
    route.reasons += found.reasons
    if pick := route.pick:
        route.lane, route.provider, route.model = pick.lane, pick.provider, pick.model
        route.effort = pick.effort or route.effort
        if route.role == "review":
            _note_independence(route, pick.family, main)
    elif route.private:
        route.reasons.append("no lane: the work is private, and no selected local lane can serve")
    else:
        route.reasons.append("no lane: " + ("none of `ais` can serve" if found.skipped else "`ais` selects none"))
    route.strategy, why = _strategy(route, main)
    route.reasons.append(f"{route.strategy}: {why}")
    return route


def _note_independence(route: Route, family: str | None, main: AI | None) -> None:
    author = main.family if main else None
    are_known = bool(family and author)
    is_own_lane = main is not None and route.lane == main.lane
    if not other_family(family, author) and (are_known or is_own_lane):
        route.self_check = True
        route.reasons.append("a self-check: the reviewer is of the author's own family")
    elif not are_known:
        route.reasons.append("independence is unverified: a model family is unknown")


def _strategy(route: Route, main: AI | None) -> tuple[Strategy, str]:
    if route.slices and route.role in ("build", "bulk"):
        return "wave", f"{len(route.slices)} slices share no file and need no order"
    if route.lane is None:
        return "direct", "there is no lane to hand it to"
    if main is None or route.lane != main.lane:
        return "delegate", "the lane is not the main agent"
    if route.role in ("review", "research"):
        return "delegate", f"{route.role} needs a context of its own"
    if route.role == "build" and (route.complexity == "complex" or route.level in ("complex", "enterprise")):
        return "delegate", "work this large or risky is built in a copy and reviewed"
    return "direct", "one bounded job for the main agent"
