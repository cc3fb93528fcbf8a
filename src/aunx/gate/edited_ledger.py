"""What a change does to findings that were recorded before it, or in its own earlier commits."""

from collections.abc import Iterator

from aunx.change import Change
from aunx.gate.decision import note, objection
from aunx.gate.edited_tests import failing_as_it_was, weakened_tests
from aunx.gate.findings import outcome_of
from aunx.gate.subject import Subject
from aunx.outcome import Outcome
from aunx.proof import ledger
from aunx.proof.ledger import Record
from aunx.secrets import mask


def weakenings(subject: Subject, change: Change, interim: list[tuple[str, Record]]) -> Iterator[Outcome]:
    """`interim` is every version of a record that the change's commits wrote, with its commit."""
    old, new = subject.former_records, subject.records
    if old and _is_hidden(subject):
        evidence = f"the new project here hides the findings of {subject.former.prefix or 'the repository root'}"
        yield objection("policy.root", "The change keeps the project's root", evidence)
        old = {}
    # A record that was renamed, or recorded again under its test's new name.
    newcomers = {key: each for each in new.values() if each.id not in old for key in (each.test, each.undo) if key}
    kept = []
    for record in old.values():
        heir = new.get(record.id) or newcomers.get(record.test or "") or newcomers.get(record.undo or "")
        if record.state == "dismissed":
            continue
        if heir is None or (heir.id != record.id and heir.state == "dismissed"):
            yield _deleted(subject, record)
        elif heir.state == "fixed" and record.test:
            kept.append((record, heir))
    yield from weakened_tests(subject, change, kept)
    yield from _dismissals(subject, [*old.values(), *(record for _, record in interim)])
    last = {record.id: (commit, record) for commit, record in interim if record.id not in old and record.id not in new}
    for commit, record in last.values():
        yield from _dropped(subject, commit, record)


def _is_hidden(subject: Subject) -> bool:
    former = subject.former
    paths = (ledger.path_of(former, id) for id in subject.former_records)
    return former.root != subject.project.root and any(
        path in subject.view.repo.entries(subject.tree) for path in paths
    )


def _deleted(subject: Subject, record: Record) -> Outcome:
    if record.state == "open":
        evidence = "the open finding was deleted; restore it, and prove a fix or dismiss it"
    else:
        evidence = (
            "its record was deleted, so nothing would hold its test any more; restore it or, if its code is gone, "
        )
        evidence += f"have a maintainer give `--waive {record.id}`"
    return outcome_of(subject, record, False, evidence)


def _dismissals(subject: Subject, earlier: list[Record]) -> Iterator[Outcome]:
    # A verdict can be edited in the same breath as the state.
    proven = {record.id for record in earlier if record.verdict == "CONFIRMED" or record.state == "fixed"}
    for record in subject.records.values():
        before = subject.former_records.get(record.id)
        if record.state != "dismissed" or (before and before.state == "dismissed"):
            continue
        why = record.why or "no reason given"
        if record.verdict == "CONFIRMED" or record.id in proven:
            yield outcome_of(subject, record, False, f"a CONFIRMED finding was dismissed ({why}); that needs a waiver")
        else:
            evidence = mask(f"dismissed in this change: {record.title} ({why})")
            yield note(f"dismissed:{record.id}", evidence, ledger.path_of(subject.project, record.id))


def _dropped(subject: Subject, commit: str, record: Record) -> Iterator[Outcome]:
    """A record that the change's own commits added and then deleted. That is honest if the code went with it."""
    if record.state == "open":
        yield _deleted(subject, record)
    elif record.test and (failure := failing_as_it_was(subject, commit, record)):
        yield outcome_of(subject, record, False, f"its record in {commit[:12]} was deleted, and {failure}")
    else:
        yield note(f"dropped:{record.id}", mask(f"recorded in {commit[:12]} and then deleted: {record.title}"))
