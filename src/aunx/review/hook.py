"""What the review hook looks at: a commit under way, or what a hook runner was asked to check."""

import os

from aunx import change, dispatch
from aunx.base import find_base
from aunx.project import Project
from aunx.review.commit import review_commit
from aunx.review.render import show
from aunx.review.result import NOT_REVIEWED
from aunx.review.run import review, scan_only
from aunx.terminal import say


def review_for_hook(project: Project) -> int:
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF") or "HEAD"
    is_committing = "GIT_INDEX_FILE" in project.repo.env
    if start and not is_committing:
        return _review_range(project, change.since(project.repo, start, end))
    staged = change.staged(project.repo)
    if is_committing or (staged.files and "PRE_COMMIT_REMOTE_NAME" not in os.environ):
        return review_commit(project, staged)
    return _review_all(project, end)


def _review_range(project: Project, commits: change.Change) -> int:
    result = review(project, commits, required=True, remember=True)
    show(result)
    return result.exit_code


def _review_all(project: Project, head: str) -> int:
    """Under `pre-commit run --all-files` nothing is staged, and a pass would be for having seen nothing."""
    repo = project.repo
    if (base := find_base(project, head=head)) and (commits := change.since(repo, base, head)).files:
        return _review_range(project, commits)
    say("Nothing is staged and there is no base, so every tracked file is scanned.")
    result = scan_only(project, change.between(repo, repo.empty_tree, repo.start_of(head)))
    show(result)
    if result.exit_code or not dispatch.selected(project):
        return result.exit_code
    say(
        ("bad", "No model reviewed anything."),
        " Name the commits: `--from-ref BASE --to-ref HEAD`, or `aunx review --base`.",
    )
    return NOT_REVIEWED
