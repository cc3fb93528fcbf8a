"""The ledger's records as gate items: none is open, each test passes, and each new one replays."""

from collections.abc import Sequence

import msgspec

from aunx.gate.former import former_records
from aunx.gate.subject import Subject
from aunx.outcome import Outcome
from aunx.proof import ledger, trees
from aunx.proof.ledger import Record
from aunx.proof.prove import Prover
from aunx.proof.replay import Replay, replay, run_tests
from aunx.proof.results import HANG
from aunx.secrets import mask


def judge(subject: Subject, records: Sequence[Record], jobs: int | None = None) -> list[Outcome]:
    fixed = [record for record in records if record.state == "fixed" and record.test]
    results = _replay(subject, fixed, jobs)
    rest = [record for record in fixed if record.id not in results]
    runs = run_tests(subject.view, rest, subject.tree, jobs=jobs)
    for record in rest:
        problem = runs[record.id].why_not_passing(record.test or "")
        results[record.id] = not problem, problem or f"{record.test} passes"
    for id, (_, evidence) in results.items():
        if "did not run: no such" in evidence:
            results[id] = False, f"{evidence}; if it was renamed, set `test` in {ledger.path_of(subject.project, id)}"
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


def _replay(subject: Subject, records: list[Record], jobs: int | None) -> dict[str, tuple[bool, str]]:
    """With a base, only what is new since then, so that the cost does not grow with history."""
    if not records:
        return {}
    if subject.base:
        merged = set(map(_proof, subject.former_records.values()))
        due = [record for record in records if _proof(record) not in merged]
        replays = replay(subject.view, due, subject.tree, jobs=jobs, loosely=True)
        replays = [_where_recorded(subject, each) if each.outgrown else each for each in replays]
    else:
        tried = replay(subject.view, list(map(failing_anyhow, records)), subject.tree, jobs=jobs)
        replays = [each for each in tried if each.applied and not _has_lapsed(subject, each)]
    return {each.record.id: (each.ok, each.evidence) for each in replays}


def _where_recorded(subject: Subject, outgrown: Replay) -> Replay:
    """Later work needs what the patch removes, as the next migration does. Try today's test on the older source."""
    if not _holds(subject, commit := _recorded_in(subject, outgrown.record), outgrown.record):
        return outgrown
    with trees.private(subject.view) as view:
        (then,) = replay(view, [outgrown.record], Prover(view, commit, subject.tree).before)
    return msgspec.structs.replace(then, evidence=f"{then.evidence} (source of {commit[:12]})") if then.ok else outgrown


def _recorded_in(subject: Subject, record: Record) -> str:
    path, tip = ledger.path_of(subject.project, record.id), subject.context.tip
    return subject.project.repo.text("rev-list", "-1", tip, "--", path) if tip else ""


def _has_lapsed(subject: Subject, replayed: Replay) -> bool:
    """Whether it is later code, and not a weaker test, that keeps an old record from replaying."""
    if not (replayed.outgrown or replayed.harmless) or not (tip := subject.context.tip):
        return False
    repo, record = subject.project.repo, subject.records[replayed.record.id]
    if replayed.outgrown:
        return _holds(subject, subject.context.base or repo.resolve(f"{tip}^"), record)
    recorded_in = _recorded_in(subject, record)
    if not (_holds(subject, recorded_in, record) and replay(subject.view, [replayed.record], recorded_in)[0].ok):
        return False
    with trees.private(subject.view) as view:
        old_tests = Prover(view, subject.tree, recorded_in).before  # on today's source
        return not replay(view, [replayed.record], old_tests)[0].ok


def _holds(subject: Subject, commit: str | None, record: Record) -> bool:
    return bool(commit and _proof(record) in map(_proof, former_records(subject.project, commit).values()))


def _proof(record: Record) -> tuple[object, ...]:
    return record.id, record.state, record.undo, record.failure, record.seed
