"""Who is selected, who wrote the code, and which lanes this machine has."""

import os
from collections.abc import Sequence

from msgspec.structs import replace

from aunx.config.lanes import BUILD_ALIAS, LanePin, LaneSettings, for_role, lane_of, table_for
from aunx.config.load import personal_path
from aunx.errors import AunxError
from aunx.lanes.locate import find_command
from aunx.pick import PINS, Flags, Setting
from aunx.project import Project
from aunx.routing import catalog
from aunx.routing.catalog import AI
from aunx.routing.route import EFFORTS, Floor, Route
from aunx.routing.selection import FLAG, Candidates, Need, Offer, select
from aunx.routing.stack import NOBODY, ROLES, Stack, assign, default_main
from aunx.text import did_you_mean

# What each agent CLI sets for its child processes, and where it names its model.
_AGENT_VARIABLES = {
    "QWEN_CODE": ("qwen", "QWEN_CODE_MODEL"),
    "PI_CODING_AGENT": ("pi", "PI_MODEL"),
    "OPENCODE": ("opencode", ""),
    "CODEX_THREAD_ID": ("codex", ""),
    "GEMINI_CLI": ("gemini", ""),
    "CLAUDECODE": ("claude-code", ""),
}
_ISOLATED_ROLES = ("review", "verify")


def selected(project: Project) -> list[str]:
    """`ais`, from AUNX_AIS, the personal settings or the project."""
    if names := os.environ.get("AUNX_AIS", "").strip():
        return [] if names == "none" else split_names(names)
    return list(project.policy.ais if project.personal.ais is None else project.personal.ais)


def split_names(names: str) -> list[str]:
    return names.replace(",", " ").split()


def author(project: Project) -> tuple[AI, str] | None:
    """The main agent, and how we know it."""
    if name := os.environ.get("AUNX_MAIN"):
        return _facts(project, name), "AUNX_MAIN"
    configured = project.personal.main or project.policy.main
    main = _facts(project, configured) if configured else None
    running = [(variable, *about) for variable, about in _AGENT_VARIABLES.items() if os.environ.get(variable)]
    if running:
        # When one agent runs inside another, the outer one is the configured main and the inner one writes.
        variable, name, model = min(running, key=lambda agent: main is not None and agent[1] == main.id)
        ai = _facts(project, name)
        return replace(ai, family=catalog.family_of_model(os.environ.get(model)) or ai.family), variable
    return (main, "personal" if project.personal.main else "project") if main else None


def stack(project: Project, main: str | None = None, ais: Sequence[str] | None = None) -> Stack:
    """The role assignment. `main` and `ais` are flags: a name in them that nothing defines is an error."""
    for name in [*(ais or ()), *filter(None, [main])]:
        if not (catalog.find(name) or _settings(project, name).defines_lane or _plugin_lane(project, name)):
            names = [*catalog.CATALOG, *(lane for lane, own in project.personal.lanes.items() if own.defines_lane)]
            raise AunxError(f"unknown AI {name}; {did_you_mean(name, names)}the choices are {', '.join(names)}")
    chosen = _unique([_facts(project, name) for name in (selected(project) if ais is None else ais)])
    if main is None:
        known = author(project)
        fits = known and (ais is None or any(ai.id == known[0].id for ai in chosen))
        return assign(chosen, known[0] if known and fits else default_main(chosen))
    agent = _facts(project, main)
    if agent.kind == "local-runtime":
        raise AunxError(f"{main} runs models and is no agent, so it cannot be the main one")
    if ais is not None and all(ai.id != agent.id for ai in chosen):
        raise AunxError(f"the main agent {main} is not among the selected AIs; add it to --ais")
    return assign(chosen, agent)


def candidates(
    project: Project,
    role: str,
    *,
    route: Route | None = None,
    private: bool = False,
    unlike: str | None = None,
    isolated: bool | None = None,
    flags: Flags | None = None,
    first: tuple[str, Sequence[str]] | None = None,
) -> Candidates:
    """The lanes that can serve `role`, best first.

    `isolated` keeps only lanes that can run without tools, which is the default for review and verification.
    `route` gives the tier, the effort and the floor; without one, review's effort is high.
    `first` is a source and the lanes that it puts ahead of the preferences.
    """
    if role not in ROLES:
        raise AunxError(f"unknown role {role}; the roles are {', '.join(ROLES)}")
    judging = role in _ISOLATED_ROLES
    effort = route.effort if route else "high" if role == "review" else None
    known = author(project)
    need = Need(
        role=role,
        tier=route.tier if route else "working",
        effort=effort,
        floor=route.floor if route else Floor(effort=effort or "off"),
        private=private,
        main=known[0] if known else NOBODY,
        unlike=unlike,
        first=[*([first] if first else []), *_preferences(project, role)],
        pins=_pins(role, flags or {}),
    )
    ais = _unique([_facts(project, name) for name in selected(project)])
    found = select([_offer(project, ai, role, judging if isolated is None else isolated) for ai in ais], need)
    if known:
        found.sources["main"] = known[1]
    return found


