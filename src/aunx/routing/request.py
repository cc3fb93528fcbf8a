"""A request in words, as sentences and clauses that patterns can be matched against.

A pattern is words in order, each in any inflection. `a/b` is either word, `a?` is optional, `@name` is any word of a
class in `english/classes.txt`, `*` is any one word and `~` is a short gap. `^` is the start of a clause, after any
pleasantries, and `$` is its end. `|` separates patterns. Matching needs no regular expression, which keeps start-up
short.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from aunx.routing.lexicon import CLASSES, COMMON_NAMES, CONTRACTIONS, FINITE, OPENERS, PLEASANTRIES
from aunx.routing.paths import kind_of
from aunx.routing.words import lemmas, split

_TOKEN = (
    r'`[^`\n]{1,200}`|"[^"\n]{1,200}"'
    r"|(?:\.\./){0,9}[.#@/-]{0,2}\w+(?:[./'+-]{1,9}\w+)*[/(]?"  # a word, a name or a path
    r"|->|[.!?;:,\n]|(?<= )[-\u2013\u2014]"
)
_SENTENCE_ENDS = ".!?;\n"
_CLAUSE_ENDS = {",", ":", "-", "\u2013", "\u2014"}
_JOINERS = {"and", "then", "but", "so", "or"}
_GAP = 7
_MOST_PARTS = 12


class Word(NamedTuple):
    text: str
    forms: frozenset[str]  # its lemmas and marks: CODE, PAGE, PART (of an identifier), QUOTED, NAME, NUMBER, VERSION
    clause: int
    sentence: int

    @property
    def classes(self) -> tuple[str, ...]:
        """Its marks, and each of its classes as `@name`."""
        return _classes(self.forms)


class Clause(NamedTuple):
    places: range
    head: int  # the first word after any pleasantries
    opens_sentence: bool
    asked: bool  # it follows "please", "can you" or the like
    question: bool


class Request:
    def __init__(self, text: str, *, parts: bool = False) -> None:
        """With `parts`, identifiers and quoted text count as the words that they are made of."""
        self.words: list[Word] = []
        self.clauses: list[Clause] = []
        for number, (tokens, question) in enumerate(_sentences(text)):
            for order, clause in enumerate(_clauses(tokens)):
                self._add(clause, number, order == 0, question, parts)
        self._places: dict[str, list[int]] = {"^": [clause.head for clause in self.clauses]}
        for place, word in enumerate(self.words):
            for form in word.forms:
                self._places.setdefault(form, []).append(place)
        self._heads = set(self._places["^"])

    def _add(self, tokens: list[str], sentence: int, first: bool, question: bool, parts: bool) -> None:
        start = len(self.words)
        for token in tokens:
            for text, marks in _readings(token, parts, first and len(self.words) == start):
                self.words.append(Word(text, frozenset((*lemmas(text), *marks)), len(self.clauses), sentence))
        texts = [word.text for word in self.words[start:]]
        skipped, asked = _pleasantries(texts)
        if skipped < len(texts):
            opens = not self.clauses or self.words[self.clauses[-1].head].sentence != sentence
            self.clauses.append(Clause(range(start, len(self.words)), start + skipped, opens, asked, question))
        else:
            del self.words[start:]

    def find(self, patterns: str, within: range | None = None) -> str | None:
        """The words of the first match."""
        return next(map(self.quote, self.spans(patterns, within)), None)

    def spans(self, patterns: str, within: range | None = None) -> Iterator[range]:
        """Each match that starts `within` a range of words, or anywhere."""
        for pattern in patterns.split("|"):
            steps = pattern.split()
            for start in self._starts(steps) if within is None else within:
                if start < len(self.words) and (end := self._match(steps, start, self.words[start].sentence)):
                    yield range(start, end)

    def _starts(self, steps: list[str]) -> list[int]:
        forms = self._places.keys() & _choices(steps[0])
        return sorted({place for form in forms for place in self._places[form]}) if forms else []

    def has(self, place: int, step: str) -> bool:
        return 0 <= place < len(self.words) and not self.words[place].forms.isdisjoint(_choices(step))

    def quote(self, span: range) -> str:
        return " ".join(word.text for word in self.words[span.start : span.stop])[:80]

    def is_order(self, clause: Clause) -> bool:
        """Whether a clause's first word can be a verb in the imperative, unlike that of "Build times are up"."""
        following = [word.text for word in self.words[clause.head + 1 : min(clause.head + 4, clause.places.stop)]]
        if clause.asked or not following:
            return clause.asked or clause.opens_sentence or len(clause.places) == 1
        for text in following:
            if text in CLASSES["det"] or text in CLASSES["link"]:
                break
            if text in FINITE:
                return False
        return True

    def _match(self, steps: list[str], place: int, sentence: int) -> int | None:
        """Where a match that starts at `place` ends."""
        if not steps:
            return place
        step, rest = steps[0], steps[1:]
        inside = place < len(self.words) and self.words[place].sentence == sentence
        if step == "^":
            return self._match(rest, place, sentence) if place in self._heads else None
        if step == "$":
            return place if not inside or self.words[place].clause != self.words[place - 1].clause else None
        if step == "~":
            return next(filter(None, (self._match(rest, place + gap, sentence) for gap in range(_GAP + 1))), None)
        fits = inside and (step.startswith("*") or self.has(place, step))
        after = place + 1
        while step.startswith("*") and self.has(after, "PART"):
            after += 1
        if fits and (end := self._match(rest, after, sentence)):
            return end
        return self._match(rest, place, sentence) if step.endswith("?") else None


