"""Whether a repair breaks the project's own tests. They run once, with it; only what does not pass runs without."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from aunx.proof.ids import file_of, function_of, pair_ids
from aunx.proof.results import TrialResult
from aunx.proof.trial import Trial, run_trials
from aunx.review.sources import Sources

_FEW_TESTS = 10
_FILES_A_PART = 4  # at least, since each part pays for a snapshot and the project's imports


class CannotRun(Exception):
    """The message says why the tests show nothing."""


class Broken(NamedTuple):
    id: str
    report: str


class Breakage:
    def __init__(self, sources: Sources, repaired: Mapping[str, bytes]) -> None:
        self._sources, self._repaired = sources, repaired
        self.silent: list[str] = []  # tests that fail here with and without the repair

    def first_in(self, files: list[str]) -> Broken | None:
        """A test of these files, from the project's root, that passes without the repair and not with it."""
        parts = max(1, min(2 * (os.cpu_count() or 1), 8, len(files) // _FILES_A_PART))
        listed, after = self._run(
            self._trials(files, {}, collect_only=True), self._trials(files, self._repaired, parts)
        )
        # With the rest of its file, on which a test may lean; but skips are too common to pay that for.
        skipped = {id for id, test in after.tests.items() if test.outcome == "skipped"}
        unpassed = _not_passing(listed.collected, after)
        suspects = list(dict.fromkeys(function_of(id) if id in skipped else file_of(id) for id in unpassed))
        (before,) = self._run(self._trials(suspects, {}))
        if broken := self._still_broken(_not_passing(_passed(before), after)):
            return broken
        failing = [id for id, test in before.tests.items() if test.outcome in ("failed", "error")]
        self.silent = _not_passing(failing, after)
        if listed.absent and not _passed(after):
            raise CannotRun(listed.problem)
        return None

    def _still_broken(self, ids: list[str]) -> Broken | None:
        """A second look: a test may have failed by chance, or because of one that ran before it."""
        # By function: an id that holds the time or an address finds nothing in a later run.
        targets, repeat = list(dict.fromkeys(map(function_of, ids))), len(ids) <= _FEW_TESTS
        before, after = self._run(*(self._trials(targets, side, repeat=repeat) for side in ({}, self._repaired)))
        for id in _not_passing(ids, after):
            if not any(test.flaky for test in before.under(id)):
                return Broken(id, next((test.report for test in after.under(id)), after.report))
        return None

    def _trials(self, targets: list[str], overlay: Mapping[str, bytes], parts: int = 1, **options: Any) -> list[Trial]:
        """Each Python project's tests run apart, from its own folder."""
        by_home: dict[str, list[str]] = {}
        for target in targets:
            by_home.setdefault(self._sources.layout.home_of_test(target), []).append(target)
        # The repair is model-written too, so these runs are sandboxed as well.
        options = {"sandbox": True, "discover": True, "repeat": False} | options
        shares = (share for group in by_home.values() for start in range(parts) if (share := group[start::parts]))
        return [Trial(self._sources.change.tree, share, overlay, **options) for share in shares]

    def _run(self, *sides: list[Trial]) -> list[TrialResult]:
        """All side by side, with each side's results as one."""
        results = iter(run_trials(self._sources.project, [trial for side in sides for trial in side]))
        return [_joined([next(results) for _ in side]) for side in sides]


def _joined(results: list[TrialResult]) -> TrialResult:
    whole = TrialResult()
    for result in results:
        if result.void:
            raise CannotRun(result.void)
        whole.tests |= result.tests
        whole.absent |= result.absent
        whole.collected += result.collected
        whole.report += result.report
    return whole


def _passed(result: TrialResult) -> list[str]:
    return [id for id, test in result.tests.items() if test.outcome == "passed"]


def _not_passing(ids: Iterable[str], result: TrialResult) -> list[str]:
    ids, passed = list(ids), set(_passed(result))
    pairs = pair_ids(ids, result.tests)
    return [id for id in ids if pairs.get(id) not in passed]
