"""How far each word of a request leans to each role. The weights are a table that `benchmarks.fit_leanings` fits."""

from functools import cache
from itertools import pairwise
from pathlib import Path

from aunx.routing.lexicon import CLASSES
from aunx.routing.request import Request

ROLES = ("build", "bulk", "plan", "read", "research", "review", "verify", None)
TABLE = Path(__file__).with_name("leanings.tsv")
_WORDS_READ = 120
_USUAL_FEATURES = 70  # a longer request must not outvote the patterns by its length


def features(request: Request, orders: list[str | None]) -> list[str]:
    """`orders` holds the role of each clause's verb."""
    words = request.words[:_WORDS_READ]
    forms = {form for word in words for form in word.forms}
    found = forms | {f"@{name}" for name, members in CLASSES.items() if not members.isdisjoint(forms)}
    found.update(f"{first.text} {second.text}" for first, second in pairwise(words))
    found.update(("ALWAYS", f"LENGTH {min(len(words).bit_length(), 5)}"))
    for clause, order in zip(request.clauses, orders, strict=True):
        if clause.head < _WORDS_READ:
            found.update(f"^ {request.quote(range(clause.head, clause.head + length))}" for length in (1, 2))
            found.update((f"ORDER {order}", f"QUESTION {clause.question}"))
    return sorted(found)


def weigh(found: list[str]) -> dict[str | None, float]:
    """Each role's log-odds, but for a constant."""
    table = _table()
    rows = [table[feature].split("\t") for feature in found if feature in table]
    scale = 100 * max(len(found) / _USUAL_FEATURES, 1)
    return {role: sum(int(row[column]) for row in rows) / scale for column, role in enumerate(ROLES)}


def telling_word(request: Request, role: str) -> str:
    """The word that leans most to `role`."""
    words = [word.text for word in request.words[:_WORDS_READ]]
    return max(words, key=lambda word: weigh([word])[role])


@cache
def _table() -> dict[str, str]:
    return dict(line.split("\t", 1) for line in TABLE.read_text("utf-8").splitlines()[1:])
