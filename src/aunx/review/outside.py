"""Verifies findings that came from another tool, against the work tree that the tool saw."""

from pathlib import Path

from aunx import change as changes
from aunx import dispatch
from aunx.errors import AunxError
from aunx.project import Project
from aunx.proof.snapshot import capture
from aunx.review.citations import Citations
from aunx.review.finding import merge
from aunx.review.imported import read_claims
from aunx.review.job import Unreviewed, Work
from aunx.review.result import NOT_REVIEWED, Review
from aunx.review.run import Plan
from aunx.review.scan import Scan


def verify_file(project: Project, path: Path) -> Review:
    claims = read_claims(path, project.repo.root)
    if not dispatch.selected(project):
        raise AunxError("no lane is selected to write the tests; name one in `ais`", NOT_REVIEWED)
    tree = _keep_work_tree(project)
    # The change itself is not under review, but it tells which files came out of private ones.
    plan = Plan(project, changes.between(project.repo, project.repo.resolve("HEAD") or project.repo.empty_tree, tree))
    plan.scan, job = Scan([], []), plan.job
    job.work = Work()
    citations = Citations(job.sources)
    findings = [finding for claim in claims if (finding := citations.pin(claim, local=True))]
    job.work.dropped = len(claims) - len(findings)
    with job.progress.shown():
        job.work.findings = plan.verified(merge(findings))
    untried = [finding for finding in job.work.findings if finding.judgement.unasked]
    job.work.unreviewed = [Unreviewed(each.claim.file, each.judgement.reason, missed=True) for each in untried]
    return plan.result(job.work, required=True)


def _keep_work_tree(project: Project) -> str:
    """The work tree as a tree in the repository's own store: a fix's undo patch is later made from it."""
    with capture(project) as work:
        pack = work.project.repo.run(
            "pack-objects", "-q", "--local", "--revs", "--stdout", stdin=f"{work.tree}\n".encode()
        )
    project.repo.run("unpack-objects", "-q", stdin=pack)
    return work.tree
