"""What a request asks for: its orders, its constructions and its words are weighed together."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

from aunx.routing.agents import agent_for
from aunx.routing.leanings import weigh
from aunx.routing.lexicon import CLASSES, CUES, FINITE
from aunx.routing.request import Clause, Request, Word

TEXT_ROLES = ("verify", "review", "plan", "research", "read", "bulk", "build")
NO_ROLE = "none"
OTHER_VERB = "other"
_WORDS_WEIGHED = 120  # what is asked for comes early, and a pasted log must not outvote it
_SAY_NOTHING = {"@neutral", "@link", *(f"@{name}" for name in CLASSES if name.startswith("near-"))}
_OPEN_VERBS = CLASSES["examine"] | CLASSES["seek"] | CLASSES["try"] | CLASSES["open-verb"]


class Intent(NamedTuple):
    role: str
    agent: str | None
    cue: str


def intent_of(request: Request) -> Intent | None:
    found = features(request)
    totals = weigh("roles", found)
    role = max(_possible(request, found), key=totals.__getitem__)
    if role == NO_ROLE:
        return None
    checks_done = role == "verify" and request.find(CUES["done-check"]) and not request.find(CUES["finding"])
    return Intent(role, "done-verifier" if checks_done else agent_for(role), _cue(request, found, role))


def _cue(request: Request, found: dict[str, str], role: str) -> str:
    """The order for `role` if there is one, or else the words that speak most for it."""
    if order := next((clause for clause in request.clauses if verb_of(request, clause) == role), None):
        return _opening(request, order)
    quotes: Counter[str] = Counter()
    for feature, quote in found.items():
        quotes[quote] += weigh("roles", [feature])[role]
    return max(filter(None, quotes), key=quotes.__getitem__)


def _opening(request: Request, clause: Clause) -> str:
    return request.quote(range(clause.head, min(clause.head + 3, clause.places.stop)))


def _possible(request: Request, found: dict[str, str]) -> list[str]:
    """The answers that no rule excludes, whatever the weights say."""
    verbs = {verb_of(request, clause) for clause in request.clauses if clause.opens_sentence}
    is_order = not verbs.isdisjoint(TEXT_ROLES)
    if not is_order and not any(f"[{name}]" in found for name in CUES):
        return [NO_ROLE]
    roles = [role for role in TEXT_ROLES if role not in ("build", "bulk") or "[no-changes]" not in found]
    return roles if is_order and not request.find("@chat") else [*roles, NO_ROLE]


def verb_of(request: Request, clause: Clause) -> str | None:
    """If a clause is an order: the role of its verb, or `OTHER_VERB` for one that no class has."""
    word = request.words[clause.head]
    head = range(clause.head, clause.head + 1)
    if not request.is_order(clause) or not word.text.isalpha() or request.find(CUES["not-an-order"], head):
        return None
    if request.find(CUES["writes-an-explanation"], head):
        return "build"
    forms = word.forms if clause.asked else {word.text}
    if role := next((role for role in TEXT_ROLES if not CLASSES[role].isdisjoint(forms)), None):
        return role
    has_object = clause.head + 1 in clause.places and request.words[clause.head + 1].text in CLASSES["det"]
    has_object = has_object or (clause.asked and clause.opens_sentence and len(clause.places) > 3)
    is_plain = word.forms == {word.text} and not word.text.endswith("ly")
    return OTHER_VERB if has_object and is_plain and not request.has(clause.head, "@det/@link/@neutral") else None


def features(request: Request) -> dict[str, str]:
    """What the table of roles can have a row for, each with the words that show it, if they are worth quoting."""
    words = request.words[:_WORDS_WEIGHED]
    found = {"ALWAYS": "", f"LENGTH {min(len(words).bit_length(), 4)}": ""}
    found |= {tag: word.text for word in words for tag in (*word.forms, *_kinds(word))}
    for first, second in pairwise(words):
        pairs = product((first.text, *_kinds(first)), (second.text, *_kinds(second)))
        found |= dict.fromkeys(map(" ".join, pairs), f"{first.text} {second.text}")
    clauses = [clause for clause in request.clauses if clause.head < _WORDS_WEIGHED]
    moods = [_mood(request, clause) for clause in clauses]
    # The clause that asks is often neither the first nor the last: background comes before it, and conditions after.
    main = next((number for number, mood in enumerate(moods) if mood.startswith(("ORDER", "QUESTION"))), 0)
    for number, (clause, mood) in enumerate(zip(clauses, moods, strict=True)):
        found |= dict.fromkeys(_clause_features(request, clause, mood, number == main), _opening(request, clause))
    for name, patterns in CUES.items():
        if (span := next(request.spans(patterns), None)) and span.start < _WORDS_WEIGHED:
            found[f"[{name}]"] = found[f"[{name}] {moods[main]}"] = request.quote(span)
    return found


def _kinds(word: Word) -> list[str]:
    return [kind for kind in word.classes if kind not in _SAY_NOTHING]


def _mood(request: Request, clause: Clause) -> str:
    # After a comma, a word such as "review" or "design" is as likely a noun in a list.
    is_sure = clause.opens_sentence or clause.asked or request.has(clause.head + 1, "@det/@link")
    if verb := verb_of(request, clause):
        return f"{'ORDER' if is_sure else 'MAYBE'} {verb}"
    word = request.words[clause.head]
    if is_sure and (clause.asked or (word.text in _OPEN_VERBS and request.is_order(clause))):
        return "ORDER"
    if request.has(clause.head, "@wh/why/@aux/should") and (clause.opens_sentence or clause.question):
        return "QUESTION"
    return "STATEMENT" if any(request.words[place].text in FINITE for place in clause.places) else "PHRASE"


def _clause_features(request: Request, clause: Clause, mood: str, is_main: bool) -> Iterator[str]:
    """How a clause opens, alone and with each class of word that follows."""
    head, *rest = request.words[clause.head : min(clause.places.stop, _WORDS_WEIGHED)]
    is_inflected = head.text.endswith(("ing", "ed"))
    openings = (mood, *(f"^ {tag}" for tag in (head.text, *([] if is_inflected else _kinds(head)))))
    yield from openings
    yield from (f"{opening} ~ {kind}" for opening in openings for word in rest for kind in _kinds(word))
    if rest:
        yield from (f"^ {head.text} {tag}" for tag in (rest[0].text, *_kinds(rest[0])))
        yield from (f"{tag} $" for tag in (rest[-1].text, *_kinds(rest[-1])))
    if is_main:
        yield from (f"MAIN {opening}" for opening in openings)
        yield from (f"MAIN {kind}" for word in rest for kind in _kinds(word))
