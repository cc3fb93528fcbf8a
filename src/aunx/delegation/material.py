"""Finds and loads the files that `aunx read` was pointed at."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct

from aunx import files, secrets
from aunx.change import MAX_FILE_BYTES, as_text, is_binary
from aunx.claims.paths import Tree
from aunx.dispatch.secrecy import withheld
from aunx.errors import AunxError
from aunx.files import repository_root
from aunx.project import Project
from aunx.proof.untracked import is_secret_name

MAX_FILES = 20_000
MAX_BYTES = 16 * files.MIB


class Page(Struct):
    name: str  # from the current folder
    text: str  # masked
    private: bool
    named: bool  # by itself, and not through a folder or a glob


class Unread(Struct):
    file: str
    reason: str
    missed: bool = False  # it should have been read, as opposed to left out by policy


def gather(paths: Sequence[str]) -> tuple[list[Page], list[Unread]]:
    found: dict[str, bool] = {}
    for path in paths:
        for name in _expand(path):
            name = os.path.relpath(name)
            found[name] = found.get(name, False) or os.path.isfile(path)
    if len(found) > MAX_FILES:
        raise AunxError(f"{len(found)} files are more than the limit of {MAX_FILES}; name fewer")
    is_private = _privacy_test()
    pages, unread, size = [], [], 0
    for name, named in found.items():
        try:
            text = _text(name, named)
        except AunxError as error:
            unread.append(Unread(name, str(error).removeprefix(f"{name}: "), missed=named))
            continue
        if (size := size + len(text)) > MAX_BYTES:
            raise AunxError(f"these files hold more than the limit of {MAX_BYTES // files.MIB} MiB of text; name fewer")
        pages.append(Page(name, secrets.mask(text), is_private(name), named))
    return pages, unread


def _expand(path: str) -> list[str]:
    if not os.path.isdir(path):
        if matches := Tree(Path.cwd(), "").find(path):
            return matches
        raise AunxError(f"{path}: no such file or folder")
    if not repository_root(folder := Path(path).resolve()):
        return [os.path.join(path, name) for name in Tree(folder, "").find("**")]
    from aunx.git import Repo

    listed = Repo(folder).fields("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return [name for name in sorted({os.path.join(path, name) for name in listed}) if os.path.lexists(name)]


def _text(name: str, named: bool) -> str:
    if is_secret_name(name) or (os.path.islink(name) and is_secret_name(os.path.realpath(name))):
        raise AunxError("named like a file of credentials")
    if os.path.islink(name) and not named:
        raise AunxError("a symbolic link; name it to have it read")
    data = files.read_bytes(Path(name), MAX_FILE_BYTES)
    if is_binary(data):
        raise AunxError("not UTF-8 text")
    return as_text(data)


def _privacy_test() -> Callable[[str], bool]:
    """A file is private if any project that it lies in says so, under its own name or the one that a link gives it."""
    rules = cache(lambda root: _rules(Project.find(root)))
    roots = cache(lambda folder: [project.root for project in Project.find(folder).lineage()])
    here, real_folder = Path.cwd(), cache(lambda folder: Path(folder).resolve())

    def is_private(name: str) -> bool:
        folder = real_folder(os.path.dirname(name))
        spellings = [(here, os.path.abspath(name)), (folder, os.path.join(folder, os.path.basename(name)))]
        if os.path.islink(name):
            spellings.append(((target := Path(name).resolve()).parent, str(target)))
        return any(rules(root)(path) for root, path in {(root, path) for at, path in spellings for root in roots(at)})

    return is_private


def _rules(project: Project) -> Callable[[str], bool]:
    test = withheld(project, project.repo.resolve("HEAD") if project.in_repository else None)
    top = os.path.join(project.top, "")
    return lambda path: path.startswith(top) and test(path.removeprefix(top))