def why_not_runnable(project: Project, name: str) -> str:
    """Whether or not `ais` selects the lane."""
    ai = _facts(project, name)
    if not ai.runner or ai.lane != name:
        return "unknown lane"
    return _offer(project, ai, "build", isolated=False).problem


def _unique(ais: list[AI]) -> list[AI]:
    return list({ai.lane: ai for ai in ais}.values())


def _preferences(project: Project, role: str) -> list[tuple[str, Sequence[str]]]:
    found: list[tuple[str, Sequence[str]]] = []
    for source, table in (("personal", project.personal.preferences), ("project", project.policy.preferences)):
        if unknown := table.keys() - {*ROLES, BUILD_ALIAS}:
            where = personal_path() if source == "personal" else project.policy_file
            raise AunxError(f"{where}: `preferences` has no role {min(unknown)}; the roles are {', '.join(ROLES)}")
        found.append((source, for_role(role, table) or []))
    return found


def _pins(role: str, flags: Flags) -> dict[str, Setting]:
    pins = {}
    for name in PINS:
        general = f"AUNX_{name.upper()}"
        special = f"{general}_{role.upper().replace('-', '_')}"
        given = [(flags.get(name), FLAG), *((os.environ.get(variable), variable) for variable in (special, general))]
        if pin := next((Setting(value, source) for value, source in given if value), None):
            pins[name] = pin
    if (effort := pins.get("effort")) and effort.value not in (*EFFORTS, "auto"):
        raise AunxError(f"unknown effort {effort.value} ({effort.source}); the levels are {', '.join(EFFORTS)}")
    return pins


def _settings(project: Project, name: str) -> LaneSettings:
    return table_for(name, project.personal.lanes) or LaneSettings()


def _facts(project: Project, name: str) -> AI:
    entry = catalog.find(name)
    settings = _settings(project, name)
    if settings.defines_lane:
        return AI(
            id=entry.id if entry else name,
            name=name,
            kind="custom",
            binary=lane_of(name),
            family=settings.family,
            local=settings.local,
            writes=settings.command is not None,
        )
    if entry:
        return replace(entry, family=settings.family or entry.family)
    return _plugin_lane(project, name) or AI(id=name, name=name, kind="custom", runner=False, writes=False)


def _plugin_lane(project: Project, name: str) -> AI | None:
    if not project.plugin_names:
        return None
    from aunx.lanes.registry import lane_named

    if (lane := lane_named(project, name)) is None:
        return None
    return AI(id=name, name=name, kind="custom", family=lane.family, local=lane.local, writes=lane.writes)


def _offer(project: Project, ai: AI, role: str, isolated: bool) -> Offer:
    settings = _settings(project, ai.id)
    shared = table_for(ai.id, project.policy.lanes) or LanePin()
    offer = Offer(ai, tables=(("personal", settings), ("project", shared)))
    if ai.kind == "chat":
        return offer._replace(problem="a chat app, which only a person can reach")
    if ai.kind == "custom" and not ai.runner:
        return offer._replace(problem=f"not defined on this machine (no [lanes.{ai.lane}] in {personal_path()})")
    if ai.kind == "local-runtime" and not offer.configured(role, "model"):
        return offer._replace(problem=f"needs a `model` under [lanes.{ai.lane}]")
    is_plugin = ai.kind == "custom" and not settings.defines_lane
    problem = _adapter_problem(project, ai, isolated) if isolated or is_plugin else _missing(ai, settings)
    state = "configured" if settings.url else "installed"
    return offer._replace(problem=problem, readiness=f"{state}; access not checked")


def _adapter_problem(project: Project, ai: AI, isolated: bool) -> str:
    from aunx.lanes.registry import lane_named

    lane = lane_named(project, ai.lane)
    if lane is None:
        return "unknown lane"
    if isolated and not lane.isolates:
        return lane.missing() or f"cannot run without tools (`isolated = true` in your [lanes.{ai.lane}] accepts that)"
    return lane.missing() or ""


def _missing(ai: AI, settings: LaneSettings) -> str:
    """Without the lane's adapter, whose imports would double the start-up time of `aunx route`."""
    return "" if settings.url or find_command(settings.command[0] if settings.command else ai.lane) else "not installed"
