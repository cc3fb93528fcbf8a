"""The ledger's records as gate items: none is open, each test passes, and each new one replays."""

from collections.abc import Sequence

import msgspec

from aunx.gate.former import former_records
from aunx.gate.subject import Subject
from aunx.outcome import Outcome
from aunx.proof import ledger
from aunx.proof.ledger import Record
from aunx.proof.replay import replay, run_tests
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
    else:
        due = list(map(failing_anyhow, records))
    replays = replay(subject.view, due, subject.tree, jobs=jobs)
    if not subject.base:
        older = _older_proofs(subject) if any(each.outgrown for each in replays) else set()
        excused = {record.id for record in records if _proof(record) in older}
        replays = [each for each in replays if each.applied and not (each.outgrown and each.record.id in excused)]
    return {each.record.id: (each.ok, each.evidence) for each in replays}


def _older_proofs(subject: Subject) -> set[tuple[object, ...]]:
    """Those that later work may have outgrown: merged already, or there before the last commit."""
    context = subject.context
    commit = context.base or (context.tip and subject.project.repo.resolve(f"{context.tip}^"))
    return set(map(_proof, former_records(subject.project, commit).values())) if commit else set()


def _proof(record: Record) -> tuple[object, ...]:
    return record.id, record.state, record.undo, record.failure, record.seed
