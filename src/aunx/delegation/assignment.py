"""A piece of work with its route. One delegation and each slice of a wave are resolved here."""

import re
from collections.abc import Sequence

from msgspec import Struct

from aunx import dispatch, secrets
from aunx.errors import AunxError
from aunx.lanes.registry import lane_named
from aunx.pick import Flags
from aunx.project import Project
from aunx.routing.route import Skip, why_skipped


class Assignment(Struct, kw_only=True):
    title: str  # the subject of its commit
    text: str
    route: dispatch.Route  # every one of its picks can write files
    files: Sequence[str] = ()  # all that it may change, from the project's root; empty for no limit


def assign(
    project: Project,
    text: str,
    *,
    spec: str | None = None,
    private: bool = False,
    mode: str | None = None,
    flags: Flags | None = None,
) -> dispatch.Route:
    """The route that `aunx route` gives for work that edits files. Any other request is routed as a build."""
    asked = dispatch.route_task(project, text, spec=spec, private=private, mode=mode)
    roles = ["bulk", "build"] if asked.role == "bulk" else ["build"]
    for role in roles:
        route = dispatch.route_task(project, text, role=role, spec=spec, private=asked.private, mode=mode, flags=flags)
        if all((lane := lane_named(project, pick.lane)) and lane.writes for pick in route.picks) and route.picks:
            route.reasons = [reason for reason in route.reasons if reason != f"role {role} was given"]
            return route
    if route.agent is None:
        raise AunxError(route.reasons[-1])
    raise no_lane("build", route.skipped, route.private)


def title_of(text: str) -> str:
    """A subject for the commit: a brief's ask, or the first line that is not a template's heading."""
    ask = re.split(r"(?im)^## The user's ask[ \t]*$", secrets.mask(text))[-1]
    lines = (line.strip() for line in ask.split("\n") if not re.fullmatch(r"(?i)#{2,} .*|# Task brief|<.*>|\|.*", line))
    first = next(filter(None, (line.lstrip("#> ") for line in lines)), "Delegated task")
    return " ".join(first.split()) if len(first) <= 72 else " ".join(first[:69].split()) + "..."


def no_lane(role: str, skipped: Sequence[Skip], private: bool) -> AunxError:
    why = why_skipped(skipped) or "select one in `ais`, or run `aunx init`"
    return AunxError(f"no {'local ' * private}lane can {role} this{' private work' * private} ({why})")
