"""A lane's own copy of a commit, and the collection of what the lane did there.

The copy's `.git` is the lane's to fill with hooks, filters and config, so once the lane has run, git never opens it.
"""

import contextlib
import os
import posixpath
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from aunx.delegation import commits
from aunx.dispatch.secrecy import withheld
from aunx.environment import child_environment
from aunx.git import SYMLINK, Entry, Repo
from aunx.project import Project
from aunx.proof import snapshot, trees
from aunx.routing.words import word_set
from aunx.scratch import remove_tree

# What running tools leaves behind, in a project whose .gitignore does not say so.
_LITTER = word_set(
    "__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .coverage .tox .nox .venv node_modules"
)
_WATCHING = (*trees.WHOLE, "-c", "core.ignoreStat=false")


class Collected(NamedTuple):
    edits: dict[str, Entry | None]  # committed by the lane or not
    refused: list[str]  # paths that it wrote and was not given
    ignored: list[str]  # new files that git would not commit


@contextlib.contextmanager
def workspace(project: Project, commit: str, *, local: bool) -> Iterator["Workspace"]:
    """A repository with one commit and no remote. Unless the lane is local, it holds nothing private."""
    entries = project.repo.entries(commit)
    is_private = (lambda path: False) if local else withheld(project, commit)
    submodules = tuple(f"{path}/" for path in project.repo.submodules(commit))
    links = _links_out(project.repo, entries, is_private)

    def hide(path: str) -> bool:
        # Of the ignored files, a remote lane gets only the one without which many packages cannot be imported.
        is_ignored = path not in entries and not path.startswith(submodules) and not path.endswith("/_version.py")
        return path in links or is_private(path) or (is_ignored and not local)

    with trees.private(project) as view, snapshot.export(project, commit, hide=hide, untrusted=not local) as export:
        yield Workspace(project, view, commit, export, is_private)


class Workspace:
    def __init__(
        self, project: Project, view: Project, commit: str, export: snapshot.Snapshot, is_private: Callable[[str], bool]
    ) -> None:
        self.folder = export.project_root
        self.env = _environment(export)
        self._project, self._view, self._commit, self._is_private = project, view, commit, is_private
        self._root = export.root
        # The user's git directory and settings, with a throwaway index and store, looking at the copy's files.
        outside = {"GIT_DIR": str(project.repo.git_dir), "GIT_WORK_TREE": str(export.root)}
        self._git = Repo(export.root, view.repo.env | outside)
        entries = project.repo.entries(commit)
        self._git.run(*_WATCHING, "read-tree", commit)
        # With a submodule in the index, git would run in that folder, under whatever config the lane left there.
        if submodules := project.repo.submodules(commit):
            self._git.run(*trees.WHOLE, "update-index", "--force-remove", "--", *submodules)
        self._before = self._capture()
        self.names = view.repo.entries(self._before).keys()
        self.unseen = entries.keys() - self.names
        # What we put there beside the commit's files: build products, and the link to the shadow venv.
        extras = self.names - entries.keys()
        self._lent = {*self._ignored(), *(extras - commits.clashing(extras, {*submodules}))}
        self._make_repository()

    def collect(self) -> Collected:
        if self._root.is_symlink() or not self._root.is_dir():
            return Collected({}, [], [])
        self._disarm()
        edits = commits.edits_between(self._view.repo, self._before, self._capture())
        ignored = self._ignored()
        marks = (path for path in (*edits, *ignored) if path.endswith("/pyvenv.cfg") and path not in self.names)
        venvs = tuple(path.removesuffix("pyvenv.cfg") for path in marks)

        def is_work(path: str) -> bool:
            is_litter = path.startswith(venvs) or not _LITTER.isdisjoint(path.split("/"))
            return path not in self._lent and (path in self.names or not is_litter)

        edits = {path: entry for path, entry in edits.items() if is_work(path)}
        refused = commits.clashing(edits, self.unseen) | {*filter(self._is_private, edits)}
        dropped = set(filter(is_work, ignored))
        refused |= set(filter(self._is_private, dropped))
        kept = {path: entry for path, entry in edits.items() if path not in refused}
        return Collected(kept, sorted(refused), sorted(dropped - refused))

    def keep(self, edits: commits.Edits, message: str) -> str:
        """Put the edits in the user's repository, as a commit on the one that was copied."""
        return commits.keep(self._project, self._view, self._commit, (edits, message))

    def _capture(self) -> str:
        self._git.run(*_WATCHING, "add", "--all", "--ignore-errors", ok=(0, 1))
        return self._git.text(*trees.WHOLE, "write-tree")

    def _make_repository(self) -> None:
        store = self._root / ".git"
        form = "sha1" if len(self._commit) == 40 else "sha256"
        own = Repo(self._root)
        own.run("init", "-q", "--template=", "--initial-branch=main", f"--object-format={form}")
        start = commits.commit_tree(self._git.with_env(**commits.STAND_IN), self._before, "Start")
        # Only what this one commit leads to. With no deltas to find and nothing to compress, git just copies bytes.
        packing = ("pack-objects", "-q", "--revs", "--window=0", "--compression=0")
        self._git.run(*packing, f"{store}/objects/pack/pack", stdin=start.encode())
        shutil.copy2(self._git.env["GIT_INDEX_FILE"], store / "index")
        own.run(*trees.QUIETLY, "update-ref", "HEAD", start)

    def _disarm(self) -> None:
        """Remove the repositories that the lane made in subfolders, so that their files are collected as files."""
        listing = (*trees.WHOLE, "ls-files", "-z", "--others", "--killed", "--exclude-standard")
        while nested := [
            store
            for path in self._git.fields(*listing)
            if path.endswith("/") and os.path.lexists(store := self._root / path / ".git")
        ]:
            for store in set(nested):
                _remove(store)

    def _ignored(self) -> list[str]:
        return self._git.fields(*trees.WHOLE, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")


def _links_out(repo: Repo, entries: dict[str, Entry], is_private: Callable[[str], bool]) -> set[str]:
    """Links through which a lane would read or write what is not its copy, or that name a private path."""
    links = {path: entry.blob for path, entry in entries.items() if entry.mode == SYMLINK}
    blobs = repo.blobs(links.values())
    targets = {path: posixpath.join(posixpath.dirname(path), os.fsdecode(blobs[blob])) for path, blob in links.items()}
    return {
        path
        for path, target in zip(targets, map(posixpath.normpath, targets.values()), strict=True)
        if f"{target}/".startswith(("/", "../")) or is_private(target) or is_private(f"{target}/_")
    }


def _environment(export: snapshot.Snapshot) -> dict[str, str]:
    """The caller's, but with the shadow venv first: there, an editable install leads to the copy."""
    env = {name: value for name, value in child_environment().items() if name not in ("OLDPWD", "PYTHONPATH")}
    env |= {name: export.env[name] for name in ("VIRTUAL_ENV", "PYTHONPATH") if name in export.env}
    return env | {"PATH": os.pathsep.join([str(export.python.parent), env.get("PATH", os.defpath)])}


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        remove_tree(path)
    if os.path.lexists(path):
        path.unlink()
