"""What a person does with a finding: look it up, try its test, apply its repair, or dismiss it."""

from collections.abc import Callable

import msgspec

from aunx import files
from aunx.errors import AunxError
from aunx.project import Project
from aunx.proof import ledger
from aunx.review import pending as store
from aunx.review import repair
from aunx.review.finding import Finding, Judgement
from aunx.review.pending import Pending, Retest
from aunx.review.prompts import Claim, Edit


class Known(msgspec.Struct):
    """A finding from the ledger, from this work tree's reviews, or from both."""

    finding: Finding
    record: ledger.Record | None = None
    pending: Pending | None = None


def everything(project: Project) -> list[Known]:
    known = {record.id: Known(_from_record(record), record) for record in ledger.load(project)}
    for pending in store.load(project):
        entry = known.setdefault(pending.finding.id, Known(pending.finding))
        entry.pending, entry.finding = pending, pending.finding
        if entry.record:
            entry.finding.state = entry.record.state
    return sorted(known.values(), key=lambda entry: (entry.finding.state != "open", entry.finding.claim.file))


def look_up(project: Project, id: str) -> Known:
    """By its id, or by enough of the start of it."""
    known = everything(project)
    matches = [entry for entry in known if entry.finding.id == id]
    matches = matches or [entry for entry in known if id and entry.finding.id.startswith(id)]
    if len(matches) != 1:
        raise AunxError(f"{len(matches) or 'no'} findings have the id {id}; `aunx findings list` shows them all")
    return matches[0]


def only_blocking(project: Project) -> Known:
    blocking = [entry for entry in everything(project) if entry.finding.blocks]
    blocking = [entry for entry in blocking if not (entry.pending and entry.pending.repair_applied)] or blocking
    if len(blocking) != 1:
        ids = ", ".join(entry.finding.id for entry in blocking)
        raise AunxError(f"name one of the findings {ids}" if ids else "no finding is open and CONFIRMED")
    return blocking[0]


def try_test(project: Project, known: Known) -> Retest:
    """Run a finding's test on a copy of the work tree."""
    from aunx.proof.trees import capture
    from aunx.proof.trial import run_trials
    from aunx.proof.undo import trial_of

    if not (test := known.finding.judgement.test):
        raise AunxError(f"the finding {known.finding.id} has no test: it is {known.finding.judgement.verdict}")
    with capture(project) as work:
        if known.pending:
            return store.retest(work.project, [known.pending], work.tree)[0]
        seed = known.record.seed if known.record else None
        result = run_trials(work.project, [trial_of(work.tree, test, seed, known.finding.judgement.failure)])[0]
    return store.read_result(result, known.finding.judgement)


def apply_repair(project: Project, known: Known) -> tuple[list[str], list[str]]:
    """Edit the work tree, all files or none. Returns the paths where the repair is staged too, and the others."""
    root, finding = project.repo.root, known.finding
    if not finding.judgement.repair:
        why = "was fixed already" if finding.state == "fixed" else "is not CONFIRMED, so it has no checked repair"
        raise AunxError(f"the finding {finding.id} {why}")

    def read(path: str) -> bytes:
        return files.read_bytes(files.inside(root, path), 8 * files.MIB)

    edits = finding.judgement.repair
    try:
        repaired = repair.apply(_lacking(edits, read), read)
    except repair.UnusableRepair as error:
        raise AunxError(f"{error}; fix it by hand, then check with `aunx findings run {finding.id}`", 1) from error
    for path, content in repaired.items():
        files.write_atomically(root / path, content)
    if known.pending:
        store.save(project, msgspec.structs.replace(known.pending, repair_applied=True))
    return _stage_repair(project, edits, list(repaired))


def _lacking(edits: list[Edit], read: Callable[[str], bytes]) -> list[Edit]:
    """The edits of the files that do not hold theirs yet. One whose `new` keeps the `old` text would apply twice."""
    unrepaired = {edit.file for edit in edits if not repair.is_applied(edit, read(edit.file))}
    return [edit for edit in edits if edit.file in unrepaired]


def _stage_repair(project: Project, edits: list[Edit], edited: list[str]) -> tuple[list[str], list[str]]:
    """Make the same edits in the index, so that a partly staged file stays partly staged."""

    def read(path: str) -> bytes:
        return project.repo.read("", path) or b""

    if not (edits := _lacking(edits, read)):
        return [], edited
    try:
        project.repo.stage(repaired := repair.apply(edits, read))
    except repair.UnusableRepair:
        return [], list(dict.fromkeys(edit.file for edit in edits))
    return list(repaired), []


def dismiss(project: Project, known: Known, why: str) -> str:
    """Write and stage the dismissed record. Returns its path."""
    if not why.strip():
        raise AunxError("--why must give the reason")
    if known.finding.state == "fixed":
        raise AunxError(f"the finding {known.finding.id} is fixed; there is nothing to dismiss")
    record = msgspec.structs.replace(known.finding.record(), state="dismissed", why=why.strip())
    ledger.save(project, record)
    project.repo.run("add", "-f", "--", path := ledger.path_of(project, record.id))
    return path


def _from_record(record: ledger.Record) -> Finding:
    claim = Claim(
        file=record.file or "",
        line=record.line or 0,
        severity="high" if record.severity == "high" else "low" if record.severity == "low" else "medium",
        title=record.title,
        trigger=record.trigger or "",
    )
    return Finding(
        id=record.id,
        anchor=record.anchor or "",
        claims=[claim],
        reviewer=record.reviewer or "",
        verifier=record.verifier or "",
        judgement=Judgement(
            verdict=record.verdict, reason=record.why or "", test=record.test, failure=record.failure or ""
        ),
        state=record.state,
    )
