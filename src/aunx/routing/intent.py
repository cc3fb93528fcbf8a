"""What a request asks for. Every cue is weighed, so the role comes from the request and not from its first keyword."""

from collections.abc import Iterator
from typing import NamedTuple

from aunx.routing import cues
from aunx.routing.agents import agent_for
from aunx.routing.lexicon import CLASSES
from aunx.routing.request import Clause, Request

_ENOUGH = 2
_SMALL_TALK = (
    "your/yourself/lunch/dinner/coffee/tea/weekend/holiday/vacation/joke/cat/dog/weather/tired/bored/hungry/birthday/thanks"
    "/thank/cheers/morning/bye/goodnight/raining/football/movie/oops/lol/haha|are/do/did/were you"
)


class Intent(NamedTuple):
    role: str
    agent: str | None
    cue: str


class _Vote(NamedTuple):
    role: str
    weight: float
    cue: str


def intent_of(request: Request) -> Intent | None:
    orders: dict[str, _Vote] = {}
    for vote in _orders(request):
        orders[vote.role] = max(vote, orders.get(vote.role, vote), key=lambda vote: vote.weight)
    sure = {role for role, vote in orders.items() if vote.weight > _ENOUGH}
    votes = [*orders.values(), *_patterns(request, "build" in sure)]
    if not sure and not _is_about_work(request):
        votes = [vote for vote in votes if vote.weight > 3]
    elif sure <= {"read"}:
        votes += _leanings(request)
    totals = {role: sum(vote.weight for vote in votes if vote.role == role) for role in cues.CUES}
    if request.find(cues.NO_CHANGES):
        totals["build"] = totals["bulk"] = 0
    role = max(totals, key=totals.__getitem__)
    if totals[role] < _ENOUGH:
        return _bare_feature(request)
    cue = max((vote for vote in votes if vote.role == role), key=lambda vote: vote.weight).cue
    checks_done = role == "verify" and request.find(cues.DONE_CHECK) and not request.find(cues.FINDING)
    return Intent(role, "done-verifier" if checks_done else agent_for(role), cue)


def verb_of(request: Request, clause: Clause) -> str | None:
    """The role of the verb that a clause orders, if it is an order."""
    word = request.words[clause.head]
    forms = word.forms if clause.asked else {word.text}
    if not request.is_order(clause) or not word.text.isalpha():
        return None
    if request.has(clause.head, "validate/ensure/make") and request.find(
        "^ validate that/whether|^ make sure ~ did/@truly/@done/bug/fix/longer", clause.places
    ):
        return None
    if role := next((role for role, verbs in cues.VERBS.items() if not verbs.isdisjoint(forms)), None):
        return role
    has_object = clause.head + 1 in clause.places and request.words[clause.head + 1].text in CLASSES["det"]
    is_plain = word.forms == {word.text} and word.text not in cues.NEUTRAL and not word.text.endswith("ly")
    return "build" if has_object and is_plain and not request.has(clause.head, "@det/@link") else None


def _orders(request: Request) -> Iterator[_Vote]:
    first = True
    for clause in request.clauses:
        if not (role := verb_of(request, clause)):
            continue
        span = range(clause.head, min(clause.head + 3, clause.places.stop))
        # After a comma, a word such as "review" or "design" is as likely a noun in a list.
        sure = clause.opens_sentence or clause.asked or request.has(clause.head + 1, "@det/@link")
        weight = (5 if role in ("build", "read") else 6.5) if sure else 2
        if request.has(clause.head, "explain/describe") and request.find(
            "^ * ~ in a comment/docstring|^ explain/describe the/how/why ~ in the? readme/docs/PAGE $", clause.places
        ):
            role = "build"
        if request.has(clause.head, "read") or not first:
            weight -= 1
        if sure and role == "build" and request.has(clause.head, cues.EDITS) and _is_about_many(request, clause):
            yield _Vote("bulk", weight + 2.6, request.quote(span))
        yield _Vote(role, weight, request.quote(span))
        first = first and not sure


def _is_about_many(request: Request, clause: Clause) -> bool:
    sentence = request.words[clause.head].sentence
    near = range(max(clause.places.start - 12, 0), min(clause.places.stop + 6, len(request.words)))
    if request.has(clause.head, "make/set/put/wrap") and not request.find("@all", range(clause.head, clause.head + 5)):
        return False
    if request.has(clause.head, "make") and not request.find(
        "case/lowercase/uppercase/consistent/same/relative/absolute/CODE/const/final"
    ):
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
                yield _Vote(
                    role,
                    weight / 3 if orders_building and weight < 5 and role not in ("build", "bulk") else weight,
                    cue,
                )


def _leanings(request: Request) -> Iterator[_Vote]:
    """With no order to go by: what the words lean to, and whether a question looks at this project or at the world."""
    inquiry = request.find(cues.INQUIRY) or ("?" if any(clause.question for clause in request.clauses) else None)
    for role, words in cues.LEANINGS.items():
        if (found := request.among(words)) and (inquiry or role == "plan"):
            yield _Vote(role, min(len(found), 3), ", ".join(found[:3]))
    if not inquiry:
        if symptom := request.find("@symptom|time/timing out"):
            yield _Vote("plan", 1.5, symptom)
        return
    if inquiry == "?" and (symptom := request.find("@symptom")):
        yield _Vote("plan", 1.5, symptom)
    yield _Vote("read", _ENOUGH, inquiry)
    if request.find("@inner|this/the @place/app/CODE|do/does/are/did we|we use/have/call"):
        yield _Vote("read", 1, inquiry)
    elif not request.find("my/this/these") and (name := request.find("NAME")):
        yield _Vote("research", 2.5, name)


def _is_about_work(request: Request) -> bool:
    """Small talk has questions and complaints too."""
    if request.find("@thing/@place/@work/@prose/@offering/@registry/CODE"):
        return True
    if request.find(_SMALL_TALK):
        return False
    return len(request.words) > 3 and bool(request.find("the/this/our/we/NAME/NUMBER/@symptom/@scheme"))


def _bare_feature(request: Request) -> Intent | None:
    """A request with no verb at all, such as "zsh completions for the CLI", names a thing to build."""
    thing = request.find("@thing/@prose")
    if (
        thing
        and len(request.words) > 2
        and not request.find("i/my/you/thanks/thank/was/were/went/ignore/sorry/oops/that")
    ):
        return Intent("build", agent_for("build"), thing)
    return None
