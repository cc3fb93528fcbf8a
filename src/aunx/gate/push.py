"""Gates the commits of a push, whatever is checked out."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from aunx import files
from aunx.base import default_branch, default_branch_base, newest_shared
from aunx.errors import AunxError
from aunx.gate.decision import Decision
from aunx.gate.run import Gate
from aunx.gate.subject import Subject
from aunx.git import Repo
from aunx.project import Project
from aunx.proof.snapshot import export
from aunx.proof.trees import QUIETLY, capture


class Push(NamedTuple):
    """One ref on its way to a remote."""

    source: str  # names the commit
    remote_ref: str
    before: str  # what the remote has, if that is known
    remote: str


def from_git(lines: str, remote: str) -> list[Push]:
    """What git tells a pre-push hook on stdin. A ref that is being deleted has no commit to judge."""
    rows = [line.rsplit(" ", 3) for line in lines.splitlines() if line]
    if any(len(row) != 4 for row in rows):
        raise AunxError("aunx-gate is a pre-push hook, and reads git's list of refs; by hand, run `aunx gate`")
    return [Push(commit, ref, before, remote) for _, commit, ref, before in rows if commit.strip("0")]


def from_hook_runner(env: Mapping[str, str]) -> list[Push]:
    """pre-commit and prek tell of one ref. For a push that holds the root commit, pre-commit names only the branch."""
    source = env.get("PRE_COMMIT_TO_REF") or env.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    names = ("REMOTE_BRANCH", "FROM_REF", "REMOTE_NAME")
    return [Push(source, *(env.get(f"PRE_COMMIT_{name}", "") for name in names))]


def gate_pushes(start: Path, pushes: Iterable[Push], waive: list[str]) -> Iterator[tuple[Push, Decision]]:
    repo = Repo.discover(start)
    judged = set()
    for push in pushes:
        commit = repo.resolve(push.source)
        if commit is None or _brings_no_code(repo, push, commit):
            continue
        base = _base_of(repo, push, commit)
        if (commit, base) not in judged:
            judged.add((commit, base))
            with _subject(Project.in_commit(repo, commit, start), commit, base, start) as subject:
                gate = Gate(subject)
                yield push, gate.decide(gate.run_items(), waive)


def _brings_no_code(repo: Repo, push: Push, commit: str) -> bool:
    """Notes, or a tag on a commit that a remote has already."""
    if push.remote_ref.startswith("refs/tags/"):
        return bool(repo.text("for-each-ref", "--count=1", f"--contains={commit}", "refs/remotes/"))
    return push.remote_ref.startswith("refs/notes/")


def _base_of(repo: Repo, push: Push, commit: str) -> str | None:
    """As CI will have it: the default branch answers for what is new on it, any other for all since it left."""
    remote = push.remote if default_branch(repo, push.remote) else None
    default = default_branch(repo, remote)
    before = repo.resolve(push.before) if push.before.strip("0") else None
    is_default = default is None or default.split("/", 3)[3] == push.remote_ref.removeprefix("refs/heads/")
    if before and is_default:
        return newest_shared(repo, commit, before) or before
    return default_branch_base(repo, commit, remote)


@contextlib.contextmanager
def _subject(project: Project, commit: str, base: str | None, start: Path) -> Iterator[Subject]:
    with capture(project) as work:
        is_checked_out = project.repo.resolve("HEAD") == commit and work.tree == project.repo.resolve(commit, "tree")
    if is_checked_out:  # then the checks can have what only the checkout has, such as `node_modules`
        with Subject(project, lambda: base, start=start, commit=commit) as subject:
            yield subject
        return
    with export(project, commit) as copy:
        _make_repository(project.repo, copy.root, commit, copy.interpreter.prefix.name)
        with Subject(project, lambda: base, start=start, commit=commit, root=copy.root, env=copy.env) as subject:
            yield subject


def _make_repository(real: Repo, folder: Path, commit: str, venv: str) -> None:
    """A check may ask git about its tree. This one borrows the real objects, and can change nothing there."""
    repo = Repo(folder)
    repo.run("init", "-q", "--template=", f"--object-format={real.text('rev-parse', '--show-object-format')}")
    (folder / ".git/objects/info/alternates").write_bytes(os.fsencode(real.common_dir / "objects"))
    # The venv is a link here, which a pattern that ends in a slash does not ignore.
    for name, more in (("shallow", b""), ("info/exclude", os.fsencode(f"\n{venv}\n"))):
        own = (real.common_dir / name).read_bytes() if (real.common_dir / name).exists() else b""
        if own + more:
            files.write_atomically(folder / ".git" / name, own + more)
    refs = real.run("for-each-ref", "--format=update %(refname) %(objectname)", "refs/tags/", "refs/remotes/")
    updates = b"".join(b"option no-deref\n" + line for line in refs.splitlines(keepends=True))
    repo.run(*QUIETLY, "update-ref", "--stdin", stdin=updates + f"option no-deref\nupdate HEAD {commit}\n".encode())
    repo.run(*QUIETLY, "reset", "-q")
