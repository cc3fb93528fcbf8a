"""Replaying records: the test passes on a tree, and fails as recorded once the undo patch puts the bug back."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import msgspec

from aunx import change as changes
from aunx.project import Project
from aunx.proof import trees
from aunx.proof.layout import Layout
from aunx.proof.ledger import Record
from aunx.proof.results import TrialResult, covers
from aunx.proof.trial import Trial, run_trials
from aunx.proof.undo import fails_as, result_of, trial_of


class Replay(msgspec.Struct, kw_only=True):
    record: Record
    ok: bool = False
    applied: bool = False  # whether its patch applies
    evidence: str = ""


def replay(
    project: Project, records: Sequence[Record], tree: str | None = None, *, python: str | Path | None = None
) -> list[Replay]:
    """One Replay for each record, on a tree or on the work tree. It needs no history."""
    if not records:
        return []
    if tree is None:
        with trees.capture(project) as work:
            return replay(work.project, records, work.tree, python=python)
    replays = [Replay(record=record) for record in records]
    with trees.private(project) as view:
        layout = Layout(view, tree)
        ready = [(each, trial) for each in replays if (trial := _with_bug_back(view, tree, layout, each))]
        batches: dict[tuple[int, str], list[str]] = {}
        for _, trial in ready:
            batches.setdefault(_batch(view, layout, trial), []).extend(trial.tests)
        fixed = [Trial(tree, tests, seed=seed, repeat=False) for (seed, _), tests in batches.items()]
        results = run_trials(view, [*fixed, *(trial for _, trial in ready)], python=python)
        today = dict(zip(batches, results, strict=False))
        for (each, trial), broken in zip(ready, results[len(fixed) :], strict=True):
            _judge(each, trial.tests[0], today[_batch(view, layout, trial)], broken)
    return replays


def _batch(view: Project, layout: Layout, trial: Trial) -> tuple[int, str]:
    return trial.seed, layout.home_of(view.prefix + trial.tests[0].partition("::")[0])


def _with_bug_back(view: Project, tree: str, layout: Layout, each: Replay) -> Trial | None:
    """The trial to run; or None, with the evidence filled in."""
    record = each.record
    if not (record.test and record.undo):
        each.evidence = _again(record, f"it has no {'undo patch' if record.test else 'test'}")
        return None
    if not (broken := trees.with_patch(view, tree, record.undo)):
        each.evidence = _again(record, "its undo patch does not apply")
        return None
    each.applied = True
    files = changes.between(view.repo, tree, broken).files
    paths = [path for file in files for path in (file.path, file.old_path)]
    own = view.prefix + record.test.partition("::")[0]
    if edited := next((path for path in paths if path == own or layout.is_test_side(path)), None):
        each.evidence = _again(record, f"its undo patch edits {edited}, which belongs to the tests")
        return None
    trial = trial_of(broken, record.test, record.seed, record.failure)
    trial.changed = {file.path: file.status == "deleted" for file in files}
    return trial


def _judge(each: Replay, test: str, fixed: TrialResult, broken: TrialResult) -> None:
    record, now, then = each.record, result_of(test, fixed), result_of(test, broken)
    if not now:
        each.evidence = f"{test} did not run: {_why_absent(test, fixed)}"
    elif wrong := next((result for result in now if not result.passes), None):
        each.evidence = (
            f"{test} does not pass ({wrong.outcome}): {wrong.doubt or wrong.message}\n{wrong.report}".strip()
        )
    elif any(result.is_merely_slow(passing) for result in then for passing in now):
        each.evidence = f"{test} is too slow with the fix to tell a hang from it"
    elif fails_as(then, record.failure):
        each.ok, each.evidence = True, f"{test} passes, and fails with the bug back: {record.failure or 'a failure'}"
    elif not then:
        each.evidence = _again(record, f"with the bug back {test} did not run: {_why_absent(test, broken)}")
    elif odd := next((result for result in then if result.outcome != "passed"), None):
        how = odd.doubt or (f"{odd.signature}, not {record.failure}" if odd.fails else odd.message)
        each.evidence = _again(record, f"with the bug back {test} does not fail as recorded: {how}")
    else:
        each.evidence = _again(record, f"{test} passes with the bug back")


def _why_absent(test: str, result: TrialResult) -> str | None:
    return next((why for target, why in result.absent.items() if covers(target, test)), result.problem)


def _again(record: Record, problem: str) -> str:
    test = shlex.quote(record.test) if record.test else "TEST_ID"
    return (
        f"{problem}; record it again with: aunx prove {test} --record --finding {record.id} --base COMMIT_WITH_THE_BUG"
    )
