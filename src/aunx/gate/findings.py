"""The ledger's records as gate items: none is open, each test passes, and each new one replays."""

import posixpath
from collections.abc import Sequence

import msgspec

from aunx.gate.subject import Subject
from aunx.outcome import Outcome
from aunx.proof import ledger
from aunx.proof.layout import Layout
from aunx.proof.ledger import Record
from aunx.proof.replay import replay
from aunx.proof.results import HANG, TrialResult, covers
from aunx.proof.snapshot import Overlay
from aunx.proof.trial import Trial, run_trials
from aunx.proof.undo import result_of
from aunx.secrets import mask


def judge(subject: Subject, records: Sequence[Record]) -> list[Outcome]:
    fixed = [record for record in records if record.state == "fixed" and record.test]
    results = _replay(subject, fixed)
    rest = [record for record in fixed if record.id not in results]
    runs = run_tests(subject, rest)
    for record in rest:
        problem = _problem(record.test or "", runs[record.id])
        results[record.id] = not problem, problem or f"{record.test} passes"
    return [outcome_of(subject, record, *(results.get(record.id) or _without_a_run(record))) for record in records]


def _without_a_run(record: Record) -> tuple[bool, str]:
    if record.state == "dismissed":
        return True, record.why or "no reason given"
    problem = "it has no test" if record.state == "fixed" else f"it is open ({record.why or 'not fixed yet'})"
    return False, f"{problem}; prove a fix, or run: aunx findings dismiss {record.id} --why TEXT"


def failing_anyhow(record: Record) -> Record:
    """For a test that may have been refactored since it was recorded, and so fail at another statement."""
    # Replay needs to be told of these two: one to know how long to wait, one not to take it for a missing API.
    is_special = (record.failure or "").startswith((HANG, "AttributeError"))
    return record if is_special else msgspec.structs.replace(record, failure=None)


def outcome_of(subject: Subject, record: Record, passed: bool, evidence: str) -> Outcome:
    return Outcome(
        kind="finding",
        id=record.id,
        verdict=record.verdict,
        passed=passed,
        state=record.state,
        evidence=mask(evidence),
        claim=mask(record.title),
        expected=f"{record.test} passes, and fails with the bug put back" if record.test else "a fix, with a test",
        file=record.file or ledger.path_of(subject.project, record.id),
        line=record.line if record.file else None,
    )


def run_tests(subject: Subject, records: Sequence[Record], overlay: Overlay | None = None) -> dict[str, TrialResult]:
    """By record, the run that held its test. Tests with the same hash seed and folder to run from share one."""
    if not records:
        return {}
    layout = Layout(subject.view, subject.tree)
    batches: dict[tuple[int, str], list[Record]] = {}
    for record in records:
        home = layout.home_of(subject.project.prefix + file_of(record))
        batches.setdefault((record.seed or 0, home), []).append(record)
    trials = [
        Trial(subject.tree, sorted({r.test for r in batch if r.test}), overlay or {}, seed=seed, repeat=False)
        for (seed, _), batch in batches.items()
    ]
    results = run_trials(subject.view, trials)
    return {record.id: result for batch, result in zip(batches.values(), results, strict=True) for record in batch}


def file_of(record: Record) -> str:
    """The file of its test, from the project's root."""
    return posixpath.normpath((record.test or "").partition("::")[0])


def _problem(target: str, run: TrialResult) -> str | None:
    tests = result_of(target, run)
    if wrong := next((test for test in tests if not test.passes), None):
        return f"{target} does not pass ({wrong.outcome}): {wrong.doubt or wrong.message}\n{wrong.report}".rstrip()
    absences = (why for id, why in run.absent.items() if covers(target, id) or covers(id, target))
    if (absence := next(absences, None)) or not tests:
        return f"{target} did not run: {absence or run.problem or 'no such test'}"
    return None


def _replay(subject: Subject, records: list[Record]) -> dict[str, tuple[bool, str]]:
    """With a base, only what is new since then, so that the cost does not grow with history."""
    if not records:
        return {}
    if subject.base:
        merged = set(map(_proof, subject.former_records.values()))
        due = [record for record in records if _proof(record) not in merged]
    else:
        due = list(map(failing_anyhow, records))
    replays = replay(subject.view, due, subject.tree)
    return {each.record.id: (each.ok, each.evidence) for each in replays if each.applied or subject.base}


def _proof(record: Record) -> tuple[object, ...]:
    return record.id, record.state, record.undo, record.failure, record.seed
