"""Does a test fail without a change, and pass with it?"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import msgspec

from aunx import change as changes
from aunx.change import FileChange, as_text
from aunx.git import Entry
from aunx.project import Project
from aunx.proof import hints, ledger, new_api, pytest_config
from aunx.proof.edited import edited_definitions
from aunx.proof.ids import file_of, pair_ids
from aunx.proof.layout import Layout, reads_data
from aunx.proof.ledger import Verdict
from aunx.proof.results import HANG, TestResult, TrialResult
from aunx.proof.seeds import callers_seed, may_fix_an_order
from aunx.proof.source import doctests
from aunx.proof.trees import with_entries
from aunx.proof.trial import HANG_SECONDS, Trial, run_trials

NOT_RUN = "not run"
_COMPILED = (".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".pyx", ".pxd", ".pxi", ".rs", ".f", ".f90", ".cu", ".zig")
_OTHER_SEEDS = 12


class TestVerdict(msgspec.Struct, kw_only=True):
    __test__ = False

    id: str
    verdict: Verdict
    before: str  # passed, failed, skipped, error or not run
    after: str
    reason: str
    seed: int = 0
    failure: str | None = None  # the signature of the failure before
    report: str = ""


class Proof(msgspec.Struct, kw_only=True):
    verdict: Verdict
    reason: str
    base: str
    tests: list[TestVerdict]


class Prover:
    """Proves the change from `base` to `tree`. `view` comes from `trees.private` or `trees.capture`."""

    def __init__(
        self, view: Project, base: str, tree: str, *, python: str | Path | None = None, jobs: int | None = None
    ) -> None:
        self.view, self.base, self.tree, self.python = view, base, tree, python
        self._jobs = jobs
        self.layout = Layout(view, tree)
        self._files = changes.between(view.repo, base, tree).files

    @cached_property
    def source_changes(self) -> list[FileChange]:
        return [file for file in self._files if not (self.layout.is_test_side(file.path) or ledger.holds(file.path))]

    @cached_property
    def before(self) -> str:
        """Today's tests on the base's source."""
        entries: dict[str, Entry | None] = {file.path: None for file in self.source_changes}
        for file in self._files:
            if file.old_blob and not ledger.holds(file.old_path) and not self.layout.is_test_side(file.old_path):
                entries[file.old_path] = Entry(file.old_mode, file.old_blob)
        return with_entries(self.view, self.tree, entries)

    def prove(self, named: Sequence[str] = (), seed: int | None = None) -> Proof:
        """Judge the named tests, or else those that the change adds or edits."""
        groups: dict[str, list[str]] = {}
        for target in named or self._edited_tests():
            groups.setdefault(self.layout.home_of_test(target), []).append(target)
        tests = []
        for targets in groups.values():
            trial = Trial(self.tree, targets, seed=callers_seed() if seed is None else seed, discover=not named)
            trial.changed = {file.path: file.status == "added" for file in self.source_changes}
            verdicts = self._compare(trial)
            if seed is None and all(test.before != "failed" for test in verdicts) and self._may_need_a_seed:
                verdicts = self._under_other_seeds(trial, verdicts)
            tests += verdicts
        verdict, reason = _overall(tests)
        if (verdict == "NOT_REPRODUCED" and self.before == self.tree) or not (tests or self._files):
            reason = "no source file differs from the base; if the fix is committed, name its parent with --base"
        return Proof(verdict=verdict, reason=reason, base=self.base, tests=tests)

    def _edited_tests(self) -> list[str]:
        targets = []
        for file in self._files:
            if file.new_text and file.path.startswith(self.view.prefix) and self.layout.is_test_module(file.path):
                path = file.path.removeprefix(self.view.prefix)
                names = edited_definitions(file)  # of a file that we cannot parse, pytest has the last word
                targets += [path] if names is None else [f"{path}::{name}" for name in names]
        return targets or self._readers_of_edited_data()

    def _readers_of_edited_data(self) -> list[str]:
        """A new scenario, case or snapshot edits no Python."""
        layout, prefix, repo = self.layout, self.view.prefix, self.view.repo
        edited = (file.path for file in self._files if file.new_blob and layout.is_test_side(file.path))
        data = [path for path in edited if not path.endswith((".py", *pytest_config.FILES))]
        entries = repo.entries(self.tree) if data else {}
        tests = {
            path: entries[path].blob for path in entries if path.startswith(prefix) and layout.is_test_module(path)
        }
        texts = {blob: as_text(content) for blob, content in repo.blobs(tests.values()).items()}
        readers = (
            test for test, blob in tests.items() if any(reads_data(test, texts.get(blob, ""), path) for path in data)
        )
        return [test.removeprefix(prefix) for test in readers]

    def _run(self, *trials: Trial) -> list[TrialResult]:
        return run_trials(self.view, trials, python=self.python, jobs=self._jobs)

    def _without_the_change(self, trial: Trial) -> Trial:
        timeout = min(self.view.policy.test_timeout, HANG_SECONDS)
        return msgspec.structs.replace(trial, tree=self.before, timeout=timeout)

    def _compare(self, trial: Trial) -> list[TestVerdict]:
        longest = self.view.policy.test_timeout
        old = self._without_the_change(trial)
        after, before = self._run(trial, old)
        pairs = pair_ids(after.tests, before.tests)
        # A hang is only a hang if the test has had far longer than it needs with the fix.
        hung = [after.tests[id] for id, twin in pairs.items() if before.tests[twin].exception == HANG]
        needed = min(longest, max((10 * test.seconds for test in hung if test.outcome == "passed"), default=0))
        if needed > HANG_SECONDS:
            (before,) = self._run(msgspec.structs.replace(old, timeout=needed))
            pairs = pair_ids(after.tests, before.tests)
        verdicts = [
            self._judge(id, test, before.tests.get(pairs.get(id, "")), before) for id, test in after.tests.items()
        ]
        absent = dict.fromkeys(trial.tests, after.void) if after.void else after.absent
        verdicts += [
            TestVerdict(
                id=id, verdict="INCONCLUSIVE", before=NOT_RUN, after=_ending(why), reason=why, report=after.report
            )
            for id, why in absent.items()
        ]
        for verdict in verdicts:
            verdict.seed = trial.seed
            if verdict.after in ("failed", "error", NOT_RUN):
                verdict.reason += hints.for_failure(
                    self.view, self.python, self.layout.home_of_test(verdict.id), verdict.reason
                )
            if after.used_a_service and verdict.verdict != "CONFIRMED" and self._edits_a_schema:
                verdict.reason += hints.SHARED_DATABASE
        return verdicts

    def _judge(self, id: str, after: TestResult, before: TestResult | None, side: TrialResult) -> TestVerdict:
        judged = TestVerdict(id=id, verdict="INCONCLUSIVE", before=NOT_RUN, after=after.outcome, reason="")
        if before:
            judged.before, judged.failure, judged.report = before.outcome, before.signature, before.report
        if after.outcome != "passed":
            lead = {"failed": "it fails with the change", "skipped": "skipped"}.get(after.outcome, "with the change")
            judged.reason, judged.report = f"{lead}: {after.message}", after.report
        elif before is None:
            why = side.void or side.why_absent(id)
            judged.reason = f"without the change: {why or 'no test has this id'}"
            judged.before, judged.report = _ending(why) if why else NOT_RUN, side.report
        elif before.outcome not in ("passed", "failed"):
            judged.reason = f"{'skipped ' * (before.outcome == 'skipped')}without the change: {before.message}"
        elif doubt := self._doubt(id, before, side) or after.doubt or self._compiled:
            judged.reason = doubt
        elif before.is_merely_slow(after):
            judged.reason = f"without the change: {before.message}, which may only be slow; raise `test_timeout`"
        elif before.outcome == "passed":
            judged.verdict, judged.reason = "NOT_REPRODUCED", "it passes with and without the change"
        elif self.before == self.tree:
            judged.reason = "flaky: it failed and passed on the same code"
        else:
            judged.verdict, judged.reason = "CONFIRMED", before.message
        return judged

    def _doubt(self, id: str, before: TestResult, side: TrialResult) -> str | None:
        own = next((file for file in self.source_changes if file.path == self.view.prefix + file_of(id)), None)
        if own and not doctests(own.old_text) == doctests(own.new_text) != []:
            return "it is in the source that the change edits, so each side has its own version; move it to a test file"
        if side.used_a_service and new_api.meets_a_newer_schema(before, self.source_changes):
            return f"the old code met a database that the change has migrated: {before.message}"
        return self._new_api.doubt_of(before)

    @cached_property
    def _new_api(self) -> new_api.NewApi:
        return new_api.NewApi(self.source_changes)

    @cached_property
    def _compiled(self) -> str | None:
        paths = [file.path for file in self.source_changes if file.path.startswith(self.view.prefix)]
        compiled = next((path for path in paths if path.lower().endswith(_COMPILED)), None)
        return compiled and f"the change is in compiled code ({compiled}), and both sides would run the same build"

    @cached_property
    def _edits_a_schema(self) -> bool:
        return any("sqlalchemy" in file.new_text or file.path.endswith(".sql") for file in self.source_changes)

    @cached_property
    def _may_need_a_seed(self) -> bool:
        return any(may_fix_an_order(file) for file in self.source_changes if file.path.endswith(".py"))

    def _under_other_seeds(self, trial: Trial, verdicts: list[TestVerdict]) -> list[TestVerdict]:
        """A bug may show only under some hash seeds. Judge again under the first one that makes a test fail."""
        passing = {test.id: test for test in verdicts if test.verdict == "NOT_REPRODUCED"}
        seeds = [(trial.seed + step) % 2**32 for step in range(1, _OTHER_SEEDS + 1)]
        old = msgspec.structs.replace(self._without_the_change(trial), repeat=False)
        while passing and seeds:
            batch, seeds = seeds[:2], seeds[2:]
            results = self._run(*(msgspec.structs.replace(old, seed=seed) for seed in batch))
            for seed, result in zip(batch, results, strict=True):
                if any(result.tests[twin].outcome == "failed" for twin in pair_ids(passing, result.tests).values()):
                    again = {test.id: test for test in self._compare(msgspec.structs.replace(trial, seed=seed))}
                    pairs = pair_ids(passing, again)
                    return [again[pairs[test.id]] if test.id in pairs else test for test in verdicts]
        return verdicts


def _ending(why_absent: str) -> str:
    if why_absent.startswith("collection error"):
        return "error"
    return "skipped" if why_absent.startswith("its module is skipped") else NOT_RUN


def _overall(tests: list[TestVerdict]) -> tuple[Verdict, str]:
    verdicts = {test.verdict for test in tests}
    if not tests:
        return "INCONCLUSIVE", "the change adds or edits no test; write one, or name the ones to run"
    if any(test.after in ("failed", "error") for test in tests):
        return "INCONCLUSIVE", "a test does not pass with the change"
    if "CONFIRMED" in verdicts:
        count = sum(test.verdict == "CONFIRMED" for test in tests)
        return "CONFIRMED", f"{count} of {len(tests)} failed without the change and passed with it"
    if verdicts == {"NOT_REPRODUCED"}:
        return "NOT_REPRODUCED", "every test also passes without the change"
    return "INCONCLUSIVE", "no test was seen to fail on behaviour without the change and pass with it"
