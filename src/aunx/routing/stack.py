"""Which of the selected AIs has which role. What is installed changes nothing here."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import msgspec

from aunx.routing.agents import agent_for
from aunx.routing.catalog import AI, CATALOG, other_family
from aunx.routing.route import Tier

Preference = Callable[[AI, AI], Any]  # of a candidate and the main agent; lower is better

NOBODY = AI(id="", name="your main agent", headless=False, runner=False, writes=False)
_BILLING_ORDER = {"local": 0, "free": 1, "subscription": 2, None: 2, "pay-per-token": 3}


def _is_main(ai: AI, main: AI) -> bool:
    return ai.id == main.id


def _main_first(ai: AI, main: AI) -> bool:
    return not _is_main(ai, main)


def _callable(ai: AI, main: AI) -> bool:
    return _is_main(ai, main) or ai.runner


def _billing(ai: AI, _main: AI) -> int:
    return _BILLING_ORDER[ai.billing]


def _context(ai: AI, _main: AI) -> int:
    return -(ai.context or 0)


class Rule(NamedTuple):
    tier: Tier
    needs: str
    qualifies: Callable[[AI, AI], object]
    prefers: tuple[Preference, ...]
    why: str
    otherwise: str = "main"  # or "none", or "omit"


ROLES = {
    "plan": Rule("planning", "a runner", _callable, (_main_first, _context), "largest known context"),
    "build": Rule(
        "working",
        "file writes",
        lambda ai, main: ai.writes and (_is_main(ai, main) or (ai.headless and ai.runner)),
        (_main_first, lambda ai, _: not ai.subagents_load_rules, lambda ai, _: not ai.agents_folder),
        "writes files and runs headless",
    ),
    "review": Rule(
        "working",
        "a runner of a known family other than the main agent's",
        lambda ai, main: ai.runner and other_family(ai.family, main.family),
        (lambda ai, _: not ai.read_only_mode, _billing),
        "other family",
        "none",
    ),
    "verify": Rule(
        "working",
        "a runner",
        _callable,
        (lambda ai, main: not other_family(ai.family, main.family), _billing, _main_first),
        "first by family, then billing",
    ),
    "research": Rule("working", "live web", lambda ai, _: ai.live_web, (_billing,), "has live web"),
    "bulk": Rule(
        "cheap", "a headless runner", lambda ai, _: ai.headless and ai.runner, (_billing,), "first in billing order"
    ),
    "read": Rule("cheap", "nothing", lambda *_: True, (_main_first, _context), "largest known context"),
    "private": Rule("working", "a local runtime", lambda ai, _: ai.local, (), "stays on this machine", "none"),
    "fan-out": Rule("working", "fan-out", lambda ai, _: ai.fan_out, (_billing,), "one call starts several", "omit"),
    "long-context": Rule(
        "planning",
        "a known context above the main agent's",
        lambda ai, main: ai.context and main.context and ai.context > main.context,
        (_context,),
        "largest known context",
        "omit",
    ),
}


class Assignment(msgspec.Struct, kw_only=True, omit_defaults=True):
    """An entry of `roles` in MANIFEST.json."""

    ai: str | None
    via: str
    tier: str = ""
    why: str = ""
    reason: str = ""
    agent: str = ""
    command: str = ""
    preferred_transport: Any = msgspec.field(default=None, name="preferredTransport")


class Stack(msgspec.Struct, kw_only=True):
    main: AI | None
    ais: list[AI]
    roles: dict[str, Assignment]

    def as_json(self) -> dict[str, Any]:
        """The manifest's `primary`, `ais` and `roles`."""
        return {
            "primary": self.main.id if self.main else None,
            "ais": [ai.id for ai in self.ais],
            "roles": msgspec.to_builtins(self.roles),
        }


def default_main(ais: Sequence[AI]) -> AI | None:
    """Claude Code, else the first with agent definitions, else the first that is no bare runtime."""
    agents = [ai for ai in ais if ai.kind != "local-runtime"]
    return min(agents, key=lambda ai: (ai.id != "claude-code", not ai.agents_folder), default=None)


