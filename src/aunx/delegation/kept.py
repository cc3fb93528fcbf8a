"""The slices of a plan that are already built, kept as refs so that a wave can resume.

Only work is kept, never a verdict: a resumed slice is checked again.
"""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import msgspec

from aunx.delegation import commits
from aunx.delegation.build import Build
from aunx.digest import digest
from aunx.errors import AunxError
from aunx.git import GitError
from aunx.process import try_lock
from aunx.project import Project
from aunx.proof.trees import QUIETLY


class _Note(msgspec.Struct):
    format: int
    key: str  # a digest of all that the slice was built from; empty once it has failed
    lane: str
    family: str | None


class KeptWork:
    """A slice's ref leads to an empty commit, whose body is the note and whose parent is the work."""

    def __init__(self, project: Project, plan: Path) -> None:
        self._project, self._plan = project, plan
        self._name = digest(os.path.relpath(plan.resolve(), project.repo.common_dir.resolve()))[:12]

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        folder = self._project.state_folder / "waves"
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / f"{self._name}.lock").open("a") as lock:
            if not try_lock(lock.fileno()):
                raise AunxError(f"{self._plan} is already running")
            # Only we write these refs, so a lock on one was left by a git that was killed.
            for stale in (self._project.repo.common_dir / f"refs/aunx/{self._name}").glob("*.lock"):
                stale.unlink()
            yield

    def find(self, id: str, key: str) -> Build | None:
        repo = self._project.repo
        try:
            row = repo.text("for-each-ref", "--format=%(parent) %(body)", self._ref(id))
            commit, _, text = row.partition(" ")
            note = msgspec.json.decode(text, type=_Note)
            if (note.format, note.key) != (1, key):
                return None
            repo.run("rev-list", "--objects", "--quiet", f"{commit}^!", "--")  # all of the work is still there
        except (GitError, msgspec.DecodeError, UnicodeError):
            return None
        files = list(commits.edits_between(repo, f"{commit}^", commit))
        return Build(lane=note.lane, family=note.family, commit=commit, files=files)

    def keep(self, id: str, key: str, built: Build) -> None:
        """With an empty key, the work stays there to be looked at and is not used again."""
        if built.commit:
            repo, note = self._project.repo, msgspec.json.encode(_Note(1, key, built.lane, built.family)).decode()
            holder = commits.commit_tree(repo, built.commit, f"aunx wave keeps {id}\n\n{note}\n", built.commit)
            try:
                repo.run(*QUIETLY, "update-ref", self._ref(id), holder)
            except GitError:  # git will not write over a damaged ref
                (repo.common_dir / self._ref(id)).unlink(missing_ok=True)
                repo.run(*QUIETLY, "update-ref", self._ref(id), holder)

    def _ref(self, id: str) -> str:
        return f"refs/aunx/{self._name}/{digest(id)[:12]}"
