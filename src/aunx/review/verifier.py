"""Has a lane write the test for each finding, and sends back what cannot be used."""

import posixpath
import time

import msgspec

from aunx import secrets
from aunx.digest import digest
from aunx.lanes import log
from aunx.lanes.prompt import RETRY, data
from aunx.pick import Pick
from aunx.process import side_by_side
from aunx.review import context, excerpt, prompts, repair, suite
from aunx.review.cache import dump
from aunx.review.finding import CLAIMS_A_LINE, MAX_FINDINGS, Finding, Judgement
from aunx.review.job import Job
from aunx.review.judge import Judge, inconclusive
from aunx.review.outline import Outline
from aunx.review.prompts import VerifyAnswer
from aunx.review.related import Mentions, module_name
from aunx.review.sources import masked_lines
from aunx.routing.route import why_skipped
from aunx.text import clip

_RETRIES = 2
_CONTEXT_BYTES = 24_000
_RANK = ("NOT_REPRODUCED", "INCONCLUSIVE", "CONFIRMED")


def verify(job: Job, findings: list[Finding]) -> list[Finding]:
    """The findings with their judgements, those that block first. Give the gravest first: there is a limit."""
    findings, untested = findings[:MAX_FINDINGS], findings[MAX_FINDINGS:]
    for path in dict.fromkeys(finding.claim.file for finding in untested):
        job.miss(path, f"a review tests {MAX_FINDINGS} findings, and {len(untested)} more were reported")
    side_by_side(lambda finding: _verify(job, finding), findings, job.project.policy.review.jobs)
    return sorted(findings, key=lambda finding: (not finding.blocks, finding.claim.file, finding.claim.line))


def _verify(job: Job, finding: Finding) -> None:
    """A line stands cleared only if every claim about it is."""
    tried = []
    for claim in finding.claims[:CLAIMS_A_LINE]:
        tried.append(attempt := msgspec.structs.replace(finding, claims=[claim]))
        attempt.judgement = _Verification(job, attempt).run()
        if attempt.blocks:
            break
    best = max(tried, key=lambda attempt: _RANK.index(attempt.judgement.verdict))
    finding.judgement, finding.verifier = best.judgement, best.verifier
    finding.private = best.private
    if best.judgement.verdict == "NOT_REPRODUCED" and len(finding.claims) > CLAIMS_A_LINE:
        finding.judgement = inconclusive(f"only {CLAIMS_A_LINE} of the claims about this line were tested")
    elif best.blocks:  # the later claims may be the same bug in other words, so they wait for its fix
        finding.claims = finding.claims[len(tried) - 1 :]
    elif best.judgement.verdict != "NOT_REPRODUCED":
        finding.claims = [best.claim]


def _untried(why: str) -> Judgement:
    return Judgement(verdict="INCONCLUSIVE", reason=why, untried=True)


