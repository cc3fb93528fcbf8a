"""What a request asks for: the verbs it orders, the patterns it fits and the words it uses are weighed together."""

from collections.abc import Iterator
from typing import NamedTuple

from aunx.routing import cues, leanings
from aunx.routing.agents import agent_for
from aunx.routing.lexicon import CLASSES
from aunx.routing.request import Clause, Request

_WEAK = 2
_SHARES = (0.4, 0.7, 0.7)  # what a point of an order, a pattern and a hint is worth beside the words' log-odds


class Intent(NamedTuple):
    role: str
    agent: str | None
    cue: str


class _Vote(NamedTuple):
    role: str | None
    weight: float
    cue: str


def intent_of(request: Request) -> Intent | None:
    verbs = [verb_of(request, clause) for clause in request.clauses]
    orders = {vote.role: vote for vote in sorted(_orders(request, verbs), key=lambda vote: vote.weight)}
    sure = {role for role, vote in orders.items() if vote.weight > _WEAK}
    patterns = list(_patterns(request, "build" in sure))
    if not (sure or any(vote.weight > _WEAK + 1 for vote in patterns) or _is_about_work(request)):
        return None
    hints = list(_hints(request)) if sure <= {"read"} else []
    totals = leanings.weigh(leanings.features(request, verbs))
    for share, votes in zip(_SHARES, (orders.values(), patterns, hints), strict=True):
        for vote in votes:
            totals[vote.role] += share * vote.weight
    if request.find(cues.NO_CHANGES):
        del totals["build"], totals["bulk"]
    if sure and not request.find(cues.SMALL_TALK):
        del totals[None]
    if (role := max(totals, key=totals.__getitem__)) is None:
        return None
    votes = [vote for vote in (*orders.values(), *patterns, *hints) if vote.role == role]
    cue = max(votes, key=lambda vote: vote.weight).cue if votes else leanings.telling_word(request, role)
    checks_done = role == "verify" and request.find(cues.DONE_CHECK) and not request.find(cues.FINDING)
    return Intent(role, "done-verifier" if checks_done else agent_for(role), cue)


def verb_of(request: Request, clause: Clause) -> str | None:
    """The role of the verb that a clause orders, if it is an order."""
    word = request.words[clause.head]
    forms = word.forms if clause.asked else {word.text}
    if not request.is_order(clause) or not word.text.isalpha():
        return None
    head = range(clause.head, clause.head + 1)
    if request.find(cues.NOT_BUILDING, head) or (not clause.asked and request.find(cues.FEATURE_NAME, head)):
        return None
    if request.find(cues.WRITES_AN_EXPLANATION, head):
        return "build"
    if role := next((role for role, verbs in cues.VERBS.items() if not verbs.isdisjoint(forms)), None):
        return role
    has_object = clause.head + 1 in clause.places and request.words[clause.head + 1].text in CLASSES["det"]
    is_plain = word.forms == {word.text} and word.text not in cues.NEUTRAL and not word.text.endswith("ly")
    has_object = has_object or (clause.asked and clause.opens_sentence and len(clause.places) > 3)
    return "build" if has_object and is_plain and not request.has(clause.head, "@det/@link") else None


def _orders(request: Request, verbs: list[str | None]) -> Iterator[_Vote]:
    first = True
    for clause, role in zip(request.clauses, verbs, strict=True):
        if role is None:
            continue
        span = range(clause.head, min(clause.head + 3, clause.places.stop))
        # After a comma, a word such as "review" or "design" is as likely a noun in a list.
        sure = clause.opens_sentence or clause.asked or request.has(clause.head + 1, "@det/@link")
        weight = (5 if role in ("build", "read") else 6.5) if sure else 2
        if request.has(clause.head, "read") or not first:
            weight -= 1
        if sure and role == "build" and _is_mechanical(request, clause):
            yield _Vote("bulk", weight + 2.6, request.quote(span))
        yield _Vote(role, weight, request.quote(span))
        first = first and not sure


