"""One review, start to end: route, scan, review, verify."""

from collections.abc import Callable, Sequence

from aunx import dispatch
from aunx.change import Change, FileChange
from aunx.project import Project
from aunx.proof import ledger
from aunx.review.finding import Finding, merge
from aunx.review.followup import FollowUp
from aunx.review.job import Brief, Job, Unreviewed, Work
from aunx.review.result import NO_LANE, SCAN_FIRST, TOO_LARGE, Review, hit_id
from aunx.review.scan import scan

__all__ = ["Brief", "Plan", "Review", "review", "scan_only"]

_PROSE_ALONG = 200  # changed lines of prose that are sent with code, whose intent they often explain


class Plan:
    """A review whose quick part is done. `work` is the slow part: all that calls a model or runs a test."""

    def __init__(
        self, job: Job, brief: Brief | None = None, unlike: str | None = None, waived: Sequence[str] = ()
    ) -> None:
        self.job, self._brief, self._unlike, self._waived = job, brief, unlike, list(waived)
        self.scan = scan(job.project, job.change)
        self.is_stopped = any(hit_id(hit) not in waived for hit in self.scan.blocking)
        self.follow_up = FollowUp(job)
        self._files: list[FileChange] = []
        why_not = self._reasons_to_skip()
        for file in job.change.files:
            if reason := why_not(file):
                # Python that we cannot read is a hole in the review. A picture is not.
                missed = bool(file.opaque and file.new_blob) and file.path.endswith(".py")
                job.work.unreviewed.append(Unreviewed(file.path, reason, missed))
            else:
                self._files.append(file)

    @property
    def is_slow(self) -> bool:
        return not self.is_stopped and bool(self._files or self.follow_up.confirmed)

    def work(self, *, remember: bool = True) -> Work:
        job = self.job
        if not self.is_slow:
            return job.work
        earlier = self.follow_up.retest() if remember else []
        known = {finding.id for finding in earlier}
        claimed = merge([*self._reported(), *self.follow_up.waiting_behind(earlier)])
        fresh = [finding for finding in self.follow_up.sift(claimed) if finding.id not in known]
        if fresh:
            from aunx.review.verifier import verify

            fresh = verify(job, fresh)
        if remember:
            self.follow_up.remember(fresh, earlier)
        job.work.findings = earlier + fresh
        if self._brief and self._files:
            from aunx.review.companion import check_scope

            job.work.findings += check_scope(job, self._brief, self._unlike)
        job.cache.prune()
        return job.work

    def result(self, work: Work, *, required: bool = False) -> Review:
        """`required` is for commits that are already made, to which no hook can add a record."""
        is_grave = self.job.route.stakes == "high"
        recorded = {record.id for record in self.follow_up.records} if is_grave and work.findings else set()
        return Review(
            route=self.job.route,
            scan=self.scan,
            work=work,
            required=required or is_grave,
            holding=[each for each in work.findings if is_grave and each.is_grave and each.id not in recorded],
            committing=not required,
            waived=self._waived,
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
        return reviewers.review(self._files, self._unlike)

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
                return TOO_LARGE if file.opaque == "too large" else file.opaque
            if self.is_stopped:
                return SCAN_FIRST
            if file.path in skipped:
                return "no blast radius"
            if ledger.is_record(file.path) or self.follow_up.is_our_test(file.path):
                return "a finding's record or test, which the gate replays"
            if not has_lanes:
                return NO_LANE
            owner = job.sources.privacy.other_project(file.path, job.change.base)
            return "" if owner is None else f"the project in {owner or 'the top folder'} reviews it"

        return why_not


def review(
    project: Project,
    change: Change,
    *,
    brief: Brief | None = None,
    required: bool = False,
    unlike: str | None = None,
    remember: bool = False,
    private: bool = False,
    waived: Sequence[str] = (),
) -> Review:
    """`required` is for commits that are already made. `remember` is for the user's own work: it keeps the findings
    for `aunx fix`, and retests earlier ones. `unlike` is the author's family, if that is not the main agent's.
    `private` makes every file private.
    """
    plan = Plan(Job(project, change, private=private), brief, unlike, waived)
    with plan.job.progress.shown():
        return plan.result(plan.work(remember=remember), required=required)


def scan_only(project: Project, change: Change) -> Review:
    work = Work(unreviewed=[Unreviewed(file.path, "only scanned") for file in change.files])
    return Review(route=dispatch.route_change(project, change), scan=scan(project, change), work=work, required=False)
