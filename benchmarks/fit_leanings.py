"""Fit the weights that routing reads requests with, and write them to src/aunx/routing/english/{roles,stakes}.tsv.

Run it after any change to the other tables there or to the labelled requests. It never sees the held-out requests.
"""

import json
import random
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from aunx.routing import intent, subject
from aunx.routing.lexicon import FOLDER
from aunx.routing.prose import prose_in
from aunx.routing.request import Request

DATA = Path(__file__).with_name("data")
TRAINING = ("requests-dev.jsonl", "requests-extra.jsonl")
EPOCHS = 8
COST = 0.05  # how much one request may move the weights
MOST_FEATURES = 3500  # every route reads the tables
SMALLEST_WEIGHT = 15  # in thousandths of the margin

Example = tuple[Collection[str], str]


def labelled(name: str) -> list[dict]:
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").splitlines()]


def pace(feature: str) -> float:
    """Grammar learns fastest, for it carries over to new requests. Pairs with a class are many, and learn slowest."""
    if " " in feature and "@" in feature and not feature.startswith(("MAIN", "@near")):
        return 0.2
    return 3 if feature.endswith("]") or feature.startswith(("ORDER", "MAIN ORDER")) else 1


def separate(rows: list[list[int]], signs: list[int], paces: list[float]) -> list[float]:
    """A linear support vector machine with squared hinge loss, by dual coordinate descent (Hsieh et al., 2008)."""
    weights, pulls = [0.0] * len(paces), [0.0] * len(rows)
    slack = 1 / (2 * COST)
    norms = [sum(map(paces.__getitem__, row)) + slack for row in rows]
    chance = random.Random(0)
    for _ in range(EPOCHS):
        for number in chance.sample(range(len(rows)), len(rows)):
            row, sign, pull = rows[number], signs[number], pulls[number]
            shortfall = 1 - sign * sum(map(weights.__getitem__, row)) - slack * pull
            if step := max(shortfall / norms[number], -pull):
                pulls[number] += step
                for feature in row:
                    weights[feature] += sign * step * paces[feature]
    return weights


def weigh(examples: list[Example], features: list[str]) -> dict[str, dict[str, int]]:
    """For each feature, the answers that it moves noticeably, and how far."""
    places = {feature: place for place, feature in enumerate(features)}
    rows = [sorted(places[feature] for feature in found if feature in places) for found, _ in examples]
    table: dict[str, dict[str, int]] = {feature: {} for feature in features}
    for answer in sorted({answer for _, answer in examples}):
        weights = separate(rows, [1 if right == answer else -1 for _, right in examples], list(map(pace, features)))
        for feature, weight in zip(features, weights, strict=True):
            if abs(thousandths := round(1000 * weight)) >= SMALLEST_WEIGHT:
                table[feature][answer] = thousandths
    return table


def fit(examples: list[Example]) -> str:
    """Weighs the features that two or more requests have, then the strongest of them again by themselves."""
    counts = Counter(feature for found, _ in examples for feature in found)
    table = weigh(examples, sorted(feature for feature, count in counts.items() if count > 1))
    strength = {feature: sum(w * w for w in row.values()) / pace(feature) for feature, row in table.items()}
    table = weigh(examples, sorted(sorted(table, key=strength.__getitem__)[-MOST_FEATURES:]))
    cells = {
        feature: " ".join(f"{answer}={weight}" for answer, weight in row.items()) for feature, row in table.items()
    }
    return "".join(f"{feature}\t{row}\n" for feature, row in cells.items() if row)


def role_example(row: dict) -> Example:
    return intent.features(Request(row["text"])), row["role"] or intent.NO_ROLE


def stakes_example(row: dict) -> Example:
    request = Request(row["text"], parts=True)
    return subject.features(request, row["role"], prose_in(request, row["role"])), row["stakes"]


def write_tables() -> None:
    rows = [row for name in TRAINING for row in labelled(name)]
    for name, example in (("roles", role_example), ("stakes", stakes_example)):
        table = fit([example(row) for row in rows])
        (FOLDER / f"{name}.tsv").write_text(table, "utf-8")
        print(f"{name}.tsv: {len(table.splitlines())} features from {len(rows)} requests")


if __name__ == "__main__":
    write_tables()
