"""Fit the word weights that routing reads requests with, and write them to src/aunx/routing/leanings.tsv.

Run it after any change to the word classes, the verbs or the labelled requests. It never sees the held-out requests.
"""

import json
import math
import random
from collections import Counter
from pathlib import Path

from aunx.routing import leanings
from aunx.routing.intent import verb_of
from aunx.routing.request import Request

DATA = Path(__file__).with_name("data")
TRAINING = ("requests-dev.jsonl", "requests-extra.jsonl")
EPOCHS, RATE, DECAY = 15, 0.12, 0.004
SMALLEST_WEIGHT = 0.2


def labelled(name: str) -> list[dict]:
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").splitlines()]


def fit(rows: list[dict]) -> dict[str, list[float]]:
    """Logistic regression by gradient descent, on the features that two or more requests have."""
    examples = []
    for row in rows:
        request = Request(row["text"])
        found = leanings.features(request, [verb_of(request, clause) for clause in request.clauses])
        examples.append((found, leanings.ROLES.index(row["role"])))
    counts = Counter(feature for found, _ in examples for feature in found)
    weights = {feature: [0.0] * len(leanings.ROLES) for feature in sorted(counts) if counts[feature] > 1}
    for epoch in range(EPOCHS):
        random.Random(epoch).shuffle(examples)
        for found, label in examples:
            active = [weights[feature] for feature in found if feature in weights]
            odds = [math.exp(sum(column)) for column in zip(*active, strict=True)]
            steps = [RATE * ((role == label) - each / sum(odds)) for role, each in enumerate(odds)]
            for row in active:
                row[:] = [weight * (1 - DECAY * RATE) + step for weight, step in zip(row, steps, strict=True)]
    return {feature: row for feature, row in weights.items() if max(map(abs, row)) >= SMALLEST_WEIGHT}


def as_table(weights: dict[str, list[float]]) -> str:
    rows = [("feature", *(role or "none" for role in leanings.ROLES))]
    rows += [(feature, *(str(round(100 * weight)) for weight in row)) for feature, row in weights.items()]
    return "".join("\t".join(row) + "\n" for row in rows)


def main() -> None:
    weights = fit([row for name in TRAINING for row in labelled(name)])
    leanings.TABLE.write_text(as_table(weights), "utf-8")
    print(f"{len(weights)} features written to {leanings.TABLE}")


if __name__ == "__main__":
    main()