class _Verification:
    def __init__(self, job: Job, finding: Finding) -> None:
        self._job, self._finding, self._claim = job, finding, finding.claim
        private = finding.private or job.sources.is_private(self._claim.file)
        self._candidates = job.candidates("verify", private, unlike=finding.family)
        self._local = all(pick.local for pick in self._candidates.picks)
        self._judge = Judge(job.sources, finding, self._local)
        self._is_new = False
        finding.private |= bool(self._candidates.picks and self._local and job.sources.privacy)

    def run(self) -> Judgement:
        if not repair.is_source(self._job.sources.layout, self._claim.file):
            return inconclusive("only Python source outside the tests can be traced and repaired; judge this yourself")
        if not self._candidates.picks:
            skipped = why_skipped(self._candidates.skipped)
            return _untried(f"no lane could verify it: {skipped}")
        if obstacle := self._judge.obstacle():
            return _untried(obstacle)
        # The first answer is kept by the cited file alone: an edit elsewhere reruns the test, but asks no model.
        key = digest(prompts.VERIFIER, self._claim, self._job.sources.entries[self._claim.file].blob, self._local)
        earlier: tuple[VerifyAnswer, Judgement] | None = None
        for attempt in range(1 + _RETRIES):
            answer = self._answer(key := digest(key, attempt), earlier)
            if isinstance(answer, str):
                return earlier[1] if earlier else _untried(f"no lane could verify it: {answer}")
            judgement = earlier[1] if earlier and earlier[0] == answer else self._judged(answer)
            if not judgement.retry:
                break
            earlier = answer, judgement
        if self._is_new and self._finding.reviewer:
            log.note("finding", lane=self._finding.reviewer, verdict=judgement.verdict)
        return judgement

    def _answer(self, key: str, earlier: tuple[VerifyAnswer, Judgement] | None) -> VerifyAnswer | str:
        """A lane's answer, or why there is none."""
        job, picks = self._job, self._candidates.picks
        for pick in picks:
            if answer := job.cache.get(digest(key, job.identity(pick)), VerifyAnswer):
                self._finding.verifier = pick.lane
                return answer
        prompt = self._prompt(picks)
        if earlier:
            said = data("your last answer", clip(dump(earlier[0]), 12_000))
            prompt += f"\n\n{said}\n{data('what happened', clip(self._judge.feedback(*earlier), 5000))}\n{RETRY}"
        asked = job.ask(picks, "verify", prompts.VERIFIER, prompt, VerifyAnswer)
        if not (asked.pick and asked.answer):
            return asked.problem
        self._finding.verifier, self._is_new = asked.pick.lane, True
        # An answer that holds a credential would put it on disk.
        if not any(secrets.find(dump(asked.answer))):
            job.cache.put(digest(key, job.identity(asked.pick)), asked.answer)
        return asked.answer

    def _judged(self, answer: VerifyAnswer) -> Judgement:
        job = self._job
        subject = (job.change.tree, self._finding.id, self._claim, answer)
        key = digest("judgement", subject, self._local, job.project.policy)
        if judgement := job.cache.get(key, Judgement):
            return judgement
        if time.monotonic() > job.deadline:
            return _untried("`review.timeout` passed before its test could run; the next review goes on from here")
        with job.progress.step("testing"):
            judgement = self._judge.judge(answer)
        if judgement.verdict != "INCONCLUSIVE":  # that may be this machine's fault, and mended by the next try
            job.cache.put(key, judgement)
        return judgement

    def _prompt(self, picks: list[Pick]) -> str:
        sources, claim = self._job.sources, self._claim
        budget = min(_CONTEXT_BYTES, self._job.prompt_budget(picks) // 2)
        lines = sources.lines(claim.file, self._local) or []
        outline = Outline(lines)
        is_short = len(lines) <= 200 and sum(map(len, lines)) < budget // 2
        shown = set(range(1, len(lines) + 1)) if is_short else excerpt.surroundings(lines, outline, [claim.line])
        file = next((file for file in sources.change.files if file.path == claim.file), None)
        rows = (
            excerpt.marked(lines, shown, file, masked_lines(file.old_text)) if file else excerpt.listing(lines, shown)
        )
        names = outline.names_at(claim.line)
        statement = f"{claim.file}:{claim.line} ({claim.severity}): {claim.title}\nTrigger: {claim.trigger}"
        code = data("cited code", clip("\n".join(rows), budget), path=claim.file)
        extras = context.within([*self._conventions(names), *self._callers(names)], budget - len(code) // 2)
        return f"{data('claim', statement)}\n{code}{extras}\n\nYour test will be saved as {self._judge.test_path}."

    def _conventions(self, names: list[str]) -> list[str]:
        """The start of the nearest test file, and the fixtures that a test in our folder can use."""
        sources, blocks = self._job.sources, []
        tests = suite.nearest_tests(sources, [self._claim.file], names) or suite.test_modules(sources)
        if path := next((path for path in tests if sources.may_show(path, self._local)), None):
            lines = sources.lines(path, self._local) or []
            uses = [number for number, line in enumerate(lines, 1) if names and names[-1] in line]
            shown = {*range(1, 31), *excerpt.surroundings(lines, Outline(lines), uses[:3])}
            blocks.append(
                data("a test of the project", clip("\n".join(excerpt.listing(lines, shown)), 6000), path=path)
            )
        folder = self._judge.test_path
        while folder:
            folder = posixpath.dirname(folder)
            if lines := sources.lines(path := posixpath.join(folder, "conftest.py"), self._local) or []:
                marks = [number for number, line in enumerate(lines, 1) if line.startswith("@") and "fixture" in line]
                rows = excerpt.listing(lines, (mark + step for mark in marks for step in range(4)))
                blocks += [data("fixtures", clip("\n".join(rows), 3000), path=path)] * bool(rows)
        return blocks

    def _callers(self, names: list[str]) -> list[str]:
        sources, home = self._job.sources, self._claim.file
        name = names[-1] if names else ""
        places = Mentions(sources, [name, module_name(home)]).users(name, home)
        callers = [(path, line) for path, line in places if path != home and not sources.layout.is_test_side(path)]
        return list(context.use_blocks(sources, callers[:3], self._local))
