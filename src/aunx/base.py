"""Which commit a change is held against."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from aunx import files, formats
from aunx.project import Project

if TYPE_CHECKING:
    from aunx.git import Repo

# A clone that created its remote has no HEAD for it.
_USUAL, _OTHERWISE = ("HEAD", "main", "master"), ("develop", "trunk")
_MAX_EVENT_BYTES = 32 * files.MIB  # GitHub caps a payload at 25 MB


def find_base(project: Project, flag: str | None = None, head: str = "HEAD") -> str | None:
    """The id of the commit where `head` left the flag's ref, else the CI system's, else the default branch.

    A base that is named but not in this clone is an error that names the fetch to run.
    """
    if flag is not None:
        return project.repo.merge_base(flag, head)
    if not project.in_repository:
        return None
    repo = project.repo
    # The first name is the one to fetch when this clone has none of them.
    if names := _github(repo) or _gitlab():
        return repo.merge_base(next((name for name in names if repo.resolve(name)), names[0]), head)
    return default_branch_base(repo, head)


def default_branch_base(repo: "Repo", head: str = "HEAD", remote: str | None = None) -> str | None:
    """The merge base with the remote's default branch, when `head` is ahead of it."""
    branch = default_branch(repo, remote)
    tip = branch and repo.resolve(head)
    if not branch or not tip:
        return None
    base = newest_shared(repo, tip, branch)
    if not base and repo.is_shallow:
        return repo.merge_base(branch, tip)  # raises, naming the fetch
    return base if base and base != tip else None


def newest_shared(repo: "Repo", commit: str, other: str) -> str:
    """Their merge base, or nothing. A fork that only lags the remote `upstream` does not answer for what that has."""

    def shared(one: str, another: str) -> str:
        return repo.text("merge-base", one, another, ok=(0, 1))

    base = shared(commit, other)
    later = base and "".join(shared(commit, branch) for branch in _main_lines(repo, "upstream")[:1])
    return later if later and shared(base, later) == base else base


def default_branch(repo: "Repo", remote: str | None = None) -> str | None:
    """The full name of the remote's default branch, if this clone has it."""
    return next(iter(_main_lines(repo, remote)), None)


def is_merged(repo: "Repo", commit: str) -> bool:
    branches = [*_main_lines(repo, None), *_main_lines(repo, "upstream")]
    return bool(branches and repo.text("for-each-ref", f"--contains={commit}", *branches))


def _main_lines(repo: "Repo", remote: str | None) -> list[str]:
    """The branch that the remote's HEAD names, then its `main` and `master`."""
    patterns = [f"refs/remotes/*/{name}" for name in (*_USUAL, *_OTHERWISE)]
    listing = repo.text("for-each-ref", "--format=%(refname) %(symref)", *patterns)
    found = {name: target or name for name, _, target in (line.partition(" ") for line in listing.splitlines())}
    remotes = {name.split("/")[2] for name in found}
    remote = remote or (remotes.pop() if len(remotes) == 1 else "origin")
    usual, others = ([f"refs/remotes/{remote}/{name}" for name in names] for names in (_USUAL, _OTHERWISE))
    return [found[name] for name in usual if name in found] or [name for name in others if name in found][:1]


def _github(repo: "Repo") -> list[str]:
    path = os.environ.get("GITHUB_EVENT_PATH")
    event = formats.read_json(Path(path), _MAX_EVENT_BYTES) if path else {}

    def field(key: str) -> str:
        return formats.at(event, key, str) or ""

    if branch := os.environ.get("GITHUB_BASE_REF") or field("pull_request.base.ref"):
        # The payload's commit can be older than the branch that GitHub merged with, so it comes last.
        merged = field("pull_request.head.sha")
        parent = ["HEAD^1"] if merged and repo.resolve("HEAD^2") == merged else []
        recorded = _commit(field("pull_request.base.sha"))
        return [f"refs/remotes/origin/{branch}", *parent, *recorded, f"refs/heads/{branch}"]
    if queued := _commit(field("merge_group.base_sha")):
        return queued
    ref = field("ref") or os.environ.get("GITHUB_REF", "")
    if ref.startswith("refs/tags/"):
        return []
    return _pushed(
        ref.removeprefix("refs/heads/"),
        field("repository.default_branch"),
        field("before"),
        protected=os.environ.get("GITHUB_REF_PROTECTED") == "true",
    )


def _gitlab() -> list[str]:
    env = os.environ.get
    # The target's commit is set only where HEAD is the result of merging with it.
    commits = _commit(env("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") or env("CI_MERGE_REQUEST_DIFF_BASE_SHA", ""))
    branch = env("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
    if commits or branch:
        return [*commits, *([f"refs/remotes/origin/{branch}"] if branch else [])]
    if env("CI_COMMIT_TAG"):
        return []
    return _pushed(
        env("CI_COMMIT_BRANCH", ""),
        env("CI_DEFAULT_BRANCH", ""),
        env("CI_COMMIT_BEFORE_SHA", ""),
        protected=env("CI_COMMIT_REF_PROTECTED") == "true",
    )


def _pushed(branch: str, default: str, before: str, *, protected: bool) -> list[str]:
    """A topic branch answers for all its commits: held against its last push, a second push would clear the first."""
    if branch and default and branch != default and not protected:
        return [f"refs/remotes/origin/{default}"]
    return _commit(before)


def _commit(id: str) -> list[str]:
    """CI systems give all zeros where there is no commit."""
    return [id] if id.strip("0") else []