def _is_mechanical(request: Request, clause: Clause) -> bool:
    """An edit to many things, rather than new behaviour."""
    if not request.has(clause.head, cues.EDITS):
        is_known = any(verbs & request.words[clause.head].forms for verbs in cues.VERBS.values())
        return not is_known and request.has(clause.head + 1, "all/every/each/these")
    sentence = request.words[clause.head].sentence
    near = range(max(clause.places.start - 12, 0), min(clause.places.stop + 6, len(request.words)))
    if request.has(clause.head, "make/set/put/wrap") and not request.find("@all", range(clause.head, clause.head + 5)):
        return False
    if request.has(clause.head, "make") and not request.among("case/lowercase/uppercase/consistent/same/relative/CODE"):
        return False
    return any(
        request.has(place, "@all")
        and request.words[place].sentence == sentence
        and not (request.has(place, "every/each") and request.has(place + 1, "@period/NUMBER/other"))
        and not request.has(place - 1, "at/for/after/when/if/once/until/that/so")
        and not (request.has(place, "across") and request.has(place + 1, "restart/session/device/tab/reload"))
        for place in near
    )


def _patterns(request: Request, orders_building: bool) -> Iterator[_Vote]:
    for role, lines in cues.CUES.items():
        for weight, patterns in lines:
            if cue := request.find(patterns):
                # Beside an order to build, a symptom or a claim is only the reason for it.
                is_background = orders_building and weight < 5 and role not in ("build", "bulk")
                yield _Vote(role, weight / 3 if is_background else weight, cue)


def _hints(request: Request) -> Iterator[_Vote]:
    """With no order to go by: what the words lean to."""
    inquiry = _inquiry(request)
    for role, words in cues.HINTS.items():
        if (found := request.among(words)) and (inquiry or role == "plan"):
            yield _Vote(role, min(len(found), 3), ", ".join(found[:3]))
    if not inquiry:
        if (symptom := request.find("@symptom | time/timing out")) and not request.find("should/must/ought"):
            yield _Vote("plan", 1.5, symptom)
        return
    # Trouble that is told, and then asked about, wants a diagnosis.
    told = range(request.clauses[-1].places.start)
    if symptom := request.find("@symptom", None if inquiry == "?" else told):
        yield _Vote("plan", 1.5, symptom)
    if flaw := request.find(cues.FAULTS):
        yield _Vote("review", 1, flaw)
    yield _Vote("read", _WEAK, inquiry)
    yield from _outlook(request, inquiry)


def _outlook(request: Request, inquiry: str) -> Iterator[_Vote]:
    """Whether a question looks at this project or at the world."""
    if request.find("@inner | this/the @place/app/CODE | do/does/are/did we | we use/have/call"):
        yield _Vote("read", 1, inquiry)
    elif request.find("my/this/these | the old/new/main NAME | the NAME @place"):
        return
    elif name := request.find("NAME"):
        yield _Vote("research", 2.5, name)
    elif not request.find("the/it/we/@thing/@place"):
        yield _Vote("research", 1.5, inquiry)


def _inquiry(request: Request) -> str | None:
    for span in request.spans(cues.INQUIRY):
        clause = request.clauses[request.words[span.start].clause]
        if request.has(span.start, "do") and request.has(span.start + 1, "not"):
            continue
        # "... and should round up" continues a statement.
        if clause.opens_sentence or clause.question or not request.has(span.start, "@aux/should/which/who/when/where"):
            return request.quote(span)
    return "?" if any(clause.question for clause in request.clauses) else None


def _is_about_work(request: Request) -> bool:
    """Small talk has questions and complaints too."""
    if request.find("@thing/@place/@work/@prose/@offering/@registry/CODE"):
        return True
    if request.find(cues.SMALL_TALK):
        return False
    if request.find("the/this/our/we/NAME/NUMBER/@symptom/@scheme"):
        return len(request.words) > 3
    return len(request.words) > 5 and not request.find("i/my/me/you")
