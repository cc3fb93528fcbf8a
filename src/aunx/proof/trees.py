"""Making git trees without writing to the repository."""

import contextlib
import copy
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from aunx.git import SUBMODULE, Entry, GitError, Repo
from aunx.project import Project
from aunx.proof.untracked import is_secret_name, is_venv
from aunx.scratch import scratch_folder

# Writing even a private index would otherwise run hooks and daemons, or leave a shared index in the repository.
_QUIET = ("core.hooksPath=/dev/null", "core.fsmonitor=false", "core.splitIndex=false", "core.safecrlf=false")
QUIETLY = tuple(word for setting in _QUIET for word in ("-c", setting))
WHOLE = (*QUIETLY, "-c", "core.sparseCheckout=false", "-c", "index.sparse=false")


class Captured(NamedTuple):
    project: Project  # the only one whose `repo` can read `tree`
    tree: str


@contextlib.contextmanager
def private(project: Project) -> Iterator[Project]:
    """The project with a throwaway index and object store. It reads every object that `project` can."""
    with scratch_folder() as folder:
        (folder / "objects").mkdir()
        view = copy.copy(project)
        view.repo = _writing_to(project.repo, folder / "objects", folder / "index")
        yield view


@contextlib.contextmanager
def capture(project: Project) -> Iterator[Captured]:
    """The work tree, with its untracked files but none that is ignored or named like a secret."""
    with private(project) as view:
        yield Captured(view, _write_work_tree(project.repo, view.repo))


def with_entries(view: Project, tree: str, entries: Mapping[str, Entry | None]) -> str:
    """`tree` with some files replaced, or removed by None. `view` comes from `private`."""
    if not entries:
        return tree
    view.repo.run(*WHOLE, "read-tree", tree)
    _set_entries(view.repo, entries, len(tree))
    return view.repo.text(*WHOLE, "write-tree")


def with_patch(view: Project, tree: str, patch: str, *, loosely: bool = False) -> str | None:
    """`tree` after a patch, or None if that does not apply. `view` comes from `private`.

    `loosely` lets it apply where the lines around its own have changed.
    """
    view.repo.run(*WHOLE, "read-tree", tree)
    options = (
        "--cached",
        "--unidiff-zero",
        f"-C{0 if loosely else 1}",
        "--whitespace=nowarn",
        "--no-ignore-whitespace",
    )
    try:
        view.repo.run(*WHOLE, "apply", *options, stdin=patch.encode())
    except GitError:
        return None
    return view.repo.text(*WHOLE, "write-tree")


def keep(project: Project, view: Project, *revisions: str) -> None:
    """Copy what these lead to from the throwaway store of `view` into the repository's own."""
    wanted = "".join(f"{revision}\n" for revision in revisions).encode()
    pack = view.repo.run("pack-objects", "-q", "--revs", "--local", "--stdout", stdin=wanted)
    project.repo.run("unpack-objects", "-q", stdin=pack)


def open_submodule(repo: Repo, path: str) -> Repo | None:
    """A submodule that is checked out. It can read the trees that `capture` made of it."""
    if not (repo.root / path / ".git").exists():
        return None
    stores = _stores(repo) if "GIT_ALTERNATE_OBJECT_DIRECTORIES" in repo.env else ""
    return Repo(repo.root / path, {"GIT_ALTERNATE_OBJECT_DIRECTORIES": stores} if stores else {})


def _stores(repo: Repo) -> str:
    own = repo.env.get("GIT_OBJECT_DIRECTORY") or str(repo.common_dir / "objects")
    quoted = '"' + own.replace("\\", "\\\\").replace('"', '\\"') + '"'  # the list is split at bare colons
    return os.pathsep.join(filter(None, [quoted, repo.env.get("GIT_ALTERNATE_OBJECT_DIRECTORIES")]))


def _writing_to(repo: Repo, objects: Path, index: Path) -> Repo:
    return repo.with_env(
        GIT_OBJECT_DIRECTORY=str(objects), GIT_ALTERNATE_OBJECT_DIRECTORIES=_stores(repo), GIT_INDEX_FILE=str(index)
    )


def _write_work_tree(real: Repo, repo: Repo) -> str:
    index = Path(repo.env["GIT_INDEX_FILE"])
    with contextlib.suppress(FileNotFoundError):
        # With its time, by which git knows the entries whose cached status it cannot trust.
        shutil.copy2(real.env.get("GIT_INDEX_FILE") or real.git_dir / "index", index)
    rows = repo.fields(*QUIETLY, "ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard")
    untracked = [row[2:] for row in rows if row[0] == "?"]
    venvs = tuple(path.removesuffix("pyvenv.cfg") for path in untracked if _marks_venv(repo.root, path))
    paths = [row[2:] for row in rows if row[0] != "?"]
    paths += [path for path in untracked if not (path.endswith("/") or path.startswith(venvs) or is_secret_name(path))]
    if paths:
        names = os.fsencode("".join(f"{path}\0" for path in dict.fromkeys(paths)))
        repo.run(*QUIETLY, "update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=names)
    tree = repo.text(*QUIETLY, "write-tree")
    if (repo.root / ".gitmodules").exists() and (edited := dict(_edited_submodules(repo, tree))):
        _set_entries(repo, edited, len(tree))
        return repo.text(*QUIETLY, "write-tree")
    return tree


def _marks_venv(root: Path, path: str) -> bool:
    return path.endswith("/pyvenv.cfg") and is_venv((root / path).parent)


def _edited_submodules(repo: Repo, tree: str) -> Iterator[tuple[str, Entry]]:
    """Submodules with uncommitted work. Each is linked by the id of a tree, which git takes for a commit's."""
    for path, entry in repo.entries(tree).items():
        if entry.mode == SUBMODULE and (inner := open_submodule(repo, path)):
            with scratch_folder() as folder:
                writer = _writing_to(inner, Path(repo.env["GIT_OBJECT_DIRECTORY"]), folder / "index")
                captured = _write_work_tree(inner, writer)
            if captured != inner.resolve(entry.blob, "tree"):
                yield path, Entry(SUBMODULE, captured)


def _set_entries(repo: Repo, entries: Mapping[str, Entry | None], id_length: int) -> None:
    removed = Entry("0", "0" * id_length)
    # Removals first: a file may give way to a folder of the same name.
    ordered = sorted(((entry or removed, path) for path, entry in entries.items()))
    rows = "".join(f"{entry.mode} {entry.blob}\t{path}\0" for entry, path in ordered)
    repo.run(*WHOLE, "update-index", "--replace", "-z", "--index-info", stdin=os.fsencode(rows))
