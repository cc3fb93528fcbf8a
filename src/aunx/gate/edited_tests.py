"""A recorded regression test that a change edits must still catch its bug, and still pass as it was."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from aunx import syntax
from aunx.change import Change, FileChange, as_text
from aunx.gate import testcases
from aunx.gate.decision import note
from aunx.gate.findings import failing_anyhow, outcome_of
from aunx.gate.subject import Subject
from aunx.outcome import Outcome
from aunx.proof import pytest_config, trees
from aunx.proof.ids import file_of
from aunx.proof.layout import Layout, reads_data
from aunx.proof.ledger import Record
from aunx.proof.replay import replay, run_tests
from aunx.proof.results import TrialResult
from aunx.proof.snapshot import Overlay
from aunx.proof.source import same_code
from aunx.proof.trial import Trial, run_trials
from aunx.proof.undo import applies


class _Edit(NamedTuple):
    old: Record
    new: Record
    support: list[FileChange]  # the changed files that the test leans on, besides its own


def weakened_tests(subject: Subject, change: Change, pairs: list[tuple[Record, Record]]) -> Iterator[Outcome]:
    """`pairs` are records at the base, each with what it has become."""
    edits = list(edits_of(subject, change, pairs)) if pairs else []
    if not edits:
        return
    restored = as_the_base_had_them(subject, change.base, edits)
    as_it_was = run_tests(subject.view, [edit.old for edit in edits], subject.tree, restored)
    # The base's patch first: the change could have written any other.
    patched = {}
    for old, new, _ in edits:
        if proof := next((r for r in (old, new) if r.undo and applies(subject.view, subject.tree, r.undo)), None):
            patched[old.id] = msgspec.structs.replace(failing_anyhow(proof), test=new.test)
    replays = dict(zip(patched, replay(subject.view, [*patched.values()], subject.tree), strict=True))
    for edit in edits:
        old, new, replayed = edit.old, edit.new, replays.get(edit.old.id)
        if failure := failure_of(old, as_it_was[old.id]):
            yield outcome_of(subject, new, False, f"its test was edited, and in the base's version {failure}")
        elif replayed is None or (not replayed.ok and _has_lost_its_bug(subject, old, restored, as_it_was[old.id])):
            yield from _by_reading(subject, change.base, edit)
        elif not replayed.ok:
            evidence = f"its test was edited and no longer shows the bug: {replayed.evidence}"
            yield outcome_of(subject, new, False, evidence)
        elif replayed.record.undo == old.undo:
            continue
        elif new.test == old.test and passes_in(old, as_it_was[old.id]):
            yield note(f"rerecorded:{new.id}", f"{new.test} was edited, and recorded with a new undo patch")
        else:  # a new patch and a new test vouch only for each other
            yield from _by_reading(subject, change.base, edit)


def _has_lost_its_bug(subject: Subject, old: Record, restored: Overlay, unpatched: TrialResult) -> bool:
    """Whether the base's patch applies, and even the base's test no longer shows the bug with it.

    The code may now guard against the bug elsewhere too, or need what the patch removes, as a later migration does.
    """
    if not passes_in(old, unpatched):
        return False  # then it says nothing of the patch
    with trees.private(subject.view) as view:
        if not (old.undo and old.test and (broken := trees.with_patch(view, subject.tree, old.undo))):
            return False
        trial = Trial(broken, [old.test], restored, seed=old.seed or 0, repeat=False)
        (result,) = run_trials(view, [trial])
    return not (result.void or result.fails_as(old.test, failing_anyhow(old).failure))


def passes_in(record: Record, result: TrialResult) -> bool:
    tests = result.under(record.test or "")
    return bool(tests) and all(test.passes for test in tests)


def failing_as_it_was(subject: Subject, commit: str, record: Record) -> str | None:
    """How a record's test, as a commit had it, fails on today's code, if it does."""
    path = subject.project.prefix + file_of(record.test)
    results = run_tests(subject.view, [record], subject.tree, {path: subject.read(commit, path)})
    return failure_of(record, results[record.id])


def failure_of(record: Record, result: TrialResult) -> str | None:
    """A test that only misses a renamed function has a doubt on it, and does not count."""
    failed = (test for test in result.under(record.test or "") if test.fails)
    return next((f"{record.test} fails: {test.message}\n{test.report}".rstrip() for test in failed), None)


def _by_reading(subject: Subject, base: str, edit: _Edit) -> Iterator[Outcome]:
    """The code has moved on and the bug cannot be put back, so the two versions of the test are compared."""
    old_source, before = _test_in(subject, base, subject.former.prefix, edit.old)
    new_source, after = _test_in(subject, subject.tree, subject.project.prefix, edit.new)
    if not (before and after and testcases.keeps_its_steps(before, after)):
        evidence = (
            "its test was rewritten, and the base's undo patch no longer puts the bug back, so nothing shows that it "
            "still catches it; keep its statements, record it again with `aunx prove --record`, or have it waived"
        )
        yield outcome_of(subject, edit.new, False, evidence)
    elif edit.support or testcases.setting(old_source, before) != testcases.setting(new_source, after):
        evidence = f"{edit.new.test} or what it leans on was edited, and the bug can no longer be put back"
        yield note(f"unreplayed:{edit.new.id}", evidence, subject.project.prefix + file_of(edit.new.test))


def _test_in(subject: Subject, tree: str, prefix: str, record: Record) -> tuple[str, syntax.Function | None]:
    source = as_text(subject.read(tree, prefix + file_of(record.test)) or b"")
    return source, testcases.function_named(source, (record.test or "").partition("::")[2].partition("[")[0])


def edits_of(subject: Subject, change: Change, pairs: list[tuple[Record, Record]]) -> Iterator[_Edit]:
    layout, prefix = Layout(subject.view, subject.tree), subject.project.prefix
    own_files = {prefix + file_of(new.test) for _, new in pairs}
    changed = {
        file.path: file
        for file in change.files
        if (file.path in own_files or layout.is_test_side(file.path)) and _matters(subject, file)
    }
    moved = {file.old_path for file in changed.values()}
    conftests = [path for path in subject.view.repo.entries(subject.tree) if posixpath.basename(path) == "conftest.py"]
    wanted = (f"{subject.tree}:{path}" for path in (*own_files, *conftests))
    sources = subject.view.repo.blobs(wanted) if changed else {}
    for old, new in pairs:
        own = prefix + file_of(new.test)
        readers = [own, *(path for path in conftests if _governs(path, own))]
        text = as_text(b"\n".join(sources.get(f"{subject.tree}:{path}", b"") for path in readers))
        support = [file for path, file in changed.items() if path != own and _supports(file, own, text)]
        if support or own in changed or own in moved or new.test != old.test:
            yield _Edit(old, new, support)


def _matters(subject: Subject, file: FileChange) -> bool:
    """Not if it was only reformatted, or moved with the whole project."""
    if file.old_path.removeprefix(subject.former.prefix) != file.path.removeprefix(subject.project.prefix):
        return True
    if posixpath.basename(file.path) in pytest_config.FILES:
        return pytest_config.settings(file.path, file.old_text) != pytest_config.settings(file.path, file.new_text)
    is_python = file.path.endswith(".py") and not file.opaque and file.status in ("modified", "renamed")
    return file.old_blob != file.new_blob and not (is_python and same_code(file.old_text, file.new_text))


def _supports(file: FileChange, test_file: str, text: str) -> bool:
    """Whether pytest loads the file for this test, or the test or a conftest may read it."""
    for path in {file.path, file.old_path}:
        if posixpath.basename(path) in ("conftest.py", "__init__.py", *pytest_config.FILES):
            if _governs(path, test_file):
                return True
        elif reads_data(test_file, text, path):
            return True
    return False


def _governs(path: str, test_file: str) -> bool:
    return test_file.startswith(path.removesuffix(posixpath.basename(path)))


def as_the_base_had_them(subject: Subject, base: str, edits: list[_Edit]) -> dict[str, bytes | None]:
    """The base's version of the tests and of what they lean on, to lay over today's code."""
    was, now = subject.former.prefix, subject.project.prefix
    support = [file for edit in edits for file in edit.support]
    own = {was + file_of(edit.old.test) for edit in edits}
    paths = own | {file.old_path for file in support if file.old_blob}
    overlay: dict[str, bytes | None] = {file.path: None for file in support if file.status in ("added", "renamed")}
    return overlay | {now + p.removeprefix(was) if p.startswith(was) else p: subject.read(base, p) for p in paths}
