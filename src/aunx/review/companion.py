"""The second reader of a brief: does its scope cover what the user asked for?"""

import msgspec

from aunx.digest import digest
from aunx.lanes.prompt import data
from aunx.review import excerpt, prompts
from aunx.review.finding import Finding, Judgement, tidy
from aunx.review.job import Brief, Job
from aunx.review.sources import masked_lines


def check_scope(job: Job, brief: Brief, unlike: str | None) -> list[Finding]:
    """No test can settle what a user meant, so these findings are always INCONCLUSIVE."""
    picks = job.candidates("review", job.sources.is_private(brief.path), unlike).picks
    picks = picks[1:] + picks[:1]  # another lane than the first reviewer, where there is one
    key = digest(prompts.COMPANION, brief, [*map(job.identity, picks)])
    findings = job.cache.get(key, list[Finding])
    if findings is not None or not picks:
        return findings or []
    lines = masked_lines(brief.text)
    prompt = data("brief", "\n".join(excerpt.listing(lines, range(1, len(lines) + 1))), path=brief.path)
    asked = job.ask(picks, "review", prompts.COMPANION, prompt, prompts.FinalAnswer)
    if not (asked.pick and asked.answer):
        job.miss(brief.path, f"its scope was not checked: {asked.problem}")
        return []
    # A finding about code is the other reviewer's to make.
    code = job.sources.entries.keys() - {brief.path}
    claims = [claim for claim in asked.answer.findings if claim.file not in code]
    findings = [
        Finding(
            id=digest(claim)[:10],
            anchor="",
            claims=[tidy(msgspec.structs.replace(claim, file=brief.path, line=min(max(claim.line, 1), len(lines))))],
            reviewer=asked.pick.lane,
            judgement=Judgement(verdict="INCONCLUSIVE", reason="the scope may not match the ask; a person must judge"),
        )
        for claim in claims
    ]
    job.cache.put(key, findings)
    return findings
