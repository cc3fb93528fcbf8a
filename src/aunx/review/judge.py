"""Gives a verifier's answer its verdict. The lane has no say in it."""

import re

from msgspec.structs import replace

from aunx import secrets
from aunx.change import as_text
from aunx.digest import digest
from aunx.errors import AunxError
from aunx.proof import hints, interpreter, sandbox
from aunx.proof.ids import pair_ids
from aunx.proof.results import TrialResult
from aunx.proof.source import doctests
from aunx.proof.trial import Trial, run_trials
from aunx.review import repair, suite
from aunx.review.breakage import Breakage, CannotRun
from aunx.review.finding import Finding, Judgement
from aunx.review.outline import Outline
from aunx.review.prompts import Edit, Refutation, VerifyAnswer
from aunx.review.reach import CitedCode
from aunx.review.sources import Sources
from aunx.review.tidy import tidy
from aunx.text import clip, listed

_MAX_TEST_CHARACTERS = 50_000
# Ways to see a function's text that open no file, so the trial's watch on files misses them.
_INSPECTION = r"\b(?:getsource\w*|__code__|co_(?:code|consts|names)|linecache|get_source)\b|\b(?:import|from) +dis\b"


def inconclusive(reason: str, *, retry: bool = False, report: str = "") -> Judgement:
    return Judgement(verdict="INCONCLUSIVE", reason=reason, retry=retry, report=report)