def by_preference(role: str, ais: Sequence[AI], main: AI) -> list[AI]:
    """`ais` in the role's order of preference; selection order breaks ties."""
    ordered = sorted(ais, key=lambda ai: [prefer(ai, main) for prefer in ROLES[role].prefers])
    if role == "bulk":
        # Prices order only the AIs that have one, among the places that those hold.
        places = [n for n, ai in enumerate(ordered) if ai.billing == "pay-per-token" and ai.input_price is not None]
        for place, ai in zip(places, sorted((ordered[n] for n in places), key=_price), strict=True):
            ordered[place] = ai
    return ordered


def _price(ai: AI) -> float:
    return ai.input_price or 0


def assign(ais: Sequence[AI], main: AI | None) -> Stack:
    """The assignment of every role. The main agent counts as selected."""
    pool = list(ais) if main is None or any(_is_main(ai, main) for ai in ais) else [main, *ais]
    roles = {role: entry for role in ROLES if (entry := _assignment(role, pool, main or NOBODY))}
    return Stack(main=main, ais=list(ais), roles=roles)


def _assignment(role: str, ais: list[AI], main: AI) -> Assignment | None:
    rule = ROLES[role]
    tier = f"{rule.tier} model"
    if qualified := [ai for ai in by_preference(role, ais, main) if rule.qualifies(ai, main)]:
        ai = qualified[0]
        why = _why(role, ai, main)
    elif rule.otherwise == "omit":
        return None
    elif rule.otherwise == "main" and main is not NOBODY:
        ai, why = main, f"main agent, since no selected AI is known to have {rule.needs}"
    else:
        why = _why_nobody(role, main)
        return Assignment(ai=None, via="none", tier=tier, why=why, reason=why)
    via = "main-agent" if _is_main(ai, main) else "local" if ai.local else "cli-run" if ai.runner else "manual"
    entry = Assignment(ai=ai.id, via=via, tier=tier, why=why)
    if via == "cli-run":
        entry.command = f"cli-run {ai.lane}" + (
            " --audit" if ai.read_only_mode and role in ("review", "verify") else ""
        )
        entry.preferred_transport = "mcp" if ai.id == "claude-code" else None
    elif via == "main-agent" and ai.agents_folder:
        entry.agent = agent_for(role) or ""
    return entry


def _why(role: str, ai: AI, main: AI) -> str:
    if role in ai.unverified:
        return f"{ROLES[role].why}; UNVERIFIED against a vendor doc"
    if _is_main(ai, main) and _main_first in ROLES[role].prefers:
        return "main agent"
    if role in ("review", "verify") and other_family(ai.family, main.family):
        return f"other family: {ai.family}, not {main.family}"
    return ROLES[role].why


def _why_nobody(role: str, main: AI) -> str:
    if role == "private":
        return "no local runtime; keep private work off the selected lanes"
    if role != "review":
        return "no main agent"
    if main.family is None:
        return "the main agent's family is unknown, so independence is unverified"
    return f"no runner of a known family other than {main.family}; a review by the main agent is a self-check"


def describe(entry: Assignment) -> str:
    """Who has a role, how to reach them and why, as one sentence."""
    if entry.ai is None:
        return f"none selected. {entry.why or entry.reason}".rstrip()
    name = CATALOG[entry.ai].name if entry.ai in CATALOG else entry.ai
    return f"{name}, via {_how(entry)}" + (f" ({entry.why})." if entry.why else ".")


VIAS = {
    "main-agent": "your main agent",
    "local": "your local runtime",
    "manual": "manual handoff",
    "subagent": "a subagent",
    "cli-run": "cli-run",
    "none": "none",
}


def _how(entry: Assignment) -> str:
    if entry.command:
        command = f"`aunx {entry.command}`" if entry.command.startswith("cli-run ") else f"`{entry.command}`"
        return f"a connected Claude MCP worker, else {command}" if entry.preferred_transport == "mcp" else command
    return f"`{entry.agent}` on your main agent" if entry.agent else VIAS[entry.via]
