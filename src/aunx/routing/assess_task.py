"""Role, domains, stakes and score of a request in words."""

from collections.abc import Mapping, Sequence

from aunx.config.routing import Stakes
from aunx.errors import AunxError
from aunx.routing import domains, score
from aunx.routing.agents import AGENTS, SPECIALISTS, Agent, agent_for
from aunx.routing.domains import Domain, Match
from aunx.routing.intent import intent_of
from aunx.routing.lexicon import TOPICS
from aunx.routing.request import Request
from aunx.routing.route import COMPLEXITIES, TIERS, Complexity, Route, Work
from aunx.routing.slices import named_paths, slices_of
from aunx.routing.stack import ROLES
from aunx.routing.subject import domains_of

_UNITS = "file/module/service/package"


def assess_task(
    text: str,
    rows: Sequence[Domain] = (),
    *,
    role: str | None = None,
    agent: str | None = None,
    spec: str | None = None,
    size: Mapping[str, int] = {},
) -> tuple[Route, Work]:
    whole = text if spec is None else f"{text}\n\n{spec}".strip()
    subject = Request(whole, parts=True)
    request = Request(whole) if spec is None else subject
    work = Work(kind="task", text=whole, paths=named_paths(whole))
    if spec is not None and not (role or agent):
        role = "build"
    role, agent, why = _who(request, role, agent)
    profile = (
        AGENTS.get(agent or "") or SPECIALISTS.get(agent or "") or Agent("", ROLES[role or "build"].tier, "medium")
    )
    matches = domains_of(subject, role, is_spec=spec is not None)
    prose = any(match.domain == "docs" for match in matches)
    theirs = domains.matching(rows, whole)
    matches = [*theirs, *matches]
    stakes: Stakes = "high" if domains.highest(matches) == "high" else "low" if prose else "normal"
    if stakes == "low" and domains.highest(theirs) == "medium":
        stakes = "normal"
    complexity = _complexity(request, profile, matches, theirs, len(work.paths)) if role else "standard"
    measure = _size(request, work)._replace(**size)
    operation = _operation(request, role)
    names = list(dict.fromkeys(match.domain for match in matches))
    route = Route(
        role=role,
        agent=agent,
        stakes=stakes,
        domains=names,
        complexity=complexity,
        tier=TIERS[COMPLEXITIES.index(complexity)],
        effort="low" if complexity == "trivial" and role != "review" else profile.effort,
        private=role == "private" or bool(request.find(TOPICS["stays-local"])),
        one_shot=_is_one_shot(matches, theirs, stakes),
        slices=slices_of(whole),
        points=score.points(measure, operation, stakes, critical=stakes == "high" and "data-loss" in names),
        reasons=[why, *_stakes_reasons(stakes, matches)],
    )
    return route, work


def _who(request: Request, role: str | None, agent: str | None) -> tuple[str | None, str | None, str]:
    if agent:
        if not (profile := AGENTS.get(agent) or SPECIALISTS.get(agent)):
            raise AunxError(f"unknown agent {agent}; the agents are {', '.join([*AGENTS, *SPECIALISTS])}")
        return role or profile.role, agent, f"the agent {agent} was asked for"
    if role:
        if role not in ROLES:
            raise AunxError(f"unknown role {role}; the roles are {', '.join(ROLES)}")
        return role, agent_for(role), f"role {role} was given"
    if intent := intent_of(request):
        return intent.role, intent.agent, f'role {intent.role}: the request says "{intent.cue}"'
    return None, None, "no role: the text asks for no work that the rules know"


def _complexity(request: Request, agent: Agent, matches: list[Match], theirs: list[Match], files: int) -> Complexity:
    usual = COMPLEXITIES[TIERS.index(agent.tier)]
    if agent.rises and (request.find(TOPICS["wide"]) or max(files, _count(request, _UNITS)) >= 5):
        return "complex"
    if domains.highest(theirs) == "medium":
        return max(usual, "standard", key=COMPLEXITIES.index)
    is_small = request.find(TOPICS["small"]) or any(
        match.level == "low" and match.domain != "config" for match in matches
    )
    return "trivial" if is_small and agent.role == "build" else usual


def _is_one_shot(matches: list[Match], theirs: list[Match], stakes: Stakes) -> bool:
    """A one-shot domain alone is not enough: the work must also have no blast radius."""
    return stakes == "low" and all(match.one_shot for match in theirs or matches)


def _count(request: Request, nouns: str) -> int:
    numbers = (request.words[span.start].text for span in request.spans(f"NUMBER *? {nouns}"))
    return max((int(number[:9]) for number in numbers if number.isdecimal()), default=0)


def _size(request: Request, work: Work) -> score.Size:
    files = max(len(work.paths), _count(request, _UNITS), 10 if request.find(TOPICS["wide"]) else 1)
    return score.Size(files, _count(request, "line"))


def _operation(request: Request, role: str | None) -> str:
    if role == "plan":
        return "analyze" if request.find("@scheme/should") else "debug"
    if role not in ("build", "bulk"):
        return "test" if role == "verify" else "analyze" if role else "modify"
    if request.find(TOPICS["refactoring"]):
        return "refactor"
    return (
        "test" if request.find("test") else "create" if request.find("^ create/add/write/implement/build") else "modify"
    )


def _stakes_reasons(stakes: Stakes, matches: list[Match]) -> list[str]:
    if stakes == "normal":
        return []
    return [f"{stakes} stakes, {match.domain}: {match.evidence}" for match in matches if match.level == stakes]
