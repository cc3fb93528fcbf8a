"""Whether a request touches nothing but prose or formatting."""

from typing import NamedTuple

from aunx.routing.intent import OTHER_VERB, verb_of
from aunx.routing.lexicon import TOPICS
from aunx.routing.request import Request

_EDITING = ("build", "bulk", OTHER_VERB)


class Prose(NamedTuple):
    evidence: str | None = None  # the words that show the whole request to be about prose
    clauses: frozenset[int] = frozenset()  # those that are about a page
    beside_code: bool = False  # it orders other work too


def prose_in(request: Request, role: str | None) -> Prose:
    if role is None:
        return Prose()
    if role == "research":
        # Here documentation is where the answer is, not what it is for.
        return Prose(request.find(TOPICS["how-to-write"]))
    pages, trivia = _pages(request, role), _trivia(request, role)
    if not pages and not trivia:
        return Prose()
    about_pages = frozenset(request.words[span.start].clause for span in pages)
    shared = request.spans(TOPICS["shared-page"])
    about_prose = about_pages | {request.words[span.start].clause for span in (*trivia, *shared)}
    every = range(len(request.clauses))
    if others := {number for number in every if _is_other_work(request, number, number in about_prose)}:
        return Prose(None, about_pages - others, beside_code=True)
    # What is said around the order, such as the topic of a page, is about the page as well.
    return Prose(request.quote((pages or trivia)[0]), frozenset(every if pages else ()))


def _pages(request: Request, role: str) -> list[range]:
    if role == "verify" and not request.find("@slip/docs/documentation/readme/link/page/wording/docstring/comment"):
        return []
    if role == "read" and request.find("script/job/workflow/command ~ build/generate/publish/deploy"):
        return []
    features = {place for span in request.spans(TOPICS["not-prose"]) for place in span}
    spans = request.spans(TOPICS["prose"])
    return [span for span in spans if span.start not in features and not request.has(span.start, "PART")]


def _trivia(request: Request, role: str) -> list[range]:
    if request.find(TOPICS["typo-in-code"]):
        return []
    spans = list(request.spans(TOPICS["trivia"]))
    if role in ("build", "read", "plan") and request.find(TOPICS["formatted-values"]):
        return [span for span in spans if request.has(span.start, "typo/reword/rephrase")]
    return [span for span in spans if role in ("build", "bulk", "review") or request.has(span.start, "@slip")]


def _is_other_work(request: Request, number: int, is_about_prose: bool) -> bool:
    clause = request.clauses[number]
    verb = verb_of(request, clause)
    if verb and request.find(TOPICS["code-order"], clause.places):
        return True
    if is_about_prose:
        return bool(verb and request.find(TOPICS["real-secret"], clause.places))
    if verb is None:
        # "Fix the README and the login check": the second object shares the verb.
        follows_order = number > 0 and verb_of(request, request.clauses[number - 1]) in _EDITING
        return follows_order and bool(request.find("and the ~ @thing/check/code/logic", clause.places))
    is_sure = (
        clause.opens_sentence or request.has(clause.head + 1, "@det") or request.has(clause.places.start, "and/then")
    )
    return verb in _EDITING and is_sure and not request.find(TOPICS["text-order"], clause.places)