class Judge:
    def __init__(self, sources: Sources, finding: Finding, local: bool) -> None:
        """`local` is whether the verifier may be shown private files."""
        self._sources, self._finding, self._local = sources, finding, local
        self._project, self._tree, self._claim = sources.project, sources.change.tree, finding.claim
        self.test_path = suite.regression_path(sources, self._claim.file, finding.id)

    def obstacle(self) -> str | None:
        """Why no test could run here, whatever a lane wrote."""
        if problem := sandbox.problem(self._project):
            return problem
        try:
            python = interpreter.find(self._project, home=self._sources.layout.home_of(self.test_path))
        except AunxError as error:
            return str(error)
        return None if python.has_pytest else f"{python.path} has no pytest; install it, or set `python` in the config"

    def judge(self, answer: VerifyAnswer) -> Judgement:
        if answer.test:
            edits = [replace(edit, file=self._sources.path_meant(edit.file)) for edit in answer.repair or ()]
            return self._by_test(_test_source(answer), edits)
        if answer.refuted:
            return self._by_quote(replace(answer.refuted, file=self._sources.path_meant(answer.refuted.file)))
        return inconclusive(f"the verifier is unsure: {clip(secrets.mask(answer.unsure or ''), 400)}")

    def feedback(self, answer: VerifyAnswer, judgement: Judgement) -> str:
        """What the verifier may be told of its answer. Test output can quote any file that the test could read."""
        if self._local or not self._sources.privacy:
            return f"{judgement.reason}\n{judgement.report}"
        overlay = {self.test_path: _test_source(answer).encode()}
        trial = self._trial(overlay)
        trial.hide, trial.repeat = self._is_withheld, False
        result = run_trials(self._project, [trial])[0]
        reports = [result.problem or "", result.report, *(test.report for test in result.tests.values())]
        # Our own words come before the colon, and whatever a run printed after it.
        return "\n".join([judgement.reason.partition(":")[0], "A run without the private files gave:", *reports])

    def _is_withheld(self, path: str) -> bool:
        return not self._sources.may_show(path, local=False)

    def _by_quote(self, refuted: Refutation) -> Judgement:
        if self._claim.severity == "high":
            return inconclusive("a claim of high severity is dropped only by a passing test", retry=True)
        if not repair.is_source(self._sources.layout, refuted.file):
            return inconclusive("the quoted guard is not in the project's Python source")
        lines = self._sources.lines(refuted.file, self._local) or []
        quote = [row.strip() for row in refuted.quote.strip().split("\n")]
        numbers = range(refuted.line, refuted.line + len(quote))
        there = [lines[number - 1].strip() for number in numbers if 1 <= number <= len(lines)]
        if len(there) != len(quote) or not all(part in line for part, line in zip(quote, there, strict=True)):
            return inconclusive("the quoted guard is not at the line given")
        if refuted.file == self._claim.file and self._claim.line in numbers:
            return inconclusive("the quoted guard is the cited line itself")
        if len(re.findall(r"\w+", " ".join(row for row in there if row[:1] != "#"))) < 2 or len("".join(quote)) < 6:
            return inconclusive("the quote is not a line of code that could be a guard")
        why = clip(secrets.mask(refuted.why), 300)
        return Judgement(verdict="NOT_REPRODUCED", reason=f"guarded at {refuted.file}:{refuted.line}: {why}")

    def _by_test(self, source: str, edits: list[Edit]) -> Judgement:
        if len(source) > _MAX_TEST_CHARACTERS:
            return inconclusive(f"the test is longer than {_MAX_TEST_CHARACTERS} characters", retry=True)
        if re.search(_INSPECTION, source):
            return inconclusive("the test looks at the source text, which shows nothing about behaviour", retry=True)
        repaired, unusable = self._apply(edits)
        judgement = self._by_running(source, repaired, unusable)
        if judgement.verdict == "CONFIRMED":
            judgement = self._held_to_the_project(judgement, repaired)
        if judgement.verdict == "CONFIRMED":
            judgement.repair = edits
            judgement.diff = "".join(repair.diff(path, self._content(path), new) for path, new in repaired.items())
            entries = self._sources.entries
            judgement.repaired = {path: (entries[path].blob, digest(as_text(new))) for path, new in repaired.items()}
        judgement.source = judgement.source or source
        return judgement

    def _in_style(self, confirmed: Judgement, repaired: dict[str, bytes]) -> Judgement:
        """The test as the project's linter would have it, if that still shows the bug: an import can be the point."""
        neat = tidy(self._project.repo.root, self.test_path, confirmed.source or "")
        again = confirmed if neat == confirmed.source else self._by_running(neat, repaired)
        return again if again.verdict == "CONFIRMED" else confirmed

    def _by_running(self, source: str, repaired: dict[str, bytes], unusable: Judgement | None = None) -> Judgement:
        """The verdict of the test alone, on the code and on its repair."""
        overlay = {self.test_path: source.encode()}
        before, *after = run_trials(
            self._project, [self._trial(overlay), *[self._trial(overlay | repaired)] * bool(repaired)]
        )
        if before.problem:
            reason = before.problem if before.no_sandbox else f"the test cannot run: {before.problem}"
            return inconclusive(reason, retry=not before.no_sandbox, report=before.report)
        judgement = self._read(before, repaired)
        if judgement.verdict == "CONFIRMED":
            judgement = unusable or self._objection(before, after[0]) or judgement
        if judgement.verdict == "INCONCLUSIVE" and before.used_a_service and self._project.personal.sandbox:
            judgement.reason += hints.NO_SERVICES * ("connect" in f"{judgement.reason}{judgement.report}".lower())
        judgement.source = source
        return judgement

    def _trial(self, overlay: dict[str, bytes]) -> Trial:
        target = self.test_path.removeprefix(self._project.prefix)
        return Trial(self._tree, [target], overlay, sandbox=True, trace=[self._claim.file])

    def _read(self, before: TrialResult, repaired: dict[str, bytes]) -> Judgement:
        """The verdict as far as the code under review can tell it. CONFIRMED still needs the repair to hold."""
        claim = self._claim
        cited = CitedCode(claim.file, self._content(claim.file), claim.line)
        for test in before.tests.values():
            if test.missing:
                reason = (
                    f"the test gives no result, unless it calls code of the project that uses the name: {test.doubt}"
                )
                return inconclusive(reason, retry=True, report=test.report)
            if not (test.fails or test.passes):
                return inconclusive(
                    f"the test gives no result: {test.doubt or test.message}", retry=True, report=test.report
                )
        failed = {id: test for id, test in before.tests.items() if test.fails}
        for id, test in (failed or before.tests).items():
            if test.fails and (cited.was_run(test) or cited.is_what_was_repaired(test, repaired.get(claim.file))):
                report = re.sub(r"\nE +Use -v to get more diff", "", test.report)
                others = {other: each.signature or "" for other, each in failed.items() if other != id}
                failure = test.signature or ""
                return Judgement(verdict="CONFIRMED", test=id, failure=failure, other_failures=others, report=report)
            if cited.was_run(test):
                return Judgement(verdict="NOT_REPRODUCED", reason="a test ran the cited code and passed")
        report = "\n".join(test.report for test in failed.values())
        return inconclusive(f"the test never runs line {claim.line} of the cited file", retry=True, report=report)

    def _apply(self, edits: list[Edit]) -> tuple[dict[str, bytes], Judgement | None]:
        try:
            if any(secrets.mask_keys(edit.new) != edit.new or secrets.MASK in edit.new for edit in edits):
                raise repair.UnusableRepair("the repair holds a credential, or the mask of one")
            if not edits:
                raise repair.UnusableRepair("the test fails, but no repair shows that it can pass")
            return repair.apply(edits, self._repairable), None
        except repair.UnusableRepair as error:
            return {}, inconclusive(str(error), retry=True)

    def _repairable(self, path: str) -> bytes | None:
        sources = self._sources
        is_file = path in sources.entries and sources.entries[path].mode.startswith("100")
        if is_file and repair.is_source(sources.layout, path) and sources.may_show(path, self._local):
            return self._content(path)
        return None

    def _content(self, path: str) -> bytes:
        return self._project.repo.read(self._tree, path) or b""

    def _objection(self, before: TrialResult, after: TrialResult) -> Judgement | None:
        """Why the repair does not settle it."""
        if after.problem or len(pair_ids(before.tests, after.tests)) != len(before.tests):
            problem = after.problem or "other tests are collected"
            return inconclusive(f"the test cannot run with the repair: {problem}", retry=True, report=after.report)
        for test in after.tests.values():
            if not test.passes:
                reason = f"the test does not pass with the repair: {test.doubt or test.message}"
                return inconclusive(reason, retry=True, report=test.report)
        return None

    def _held_to_the_project(self, confirmed: Judgement, repaired: dict[str, bytes]) -> Judgement:
        sources = self._sources
        for path, content in repaired.items():
            if suite.runs_docstrings(sources, path) and doctests(self._content(path)) != doctests(content):
                return inconclusive("the repair edits a doctest, which is a test of the project", retry=True)
        names = Outline(sources.lines(self._claim.file, local=True) or []).names_at(self._claim.line)
        paths = suite.tests_for(sources, [self._claim.file, *repaired], names)
        breakage = Breakage(sources, repaired)
        try:
            broken = breakage.first_in([path.removeprefix(self._project.prefix) for path in paths])
        except CannotRun as why:
            return inconclusive(f"the project's own tests could not run: {why}")
        if broken:
            return inconclusive(
                f"the repair breaks a test of the project: {broken.id}", retry=True, report=broken.report
            )
        confirmed = self._in_style(confirmed, repaired)
        if silent := listed(breakage.silent, 3):
            confirmed.reason = f"these fail in the sandbox with and without the repair, so run them yourself: {silent}"
        return confirmed


def _test_source(answer: VerifyAnswer) -> str:
    source = secrets.mask_keys(answer.test or "").replace("\r\n", "\n").strip("\n")
    return re.sub(r"(?s)\A```\w*\n(.*)\n```\Z", r"\1", source) + "\n"
