"""Replaying records: the test passes on a tree, and fails as recorded once the undo patch puts the bug back."""

import shlex
from collections.abc import Sequence

import msgspec

from aunx import change as changes
from aunx.project import Project
from aunx.proof import trees
from aunx.proof.ids import file_of
from aunx.proof.layout import Layout
from aunx.proof.ledger import Record
from aunx.proof.results import TrialResult
from aunx.proof.snapshot import Overlay
from aunx.proof.trial import Trial, run_trials
from aunx.proof.undo import trial_of


class Replay(msgspec.Struct, kw_only=True):
    record: Record
    ok: bool = False
    applied: bool = False  # whether its patch applies
    harmless: bool = False  # the test passes with the patch too
    outgrown: bool = False  # the test passes, and cannot even run with the patch: later code needs what that removes
    evidence: str = ""


def replay(
    project: Project, records: Sequence[Record], tree: str, *, jobs: int | None = None, loosely: bool = False
) -> list[Replay]:
    """One Replay for each record. It needs no history."""
    if not records:
        return []
    replays = [Replay(record=record) for record in records]
    with trees.private(project) as view:
        layout = Layout(view, tree)
        ready = [(each, trial) for each in replays if (trial := _with_bug_back(view, tree, layout, each, loosely))]
        batches = _Batches(layout, tree, [each.record for each, _ in ready], {})
        results = run_trials(view, [*batches.trials, *(trial for _, trial in ready)], jobs=jobs)
        today = batches.by_record(results)
        for (each, trial), broken in zip(ready, results[len(batches.trials) :], strict=True):
            _judge(each, trial.tests[0], today[each.record.id], broken)
    return replays


def run_tests(
    project: Project, records: Sequence[Record], tree: str, overlay: Overlay | None = None, jobs: int | None = None
) -> dict[str, TrialResult]:
    """By record, the run that held its test."""
    if not records:
        return {}
    batches = _Batches(Layout(project, tree), tree, records, overlay or {})
    return batches.by_record(run_trials(project, batches.trials, jobs=jobs))


class _Batches:
    """Records whose tests have the same hash seed and folder to run from share one trial."""

    def __init__(self, layout: Layout, tree: str, records: Sequence[Record], overlay: Overlay) -> None:
        self._records: dict[tuple[int, str], list[Record]] = {}
        for record in records:
            self._records.setdefault((record.seed or 0, layout.home_of_test(record.test or "")), []).append(record)
        self.trials = [
            Trial(tree, sorted({each.test for each in batch if each.test}), overlay, seed=seed, repeat=False)
            for (seed, _), batch in self._records.items()
        ]

    def by_record(self, results: Sequence[TrialResult]) -> dict[str, TrialResult]:
        pairs = zip(self._records.values(), results, strict=False)
        return {record.id: result for batch, result in pairs for record in batch}


def _with_bug_back(view: Project, tree: str, layout: Layout, each: Replay, loosely: bool) -> Trial | None:
    """The trial to run; or None, with the evidence filled in."""
    record = each.record
    if not (record.test and record.undo):
        each.evidence = _again(record, f"it has no {'undo patch' if record.test else 'test'}")
        return None
    if not (broken := trees.with_patch(view, tree, record.undo, loosely=loosely)):
        each.evidence = _again(record, "its undo patch does not apply")
        return None
    each.applied = True
    files = changes.between(view.repo, tree, broken).files
    paths = [path for file in files for path in (file.path, file.old_path)]
    own = view.prefix + file_of(record.test)
    if edited := next((path for path in paths if path == own or layout.is_test_side(path)), None):
        each.evidence = _again(record, f"its undo patch edits {edited}, which belongs to the tests")
        return None
    trial = trial_of(broken, record.test, record.seed, record.failure)
    trial.changed = {file.path: file.status == "deleted" for file in files}
    return trial


def _judge(each: Replay, test: str, fixed: TrialResult, broken: TrialResult) -> None:
    record, then = each.record, broken.under(test)
    if problem := fixed.why_not_passing(test):
        each.evidence = problem
    elif any(result.is_merely_slow(passing) for result in then for passing in fixed.under(test)):
        each.evidence = f"{test} is too slow with the fix to tell a hang from it"
    elif broken.fails_as(test, record.failure):
        each.ok, each.evidence = True, f"{test} passes, and fails with the bug back: {record.failure or 'a failure'}"
    elif not then:
        each.outgrown = "skipped" not in (broken.why_absent(test) or "")
        each.evidence = _again(record, f"with the bug back {broken.why_not_passing(test)}")
    elif odd := next((result for result in then if result.outcome != "passed"), None):
        each.outgrown = not odd.fails and odd.outcome != "skipped"
        how = odd.doubt or (f"{odd.signature}, not {record.failure}" if odd.fails else odd.message)
        each.evidence = _again(record, f"with the bug back {test} does not fail as recorded: {how}")
    else:
        each.harmless = True
        each.evidence = _again(record, f"{test} passes with the bug back")


def _again(record: Record, problem: str) -> str:
    test = shlex.quote(record.test) if record.test else "TEST_ID"
    return (
        f"{problem}; record it again with: aunx prove {test} --record --finding {record.id} --base COMMIT_WITH_THE_BUG"
        " (if none has it, a throwaway commit that puts it back will do)"
    )
