"""All that is asked of a change, beyond its items holding."""

from collections.abc import Iterator, Mapping
from typing import Any

from aunx.change import Change
from aunx.claims.item import ClaimsFile
from aunx.gate import edited_claims, policy, suite
from aunx.gate.decision import note, objection
from aunx.gate.declared import Kind
from aunx.gate.former import interim_records
from aunx.gate.subject import Subject
from aunx.git import SUBMODULE, SYMLINK
from aunx.outcome import Outcome
from aunx.proof import ledger
from aunx.proof.source import same_code
from aunx.proof.trailer import untested_fixes
from aunx.secrets import mask


def judge_change(subject: Subject, change: Change, claims: Mapping[Kind, ClaimsFile[Any] | None]) -> Iterator[Outcome]:
    edited = {
        file.path
        for file in change.files
        if file.status == "modified" and not (file.path.endswith(".py") and same_code(file.old_text, file.new_text))
    }
    for kind, file in claims.items():
        yield from edited_claims.weakenings(subject, kind, file, change.base)
        if file:
            yield from edited_claims.edited_scripts(subject, kind, file, edited)
    yield from _linked_ledger(subject, change)
    head = subject.commit or "HEAD"
    interim = interim_records(subject.project, change.base, head)
    if subject.records or subject.former_records or interim:
        from aunx.gate.edited_ledger import weakenings

        yield from weakenings(subject, change, interim)
    yield from policy.loosenings(subject, change.base)
    yield from suite.watch(subject.view, change)
    if subject.base:
        from aunx.gate.scanned import scan_items

        yield from scan_items(subject.view, change)
        for fix in untested_fixes(subject.project, change.base, head):
            yield note(f"untested:{fix.commit[:12]}", mask(f"{fix.subject}: a fix with no test, because: {fix.why}"))


def _linked_ledger(subject: Subject, change: Change) -> Iterator[Outcome]:
    """Records are read from the base without following links, so behind one they could later vanish unseen."""
    folder = ledger.folder_of(subject.project)
    for file in change.files:
        if file.new_mode in (SYMLINK, SUBMODULE) and (
            folder.startswith(f"{file.path}/") or file.path.startswith(folder)
        ):
            yield objection("policy.ledger", "The ledger is made of plain files", f"{file.path} is a link", file.path)
