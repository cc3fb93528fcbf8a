"""What a request is about: the built-in domains, and whether it touches nothing but prose."""

from aunx.routing import topics
from aunx.routing.domains import Match
from aunx.routing.intent import verb_of
from aunx.routing.request import Request


def domains_of(request: Request, role: str | None) -> list[Match]:
    """With no `role`, nothing counts as prose."""
    clauses, prose = _prose(request, role) if role else (set(), None)
    # Writing about passwords changes none.
    topic_only = clauses if clauses and request.find(topics.WRITING) else set()
    innocent = {place for span in request.spans(topics.INNOCENT) for place in span}
    matches = []
    for domain, patterns in topics.HIGH.items():
        for span in request.spans(patterns):
            if request.words[span.start].clause not in topic_only and not innocent.issuperset(span):
                matches.append(Match(domain, "high", f'"{request.quote(span)}"'))
                break
    if prose:
        matches.append(Match("docs", "low", f'"{prose}"', one_shot=True))
    elif config := request.find(topics.CONFIG):
        matches.append(Match("config", "low", f'"{config}"', one_shot=True))
    return matches


def _prose(request: Request, role: str) -> tuple[set[int], str | None]:
    """The clauses that are about pages, and the words that show it if the request is about nothing but prose."""
    if role == "research":
        # Here documentation is where the answer is, not what it is for.
        return set(), request.find("style guide | @slip | writing/wording/prose/readme/hyphen/comma | technical writer")
    pages, trivia = _pages(request, role), _trivia(request, role)
    if not pages and not trivia:
        return set(), None
    about_pages = {request.words[span.start].clause for span in pages}
    # "Add a diagram and some text to the wiki": the place at the end of an order holds all its objects.
    shared = request.spans("^ add/write/put ~ and some/a/an ~ to/in the @prose")
    about_prose = about_pages | {request.words[span.start].clause for span in (*trivia, *shared)}
    others = {number for number in range(len(request.clauses)) if _is_other_work(request, number, about_prose)}
    if others:
        return about_pages - others, None
    # What is said around the order, such as the topic of a page, is about the page as well.
    return set(range(len(request.clauses))) if pages else set(), request.quote((pages or trivia)[0])


def _pages(request: Request, role: str) -> list[range]:
    if role == "verify" and not request.find("@slip/docs/documentation/readme/link/page/wording/docstring/comment"):
        return []
    if role == "read" and request.find("script/job/workflow/command ~ build/generate/publish/deploy"):
        return []
    features = {place for span in request.spans(topics.NOT_PROSE) for place in span}
    spans = request.spans(topics.PROSE)
    return [span for span in spans if span.start not in features and not request.has(span.start, "PART")]


def _trivia(request: Request, role: str) -> list[range]:
    if request.find(topics.TYPO_IN_CODE):
        return []
    spans = list(request.spans(topics.TRIVIA))
    if role in ("build", "read", "plan") and request.find(topics.FORMATTED_VALUES):
        return [span for span in spans if request.has(span.start, "typo/reword/rephrase")]
    return [span for span in spans if role in ("build", "bulk", "review") or request.has(span.start, "@slip")]


def _is_other_work(request: Request, number: int, about_prose: set[int]) -> bool:
    clause = request.clauses[number]
    verb = verb_of(request, clause)
    if verb and request.has(clause.head, topics.CODE_VERBS):
        return True
    if number in about_prose:
        return bool(verb and request.find(topics.REAL_SECRET, clause.places))
    if verb is None:
        # "Fix the README and the login check": the second object shares the verb.
        follows_order = number > 0 and verb_of(request, request.clauses[number - 1]) in ("build", "bulk")
        return follows_order and bool(request.find("and the ~ @thing/check/code/logic", clause.places))
    is_sure = (
        clause.opens_sentence or request.has(clause.head + 1, "@det") or request.has(clause.places.start, "and/then")
    )
    return verb in ("build", "bulk") and is_sure and not request.find(topics.EDITS_TEXT, clause.places)
