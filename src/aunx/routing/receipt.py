"""A route in lines for people: first those that the Node tool prints, then the rest."""

from collections.abc import Iterator, Mapping

from aunx.routing.agents import MODES
from aunx.routing.route import Route
from aunx.routing.stack import Assignment, Stack, describe
from aunx.text import counted

_PURPOSES = {
    "plan": "Open questions and unknown causes get the deepest reasoning.",
    "build": "A bounded change needs an agent that can edit files and run checks.",
    "review": "A review is worth most from another model family.",
    "verify": "A claim holds only once someone has tried it.",
    "research": "Facts that change need live sources.",
    "bulk": "Mechanical work over many items needs little reasoning.",
    "read": "An answer from existing files needs no edits.",
    "private": "Private work stays on this machine.",
    "fan-out": "One call starts several workers.",
    "long-context": "The input is larger than the main agent can hold.",
}


def suggestion(route: Route, roles: Mapping[str, Assignment] | None) -> Iterator[str]:
    """`roles` are those of the manifest, if there is one."""
    if route.role is None:
        yield "Suggestion: unknown task category. Say what you want done, or decide with your ROUTING.md."
    else:
        yield f"Suggestion: {route.role} | tier: {route.tier} model | effort: {route.effort}"
        yield f"Agent: {route.agent or 'none'}" + (". Name one plane." if route.needs_plane else "")
        if roles and route.role in roles:
            yield "Your stack: " + "".join(c if c.isprintable() else " " for c in describe(roles[route.role]))
        yield f"{_PURPOSES[route.role]} Confirm against your ROUTING.md."
    if roles is None:
        yield "No install found; run `aunx init`, or name your rules folder with --dir."


def details(route: Route) -> Iterator[tuple[str, str]]:
    """Labels and their texts."""
    yield "Stakes", route.stakes + (f" ({', '.join(route.domains)})" if route.domains else "")
    yield "Task complexity", f"{route.complexity.upper()}, using {route.model or f'the {route.tier} model'}"
    yield "Score", f"{route.score}, {route.level}"
    if route.planes:
        yield "Planes", ", ".join(route.planes) + (f" ({route.file})" if route.file else "")
    yield "Strategy", route.strategy + (", two reviewer families" if route.families > 1 else "")
    if "mode" in route.sources and route.role in ("build", "bulk", "plan"):
        depth = f"{counted(route.researchers, 'researcher')} ({route.mode} mode: {MODES[route.mode].approach})"
        yield "Planning", "none, the work is one-shot" if route.one_shot else depth
    if route.lane:
        settings = {"lane": route.lane, "provider": route.provider, "model": route.model, "effort": route.effort}
        for name, value in settings.items():
            if value:
                yield name.title(), f"{value} ({route.sources[name]})"
        yield "Readiness", route.readiness or ""
    for skip in route.skipped:
        yield "Skipped", f"{skip.lane}: {skip.reason}"
    for reason in route.reasons:
        yield "Why", reason


def stack_lines(stack: Stack) -> Iterator[tuple[str, str]]:
    yield "main", stack.main.name if stack.main else "none selected"
    for role, entry in stack.roles.items():
        yield role, f"{entry.tier:<16}{describe(entry)}"
