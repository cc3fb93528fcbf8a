"""How far each feature of a request leans to each answer. `benchmarks.fit_leanings` fits the tables."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from aunx.routing.lexicon import FOLDER


def weigh(table: str, features: Iterable[str]) -> Counter[str]:
    """How far the features speak for each answer. About 1000 is a clear yes, and -1000 a clear no."""
    rows = _rows(table)
    totals: Counter[str] = Counter()
    for feature in features:
        for cell in rows.get(feature, "").split():
            answer, _, weight = cell.partition("=")
            totals[answer] += int(weight)
    return totals


@cache
def _rows(table: str) -> dict[str, str]:
    return dict(line.split("\t") for line in (FOLDER / f"{table}.tsv").read_text("utf-8").splitlines())
