"""Adds commits and branches to the user's repository, with no hook run and no index or file of theirs touched."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set

from aunx import secrets
from aunx.errors import AunxError
from aunx.git import Entry, GitError, Repo
from aunx.project import Project
from aunx.proof import trees
from aunx.proof.trees import QUIETLY

Edits = Mapping[str, Entry | None]  # None deletes
Step = tuple[Edits, str]  # with its commit message
STAND_IN = {
    f"GIT_{who}_{part}": value
    for who in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "aunx"), ("EMAIL", "aunx@localhost"))
}


def head(project: Project) -> str:
    if commit := project.repo.resolve("HEAD"):
        return commit
    raise AunxError("this repository has no commit for a lane to start from; commit something first")


def uncommitted(project: Project) -> list[str]:
    rows = project.repo.fields(*QUIETLY, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal")
    return [row[3:] for row in rows]


def edits_between(repo: Repo, old: str, new: str) -> dict[str, Entry | None]:
    fields = repo.fields("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", old, new)
    rows = zip(map(str.split, fields[::2]), fields[1::2], strict=True)
    return {path: None if status == "D" else Entry(mode, blob) for (_, mode, _, blob, status), path in rows}


def clashing(paths: Iterable[str], others: Set[str]) -> set[str]:
    """The paths that are among `others`, that lie in one, or that are a folder of one."""
    holders = {folder for path in others for folder in _with_folders(path)}
    return {path for path in paths if path in holders or not others.isdisjoint(_with_folders(path))}


def _with_folders(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]


def commit(project: Project, parent: str, *steps: Step) -> str:
    """The last of a series of commits on `parent`, which no ref leads to yet."""
    with trees.private(project) as view:
        return keep(project, view, parent, *steps)


def keep(project: Project, view: Project, parent: str, *steps: Step) -> str:
    """The same, for edits whose content is in the throwaway store of `view`."""
    tip = parent
    for edits, message in steps:
        tip = commit_tree(view.repo, trees.with_entries(view, tip, edits), message, tip)
    trees.keep(project, view, tip, f"^{parent}")
    return tip


def commit_tree(repo: Repo, tree: str, message: str, parent: str | None = None) -> str:
    command = ("commit-tree", "--no-gpg-sign", *(("-p", parent) if parent else ()), f"{tree}^{{tree}}")
    text = secrets.mask(message).replace("\0", "").encode(errors="replace")
    try:
        return repo.text(*command, stdin=text)
    except GitError:  # git does not know who the user is
        return repo.with_env(**STAND_IN).text(*command, stdin=text)


def check_branch(repo: Repo, name: str) -> None:
    """Before any call, so that no work is done that cannot be kept."""
    tidy = repo.text("check-ref-format", "--normalize", f"refs/heads/{name}", ok=(0, 1))
    if name.startswith("-") or name == "HEAD" or tidy != f"refs/heads/{name}":
        raise AunxError(f"{name} is not a valid branch name")
    if clash := _clash(name, _branches(repo)):
        raise AunxError(f"the branch {clash} already exists; name another with --branch")


def new_branch(repo: Repo, commit: str, title: str, name: str | None = None) -> str:
    """Point a new branch at `commit`. No branch that is there is ever moved; one with this very commit is reused."""
    branches = _branches(repo)
    stem = name or ("aunx-" if "aunx" in branches else "aunx/") + slug(title)
    for candidate in (stem, *(f"{stem}-{number}" for number in range(2, len(branches) + 100))):
        if branches.get(candidate) == commit:
            return candidate
        if not _clash(candidate, branches):
            try:
                repo.run(*QUIETLY, "update-ref", "-m", "aunx", f"refs/heads/{candidate}", commit, "")
                return candidate
            except GitError:  # another run took the name first, or was killed while taking it
                continue
    raise AunxError(f"the branch {stem} cannot be made; the work is in the commit {commit}")


def slug(title: str) -> str:
    words = "-".join(re.findall(r"[a-z0-9]+", secrets.mask(title).lower()))
    return (words if len(words) <= 40 else words[:41].rpartition("-")[0]) or "task"


def _branches(repo: Repo) -> dict[str, str]:
    rows = repo.text("for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "refs/heads").split("\n")
    return {name: commit for commit, _, name in (row.partition(" ") for row in rows) if name}


def _clash(name: str, branches: Mapping[str, str]) -> str | None:
    return next((old for old in branches if f"{old}/".startswith(f"{name}/") or name.startswith(f"{old}/")), None)
