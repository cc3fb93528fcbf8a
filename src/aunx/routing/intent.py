"""What a request asks for."""

from typing import NamedTuple

from aunx.routing.agents import agent_for
from aunx.routing.request import Request

_VERBS = {
    "verify": "verify|confirm|reproduce",
    "review": "review|audit",
    "plan": "design|plan|debug|investigate",
    "research": "research|look up|latest",
    "read": "read|summarize|explain",
    "bulk": "rename|format|sort|classify",
    "build": "add|build|implement|fix|create|write|refactor",
}


class Intent(NamedTuple):
    role: str
    agent: str | None
    cue: str


def intent_of(request: Request) -> Intent | None:
    return next((Intent(r, agent_for(r), cue) for r, verbs in _VERBS.items() if (cue := request.find(verbs))), None)
