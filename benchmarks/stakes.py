"""Stakes on labelled public commits, and the fit of the points in `aunx.routing.hardening`."""

import json
from collections import Counter
from collections.abc import Sequence
from math import exp
from pathlib import Path
from typing import NamedTuple

from aunx import change
from aunx.git import Repo
from aunx.routing import hardening, signals
from aunx.routing.assess_change import assess_change
from aunx.routing.edit import Edit
from aunx.routing.paths import kind_of

SIGNS = hardening.EXPOSURE + hardening.CARE
MOST_ORDINARY = 0.24  # the share of ordinary commits that a fitted threshold may call high stakes
POINTS_PER_LOGIT = 8
RIDGE = 10
FIXES_PER_PROJECT = 8  # a project with more weighs no more


class Commit(NamedTuple):
    repo: str
    label: str
    stakes: str
    plain: bool  # high stakes whatever the points
    files: list[list[int]]  # each file's signs, as places in SIGNS


def load(path: Path, clones: Path) -> list[Commit]:
    commits = []
    for entry in json.loads(path.read_text()):
        repo = Repo(clones / entry["repo"].replace("/", "+"))
        parent, commit = repo.text("rev-parse", f"{entry['commit']}^", entry["commit"]).split()
        commits.append(judge(entry["repo"], entry["label"], change.between(repo, parent, commit).files))
    return commits


def judge(repo: str, label: str, files: list[change.FileChange]) -> Commit:
    """The rules see no commit message. Of a change to code, they see no test or page either."""
    if label != "docs":
        files = [file for file in files if kind_of(file.path) not in ("test", "prose")]
    route, _ = assess_change(files, (), lambda _: False)
    edits = [Edit(file) for file in files if file.path not in route.inert]
    plain = signals.high_stakes([signals.read(edit)._replace(hardening=None) for edit in edits])
    found = (hardening.signs_in(edit) for edit in edits if signals.read_as(edit.file) == "code")
    return Commit(repo, label, route.stakes, bool(plain), [list(map(SIGNS.index, signs)) for signs in found if signs])


def report(commits: Sequence[Commit]) -> None:
    for label in sorted({commit.label for commit in commits}):
        stakes = [commit.stakes for commit in commits if commit.label == label]
        print(f"{label:<10}high {share(s == 'high' for s in stakes):<18}low {share(s == 'low' for s in stakes)}")


def report_fit(commits: Sequence[Commit]) -> None:
    commits = [commit for commit in commits if commit.label != "docs"]
    points, enough = fit(commits)
    print(f"Fitted on every project: {enough} points are enough (shipped: {hardening.ENOUGH})")
    for sign, fitted in zip(SIGNS, points, strict=True):
        print(f"{fitted:>4} ({sign.points:>2})  {sign.text}")
    high: dict[str, list[bool]] = {"security": [], "ordinary": []}
    for repo in sorted({commit.repo for commit in commits}):
        points, enough = fit([commit for commit in commits if commit.repo != repo])
        for commit in commits:
            if commit.repo == repo:
                high[commit.label].append(is_high(commit, points, enough))
    print("Each project under points and a threshold that were fitted on the others")
    for label, outcomes in high.items():
        print(f"{label:<10}high {share(outcomes)}")


def fit(commits: Sequence[Commit]) -> tuple[list[int], int]:
    points = [round(weight * POINTS_PER_LOGIT) for weight in weights(commits)]
    ordinary = [commit for commit in commits if commit.label == "ordinary"]
    allowed = MOST_ORDINARY * len(ordinary)
    return points, next((n for n in range(1, 40) if sum(is_high(c, points, n) for c in ordinary) <= allowed), 40)


def weights(commits: Sequence[Commit]) -> list[float]:
    """Ridge logistic regression on each commit's highest-scoring file. No weight may go against its sign's meaning."""
    fixes = Counter(commit.repo for commit in commits if commit.label == "security")
    commits = [commit for commit in commits if commit.files]
    truth = [commit.label == "security" for commit in commits]
    # Fixes are scarce, and a commit with a plain sign is decided without the points.
    shares = [
        (4 * min(1, FIXES_PER_PROJECT / fixes[commit.repo]) if is_fix else 1) * (0.5 if commit.plain else 1)
        for commit, is_fix in zip(commits, truth, strict=True)
    ]
    bias = len(SIGNS)
    fitted = [0.0] * (bias + 1)
    for _ in range(20):
        best = [[*max(c.files, key=lambda signs: sum(fitted[n] for n in signs)), bias] for c in commits]
        logits = [sum(fitted[n] for n in signs) for signs in best]
        rows: list[list[int]] = [[] for _ in fitted]
        for row, signs in enumerate(best):
            for place in signs:
                rows[place].append(row)
        for place in reversed(range(bias + 1)):
            slope, curve = (0.0, 1.0) if place == bias else (RIDGE * fitted[place], RIDGE)
            for row in rows[place]:
                chance = 1 / (1 + exp(-logits[row]))
                slope += shares[row] * (chance - truth[row])
                curve += shares[row] * chance * (1 - chance)
            moved = fitted[place] - slope / curve
            if place != bias and (moved < 0) != (SIGNS[place].points < 0):
                moved = 0
            for row in rows[place]:
                logits[row] += moved - fitted[place]
            fitted[place] = moved
    return fitted[:bias]


def is_high(commit: Commit, points: list[int], enough: int) -> bool:
    return commit.plain or any(sum(points[n] for n in signs) >= enough for signs in commit.files)


def share(outcomes) -> str:
    outcomes = list(outcomes)
    return f"{sum(outcomes)}/{len(outcomes)} ({sum(outcomes) / max(len(outcomes), 1):.0%})"
