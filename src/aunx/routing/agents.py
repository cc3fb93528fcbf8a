"""The agents with their default tiers, and the depth of planning in each mode."""

from typing import NamedTuple

from aunx.routing.route import Tier


class Agent(NamedTuple):
    role: str
    tier: Tier
    effort: str
    rises: str = ""  # the complex work that lifts it to the planning tier. High stakes lift every agent


class Depth(NamedTuple):
    researchers: int  # they run before the planner, side by side
    approach: str


# Those that `aunx init` writes definitions for.
AGENTS = {
    "deep-planner": Agent("plan", "planning", "xhigh"),
    "builder": Agent("build", "working", "high", "work across modules"),
    "code-reviewer": Agent("review", "working", "high", "a full audit"),
    "finding-verifier": Agent("verify", "working", "high"),
    "done-verifier": Agent("verify", "cheap", "low"),
    "live-researcher": Agent("research", "working", "medium"),
    "reader": Agent("read", "cheap", "low"),
    "bulk-worker": Agent("bulk", "cheap", "low"),
}
# Those that a score or a law picks, or that `--agent` names.
SPECIALISTS = {
    "architect": Agent("plan", "working", "high", "schema design or a migration"),
    "bug-triage-specialist": Agent("plan", "working", "high", "an unknown cause"),
    "planner": Agent("plan", "working", "high", "a plan of several phases"),
    "developer": Agent("build", "working", "high"),
    "reviewer": Agent("review", "working", "high", "a full audit"),
    "security": Agent("review", "working", "high", "a full audit"),
    "analyst": Agent("read", "cheap", "low"),
    "orchestrator": Agent("read", "cheap", "low"),
}

MODES = {
    "strict": Depth(2, "each argues for a different design"),
    "architect": Depth(2, "each argues for a different design"),
    "default": Depth(1, "ordinary depth"),
    "audit": Depth(1, "with an eye on security"),
    "fast": Depth(0, "no research"),
    "cost-saver": Depth(0, "no research"),
    "document": Depth(0, "no research"),
}


def agent_for(role: str) -> str | None:
    return next((name for name, agent in AGENTS.items() if agent.role == role), None)
