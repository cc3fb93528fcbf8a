"""A check or done item that a change removes or edits must still hold as the base had it."""

from collections.abc import Iterator
from typing import Any

import msgspec

from aunx.claims.item import ClaimsFile, Item
from aunx.errors import AunxError
from aunx.gate.decision import WEAKENED, note
from aunx.gate.declared import Kind
from aunx.gate.subject import Subject
from aunx.outcome import Outcome


def weakenings(subject: Subject, kind: Kind, current: ClaimsFile[Any] | None, base: str) -> Iterator[Outcome]:
    former, project = subject.former, subject.project
    # A project that moved is tried where it is now. One that a new root only hides is tried where it stayed.
    is_hidden = former.root != project.root and subject.read(subject.tree, former.prefix + kind.file_name) is not None
    try:
        file = kind.load_at(subject, base, former, (former if is_hidden else project).root / kind.file_name)
    except AunxError as error:
        yield note(f"unread:{kind.file_name}", f"the base's version cannot be read, so it was not tried: {error}")
        return
    if file is None:
        return
    problems = _by_their_tests(subject, file, None if is_hidden else current)
    holding = {id for id, problem in problems.items() if not problem}
    for id, evidence in ((id, problem) for id, problem in problems.items() if problem):
        item = Outcome(kind="done", id=id, verdict="NOT_MET", passed=False, state=WEAKENED, evidence=evidence)
        yield msgspec.structs.replace(item, claim=file.by_id[id].claim, file=file.name)
    edits = _edits(file, None if is_hidden else current)
    # Whether they held before some earlier change is not the question here.
    items = [msgspec.structs.replace(item, fails_before=False) for item in file.items]
    file = file.holding(items)
    for outcome in kind.run(file, subject.context, only=[file.by_id[id] for id in edits]):
        if (how := edits.get(outcome.id)) and (outcome.passed or outcome.id in holding):
            yield note(f"{kind.name}-edited:{outcome.id}", f"{how}; the base's version still holds", file.name)
        elif how:
            evidence = f"{how}, and the base's version does not hold: {outcome.evidence}"
            line = current.by_id[outcome.id].line if current and outcome.id in current.by_id else None
            yield msgspec.structs.replace(outcome, state=WEAKENED, evidence=evidence, line=line)


def _by_their_tests(subject: Subject, old: ClaimsFile[Any], new: ClaimsFile[Any] | None) -> dict[str, str | None]:
    def tests(file: ClaimsFile[Any] | None) -> dict[str, str]:
        items = (item for item in file.items if not item.once) if file else ()
        return {item.id: test for item in items if (test := item.definition.get("test"))}

    if not (before := tests(old)) or subject.change is None:
        return {}
    from aunx.gate.edited_probes import judge

    now = tests(new)
    return judge(subject, subject.change, {id: (test, now.get(id, test)) for id, test in before.items()})


def _edits(old: ClaimsFile[Any], new: ClaimsFile[Any] | None) -> dict[str, str]:
    """What happened to each of the base's items that no item of today stands in for."""
    now = new.by_id if new else {}
    # Only under a new id is it a rename: an old id may be one that has a waiver.
    renamed: dict[str, list[Item]] = {}
    for item in now.values():
        if item.id not in old.by_id:
            renamed.setdefault(item.fingerprint, []).append(item)
    edits = {}
    for item in old.items:
        twin = now.get(item.id)
        heirs = [*([twin] if twin else []), *renamed.get(item.fingerprint, [])]
        if not item.once and not any(_stands_in(heir, item) for heir in heirs):
            edits[item.id] = "removed" if twin is None else "made `once`" if twin.once else "edited"
    return edits


def _stands_in(new: Item, old: Item) -> bool:
    return new.fingerprint == old.fingerprint and not new.once and _time_limit(new) <= _time_limit(old)


def _time_limit(item: Item) -> float:
    return getattr(getattr(item, "probe", item), "timeout", None) or 0


def edited_scripts(subject: Subject, kind: Kind, file: ClaimsFile[Any], edited: set[str]) -> Iterator[Outcome]:
    """An item is only as strict as the script or the test that it runs, whose edits a maintainer should see."""
    for item in file.items:
        paths = (item.path_of(word, subject.project.prefix) for word in item.words())
        if path := next((path for path in paths if path in edited), None):
            yield note(f"{kind.name}-runs:{item.id}", f"its command or test names {path}, which was edited", path)
