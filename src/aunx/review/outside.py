"""Verifies findings that came from another tool, against the work tree that the tool saw."""

from pathlib import Path

from aunx import change as changes
from aunx import dispatch
from aunx.errors import AunxError
from aunx.project import Project
from aunx.proof.trees import capture, keep
from aunx.review.citations import Citations
from aunx.review.finding import merge
from aunx.review.followup import FollowUp
from aunx.review.imported import read_claims
from aunx.review.job import Job
from aunx.review.result import NOT_REVIEWED, Review
from aunx.review.verifier import verify


def verify_file(project: Project, path: Path) -> Review:
    repo = project.repo
    claims = read_claims(path, repo.root)
    if not dispatch.selected(project):
        raise AunxError("no lane is selected to write the tests; name one in `ais`", NOT_REVIEWED)
    # The change itself is not under review, but it tells which files came out of private ones.
    job = Job(project, changes.between(repo, repo.start_of(), _keep_work_tree(project)))
    citations, follow_up = Citations(job.sources), FollowUp(job)
    findings = [finding for claim in claims if (finding := citations.pin(claim, local=True))]
    job.work.dropped = len(claims) - len(findings)
    if claims and not findings:
        job.miss(str(path), f"no finding in it cites a line of this work tree; the first cites {claims[0].file}")
    with job.progress.shown():
        job.work.findings = verify(job, follow_up.sift(merge(findings)))
    follow_up.remember(job.work.findings)
    for finding in job.work.findings:
        if finding.judgement.untried:
            job.miss(finding.claim.file, finding.judgement.reason)
    return Review(route=job.route, work=job.work, required=True)


def _keep_work_tree(project: Project) -> str:
    """The work tree as a tree in the repository's own store: a fix's undo patch is later made from it."""
    with capture(project) as work:
        keep(project, work.project, work.tree)
    return work.tree