@lru_cache(maxsize=1 << 12)
def _classes(forms: frozenset[str]) -> tuple[str, ...]:
    names = (f"@{name}" for name, members in CLASSES.items() if not members.isdisjoint(forms))
    return (*sorted(filter(str.isupper, forms)), *names)


@cache
def _choices(step: str) -> frozenset[str]:
    names = step.removesuffix("?").split("/")
    return frozenset(names).union(*(CLASSES[name[1:]] for name in names if name.startswith("@")))


def _sentences(text: str) -> Iterator[tuple[list[str], bool]]:
    tokens: list[str] = []
    for token in re.findall(_TOKEN, text.replace("\u2019", "'").replace("\u201c", '"').replace("\u201d", '"') + "\n"):
        if token not in _SENTENCE_ENDS:
            tokens.append(token)
        elif tokens:
            yield tokens, token == "?"
            tokens = []


def _clauses(tokens: list[str]) -> Iterator[list[str]]:
    clause: list[str] = []
    for token in tokens:
        if clause and (token in _CLAUSE_ENDS or token.lower() in _JOINERS):
            yield clause
            clause = []
        if token not in _CLAUSE_ENDS:
            clause.append(token)
    yield clause


def _readings(token: str, parts: bool, first: bool) -> list[tuple[str, tuple[str, ...]]]:
    lower = token.lower()
    if lower.startswith("-") and len(lower) < 4:  # a short flag, as in `rm -rf`
        return [(lower.lstrip("-"), ("CODE",))]
    if lower in CONTRACTIONS:
        return [(text, ()) for text in CONTRACTIONS[lower].split()]
    if "'" in lower and lower[0].isalpha():
        base, _, ending = lower.rpartition("'")
        if ending == "t":
            return [(base[:-1], ()), ("not", ())]
        if ending in ("re", "ve", "m", "d", "ll"):
            return [(base, ()), ({"re": "are", "ve": "have", "m": "am", "d": "would", "ll": "will"}[ending], ())]
        return _readings(token[: len(base)], parts, False) if ending == "s" else [(lower, ())]
    if token[0].isdigit() or (token[0] in "#v" and token[1:2].isdigit()):
        return [(lower, ("NUMBER", "VERSION") if "." in token or token[0] == "v" else ("NUMBER",))]
    plain = token.replace("-", "")
    is_word = plain.isalpha() and token[0] != "-"
    if is_word and (len(plain) == 1 or plain[1:].islower() or plain.isupper()):
        is_name = (
            token[0].isupper() and len(token) > 1 and not (first and plain[1:].islower()) and lower not in COMMON_NAMES
        )
        return [(text, ("NAME",) if is_name else ()) for text in lower.split("-") if text]
    pieces = [(text, ("PART",)) for text in split(token)[:_MOST_PARTS]] if parts else []
    return [(lower, _marks(token, is_word)), *pieces]


def _marks(token: str, is_word: bool) -> tuple[str, ...]:
    if token[0] == '"':
        return ("QUOTED",)
    path = token.strip("`")
    if "." in path or "/" in path:
        is_page = (
            path.endswith((".md", ".rst", ".adoc")) or kind_of(f"{path}_.md" if path.endswith("/") else path) == "prose"
        )
        return ("CODE", "PAGE") if is_page and kind_of(path) != "instructions" else ("CODE",)
    # `GitHub` and `DuckDB` are names of products; `UserStore` is as likely a class.
    return ("NAME",) if is_word and token[0].isupper() and len(token) < 11 else ("CODE",)


def _pleasantries(texts: list[str]) -> tuple[int, bool]:
    """How many words open a clause without saying what is wanted, and whether they make it a request."""
    skipped, asked = 0, False
    while skipped < len(texts):
        ahead = " ".join(texts[skipped : skipped + 7]) + " "
        if opener := next((opener for opener in OPENERS if ahead.startswith(opener)), None):
            skipped, asked = skipped + opener.count(" "), True
        elif texts[skipped] in PLEASANTRIES:
            skipped += 1
        else:
            break
    return skipped, asked
