"""Findings that are in no commit yet. They stay under the git directory, where no pytest run collects their tests."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec

from aunx import files, formats
from aunx.errors import AunxError
from aunx.project import Project
from aunx.proof import ledger
from aunx.review.cache import dump
from aunx.review.finding import Finding, Judgement

if TYPE_CHECKING:
    from aunx.proof.results import TrialResult

FOLDER = "aunx/findings"
_KEPT_SECONDS = 30 * 24 * 3600

# `unknown` is a test that could not be run at all; `differs`, one that neither passes nor fails as it did.
Standing = Literal["fails", "passes", "differs", "unknown"]


class Pending(msgspec.Struct, kw_only=True):
    format: Literal[1] = 1
    prefix: str  # of the project
    tree: str  # where it was found
    found_at: float
    finding: Finding
    definitions: list[tuple[str, str]] = []  # by path and name, those that hold the cited line and the repair
    edits: list[str] = []  # a digest of each line that the faulty change added or removed
    repair_applied: bool = False
    inherited: bool = False  # the base had the bug already

    @property
    def is_stale(self) -> bool:
        return time.time() - self.found_at > _KEPT_SECONDS


class Retest(msgspec.Struct):
    standing: Standing
    report: str = ""


def load(project: Project, *, everywhere: bool = False) -> list[Pending]:
    """This work tree's findings or, with `everywhere`, those of its linked worktrees too."""
    repo = project.repo
    homes = [repo.common_dir, *repo.common_dir.glob("worktrees/*")] if everywhere else [repo.git_dir]
    found = [_read(path) for home in homes for path in sorted((home / FOLDER).glob("[!.]*.json"))]
    return [pending for pending in found if pending.prefix == project.prefix]


def save(project: Project, pending: Pending) -> None:
    files.write_atomically(_path(project, pending.finding.id), dump(pending))


def forget(project: Project, id: str) -> None:
    _path(project, id).unlink(missing_ok=True)


def any_open(project: Project) -> bool:
    return any(pending.finding.blocks for pending in load(project, everywhere=True))


def open_in(project: Project, tree: str) -> list[ledger.Record]:
    """The CONFIRMED findings that `tree` has no record of, and whose test still fails on it."""
    confirmed = {pending.finding.id: pending for pending in load(project, everywhere=True) if pending.finding.blocks}
    recorded = {record.id for record in ledger.load(project, tree)} if confirmed else set()
    candidates = [pending for id, pending in confirmed.items() if id not in recorded]
    results = retest(project, candidates, tree)
    return [
        pending.finding.record()
        for pending, result in zip(candidates, results, strict=True)
        if result.standing == "fails"
    ]


def retest(project: Project, pendings: Iterable[Pending], tree: str) -> list[Retest]:
    """Run each finding's test on `tree`, in the sandbox."""
    from aunx.proof.trial import Trial, run_trials

    pendings = list(pendings)
    moved_on = [pending for pending in pendings if pending.tree != tree]
    overlays = [pending.finding.test_file(project) for pending in moved_on]
    trials = [Trial(tree, [path.removeprefix(project.prefix) for path in o], o, sandbox=True) for o in overlays]
    results = {pending.finding.id: Retest("fails", pending.finding.judgement.report) for pending in pendings}
    for pending, result in zip(moved_on, run_trials(project, trials), strict=True):
        # With no new evidence, the old stands for as long as the cited file is the same.
        if not (result.void and _same_file(project, pending, tree)):
            results[pending.finding.id] = read_result(result, pending.finding.judgement)
    return [results[pending.finding.id] for pending in pendings]


def read_result(result: "TrialResult", judgement: Judgement) -> Retest:
    if result.void:
        return Retest("unknown", result.void)
    for id, failure in {judgement.test or "": judgement.failure, **judgement.other_failures}.items():
        if test := next((test for test in result.under(id) if test.fails and test.signature == failure), None):
            return Retest("fails", test.report)
    if not result.problem and all(test.passes for test in result.tests.values()):
        return Retest("passes")
    reports = (test.report or test.doubt or test.message for test in result.tests.values())
    return Retest("differs", result.problem or "\n".join(filter(None, reports)))


def _same_file(project: Project, pending: Pending, tree: str) -> bool:
    path = pending.finding.claim.file
    return project.repo.read(tree, path) == project.repo.read(pending.tree, path)


def _path(project: Project, id: str) -> Path:
    return project.repo.git_dir / FOLDER / f"{id}.json"


def _read(path: Path) -> Pending:
    try:
        return formats.convert(formats.read_json(path, 8 * files.MIB), Pending, path)
    except AunxError as error:
        raise AunxError(f"{error}; delete the file, and the next review finds the bug again") from error
