"""One review, start to end: route, scan, review, verify."""

from collections.abc import Callable

from aunx import dispatch
from aunx.change import Change, FileChange
from aunx.project import Project
from aunx.review.finding import Finding, merge
from aunx.review.followup import FollowUp
from aunx.review.job import Brief, Job, Unreviewed, Work
from aunx.review.result import SCAN_FIRST, Review
from aunx.review.scan import Scan, scan
from aunx.review.sources import Sources

__all__ = ["Brief", "Plan", "Review", "review", "scan_only"]

_PROSE_ALONG = 200  # changed lines of prose that are sent with code, whose intent they often explain


class Plan:
    """A review whose quick part is done. `work` is the slow part: all that calls a model or runs a test."""

    def __init__(self, project: Project, change: Change, brief: Brief | None = None, unlike: str | None = None) -> None:
        sources = Sources(project, change)
        self.job = Job(project, change, dispatch.route_change(project, change, privacy=sources.privacy), sources)
        self.scan: Scan = scan(project, change)
        self.follow_up = FollowUp(self.job)
        self._brief, self._unlike = brief, unlike
        self._files: list[FileChange] = []
        why_not = self._reasons_to_skip()
        for file in change.files:
            if reason := why_not(file):
                # Python that we cannot read is a hole in the review. A picture is not.
                missed = bool(file.opaque and file.new_blob) and file.path.endswith(".py")
                self.job.work.unreviewed.append(Unreviewed(file.path, reason, missed))
            else:
                self._files.append(file)

    @property
    def is_slow(self) -> bool:
        return not self.scan.blocking and bool(self._files or self.follow_up.pendings)

    def work(self, *, remember: bool = True) -> Work:
        job = self.job
        if not self.is_slow:
            return job.work
        earlier = self.follow_up.retest() if remember else []
        fresh = [finding for finding in self._reported() if all(finding.id != old.id for old in earlier)]
        job.work.findings = earlier + self.verified(fresh, remember=remember)
        if self._brief and self._files:
            from aunx.review.companion import check_scope

            job.work.findings += check_scope(job, self._brief, self._unlike)
        job.cache.prune()
        return job.work

    def verified(self, findings: list[Finding], *, remember: bool = True) -> list[Finding]:
        for finding in findings:
            if self.follow_up.dismissed(finding):
                self.job.note(f"finding {finding.id} was reported again; it stays dismissed")
        findings = [finding for finding in findings if not self.follow_up.dismissed(finding)]
        if findings:
            from aunx.review.verifier import verify

            verify(self.job, findings)
        for finding in findings if remember else ():
            self.follow_up.remember(finding)
        return sorted(findings, key=lambda finding: (not finding.blocks, finding.claim.file, finding.claim.line))

    def result(self, work: Work, *, required: bool = False, committing: bool = True) -> Review:
        route = self.job.route
        return Review(
            route=route,
            scan=self.scan,
            work=work,
            required=required or route.stakes == "high",
            committing=committing,
            recorded=[record.id for record in self.follow_up.records] if work.findings else [],
        )

    def unfinished(self, reason: str) -> Review:
        self.job.work.unreviewed += [Unreviewed(file.path, reason, missed=True) for file in self._files]
        return self.result(self.job.work, required=True)

    def _reported(self) -> list[Finding]:
        if not self._files:
            return []
        from aunx.review.reviewers import Reviewers

        leads = [hit for hit in self.scan.hits if not hit.blocks]
        reviewers = Reviewers(self.job, leads, self._brief, self.follow_up.repaired_blobs())
        return merge(reviewers.review(self._files, self._unlike))

    def _reasons_to_skip(self) -> Callable[[FileChange], str]:
        job = self.job
        inert = set() if self._brief else set(job.route.inert)
        prose = sum(
            len(hunk.new) + len(hunk.old) for file in job.change.files if file.path in inert for hunk in file.hunks
        )
        skipped = inert if job.route.stakes == "low" or prose > _PROSE_ALONG else set()
        has_lanes = bool(dispatch.selected(job.project))

        def why_not(file: FileChange) -> str:
            if file.opaque:
                return {"too large": "over 8 MiB, so not scanned either"}.get(file.opaque, file.opaque)
            if self.scan.blocking:
                return SCAN_FIRST
            if file.path in skipped:
                return "no blast radius"
            if job.sources.is_record(file.path) or self.follow_up.is_our_test(file.path):
                return "a finding's record or test, which the gate replays"
            return "" if has_lanes else "no lane is selected, so the scan alone decides"

        return why_not


def review(
    project: Project,
    change: Change,
    *,
    brief: Brief | None = None,
    required: bool = False,
    unlike: str | None = None,
    remember: bool = False,
) -> Review:
    """`required` is for commits that are already made. `remember` is for the user's own work: it keeps the findings
    for `aunx fix`, and retests earlier ones. `unlike` is the author's family, if that is not the main agent's.
    """
    plan = Plan(project, change, brief, unlike)
    with plan.job.progress.shown():
        return plan.result(plan.work(remember=remember), required=required, committing=not required)


def scan_only(project: Project, change: Change) -> Review:
    plan = Plan(project, change)
    unreviewed = [Unreviewed(file.path, "only scanned") for file in change.files]
    return plan.result(Work(unreviewed=unreviewed))
