"""What a request is about. Patterns name a domain outright; weights catch what is said in other words."""

from itertools import product

from aunx.routing.domains import Match
from aunx.routing.leanings import weigh
from aunx.routing.lexicon import CLASSES, TOPICS
from aunx.routing.prose import Prose, prose_in
from aunx.routing.request import Request
from aunx.text import listed

HIGH = ("auth", "security", "payments", "privacy", "health", "schema", "data-loss", "contracts")
_NEAR = {domain: f"@near-{domain}" for domain in HIGH if f"near-{domain}" in CLASSES}
_COMPANY = {*_NEAR.values(), "@people", "@exclusive", "@see", "@store", "@destroy", "@all", "@thing", "@ought"}
_SHAPES = ("prose", "not-prose", "trivia", "writing", "text-order", "code-order", "innocent")
_WORDS_WEIGHED = 50  # patterns read all the rest
_CAUTION = 250  # a missed high costs more than a needless one, so it wins from this far behind
_DOUBT = 300  # how far the weights must be against prose that a pattern found


def domains_of(request: Request, role: str | None, *, is_spec: bool = False) -> list[Match]:
    """No weight takes away a high domain that a pattern finds."""
    innocent = {place for span in request.spans(TOPICS["innocent"]) for place in span}
    if is_spec:
        # The weights know requests of a few sentences: in a whole page, everyday words would add up to high stakes.
        return _named(request, innocent, frozenset()) + _config(request)
    prose = prose_in(request, role)
    totals = weigh("stakes", features(request, role, prose))
    high, normal, low = totals["high"], totals["normal"], totals["low"]
    if prose.evidence and normal > low + _DOUBT:
        prose = Prose()
    elif role and not prose.evidence and not prose.beside_code and low > max(high, normal, 0):
        prose = Prose(request.find("@prose/@slip/@layout | @writing"))
    # Writing about passwords changes none.
    topic_only = prose.clauses if request.find(TOPICS["writing"]) else frozenset()
    matches = _named(request, innocent, topic_only)
    if not matches and high + _CAUTION > max(normal, low):
        matches = _nearest(request, innocent)
    if prose.evidence:
        return [*matches, Match("docs", "low", f'"{prose.evidence}"', one_shot=True)]
    return matches + _config(request)


def _config(request: Request) -> list[Match]:
    words = request.find(TOPICS["config"])
    return [Match("config", "low", f'"{words}"', one_shot=True)] if words else []


def features(request: Request, role: str | None, prose: Prose) -> set[str]:
    """What the table of stakes can have a row for."""
    words = request.words[:_WORDS_WEIGHED]
    classes = [name for word in words for name in word.classes if name[1:] not in HIGH]
    shapes = {f"[{name}]" for name in _SHAPES if request.find(TOPICS[name])}
    if prose.evidence:
        shapes.add("[only-prose]")
    found = {"ALWAYS", f"ROLE {role}", *classes, *shapes, *(form for word in words for form in word.forms)}
    found.update(f"ROLE {role} {shape}" for shape in shapes)
    found.update(f"^ {request.words[clause.head].text}" for clause in request.clauses if clause.head < _WORDS_WEIGHED)
    near = found.intersection(_NEAR.values())
    found.update(f"{first} & {second}" for first, second in product(near, found & _COMPANY) if first != second)
    found.update(f"{name} x{times}" for name in near for times in (2, 3) if classes.count(name) >= times)
    return found


def _named(request: Request, innocent: set[int], skipped_clauses: frozenset[int]) -> list[Match]:
    matches = []
    for domain in HIGH:
        for span in request.spans(TOPICS[domain]):
            if request.words[span.start].clause not in skipped_clauses and not innocent.issuperset(span):
                matches.append(Match(domain, "high", f'"{request.quote(span)}"'))
                break
    return matches


def _nearest(request: Request, innocent: set[int]) -> list[Match]:
    """The domain whose nearby words lean most to high stakes, if the request has any."""
    words = [word for place, word in enumerate(request.words[:_WORDS_WEIGHED]) if place not in innocent]
    near = {domain: [word for word in words if name in word.classes] for domain, name in _NEAR.items()}
    domain = max(near, key=lambda name: sum(max(weigh("stakes", word.forms)["high"], 1) for word in near[name]))
    quotes = dict.fromkeys(f'"{word.text}"' for word in near[domain])
    return [Match(domain, "high", listed(list(quotes), 3))] if quotes else []
