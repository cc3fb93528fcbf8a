"""A `test` probe is what its test asserts, so a change to the test is a change to the probe."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial

from aunx.change import Change, as_text
from aunx.gate import testcases
from aunx.gate.edited_tests import as_the_base_had_them, edits_of, failure_of, passes_in
from aunx.gate.subject import Subject
from aunx.proof.ids import covers, file_of, function_of
from aunx.proof.layout import Layout
from aunx.proof.ledger import Record
from aunx.proof.replay import run_tests
from aunx.proof.results import TrialResult
from aunx.syntax import Function


def judge(subject: Subject, change: Change, targets: Mapping[str, tuple[str, str]]) -> dict[str, str | None]:
    """For each probe whose tests were edited, why it no longer holds as the base had it; None if it does.

    `targets` has, by id, the probe's test at the base and today.
    """
    parts = {id: _by_module(subject, change.base, subject.former.prefix, old) for id, (old, _) in targets.items()}
    stand_ins = [
        Record(id=test, title="", verdict="INCONCLUSIVE", state="fixed", test=test)
        for test in sorted({test for tests in parts.values() for test in tests})
    ]
    edits = list(edits_of(subject, change, [(each, each) for each in stand_ins]))
    edited = {edit.old.id: edit.old for edit in edits}
    results = run_tests(
        subject.view, [*edited.values()], subject.tree, as_the_base_had_them(subject, change.base, edits)
    )

    @cache
    def heirs(target: str) -> testcases.Heirs:
        return testcases.Heirs(
            function for _, function in _functions(subject, subject.tree, subject.project.prefix, target)
        )

    verdicts: dict[str, str | None] = {}
    for id, tests in parts.items():
        if touched := [edited[test] for test in tests if test in edited]:
            today = partial(heirs, targets[id][1])
            problems = (_problem(subject, change.base, old, results[old.id], today) for old in touched)
            verdicts[id] = next(filter(None, problems), None)
    return verdicts


def _problem(
    subject: Subject, base: str, old: Record, result: TrialResult, today: Callable[[], testcases.Heirs]
) -> str | None:
    if passes_in(old, result):
        return None
    if failure := failure_of(old, result):
        return f"its test was edited, and in the base's version {failure}"
    # The base's version asks for a name that is gone, so the two versions are compared.
    for id, function in _functions(subject, base, subject.former.prefix, old.id):
        if not today().keep(function) and result.why_not_passing(id):
            return (
                f"{id} was rewritten or removed, and the base's version cannot run; keep its steps, or have it waived"
            )
    return None


def _by_module(subject: Subject, tree: str, prefix: str, target: str) -> list[str]:
    """The target itself or, for a folder, each test module in it."""
    entries = subject.view.repo.entries(tree)
    if prefix + file_of(target) in entries:
        return [target]
    inside = (path.removeprefix(prefix) for path in entries if path.startswith(prefix))
    is_test = Layout(subject.view, tree).is_test_module
    return [path for path in inside if covers(file_of(target), path) and is_test(prefix + path)]


def _functions(subject: Subject, tree: str, prefix: str, target: str) -> Iterator[tuple[str, Function]]:
    for part in _by_module(subject, tree, prefix, target):
        path, wanted = file_of(part), function_of(part).partition("::")[2]
        source = as_text(subject.read(tree, prefix + path) or b"")
        named = testcases.function_named(source, wanted)
        found = {wanted: named} if named else testcases.tests_in(source)
        yield from ((f"{path}::{name}", function) for name, function in found.items() if covers(wanted, name))
