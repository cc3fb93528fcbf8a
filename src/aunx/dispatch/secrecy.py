"""What a remote lane must not be given: private paths, what came out of them, and work that names them."""

import os
import posixpath
from collections.abc import Callable, Sequence
from pathlib import Path

from aunx.change import Change, FileChange, split_lines
from aunx.git import SYMLINK
from aunx.privacy import Privacy
from aunx.project import Project
from aunx.proof import ledger
from aunx.proof.ids import file_of

PathTest = Callable[[str], bool]  # of paths from the repository's root


def private_in(project: Project, privacy: Privacy, change: Change) -> PathTest:
    """The paths that a pattern names, those whose content comes from one, and the records, which quote source."""
    if not privacy:
        return lambda path: False
    derived = _derived(project, privacy, change)
    return lambda path: path in derived or privacy.covers(path) or ledger.is_record(path)


def withheld(project: Project, commit: str | None) -> PathTest:
    """The same, of one commit."""
    if commit is None:
        return Privacy(project).covers
    return private_in(project, Privacy(project, [commit]), Change(base=commit, tree=commit, files=[]))


def is_any_private(project: Project, paths: Sequence[Path]) -> bool:
    """Whether a file or folder on this machine is private, by its own name or the one that a link gives it."""
    places = set(map(os.path.realpath, paths))
    places |= {os.path.join(os.path.realpath(path.parent), path.name) for path in paths}
    top = os.path.join(project.top, "")
    names = [place.removeprefix(top) for place in places if place.startswith(top)]
    # A folder is private when what is in it is.
    return bool(names) and any(map(Privacy(project).covers, (*names, *(f"{name}/_" for name in names))))


def _derived(project: Project, privacy: Privacy, change: Change) -> set[str]:
    repo, covers = project.repo, privacy.covers
    entries = repo.entries(change.tree)
    # By pattern only: the projects of one repository share much boilerplate.
    trees = (repo.entries(change.base), entries)
    blobs = {entry.blob for tree in trees for path, entry in tree.items() if privacy.names(path)}
    blobs.discard(repo.text("hash-object", "--stdin", stdin=b""))
    derived = {path for path, entry in entries.items() if entry.blob in blobs}
    # Git sees no rename once most of a file is rewritten, and none when a part moves to another file.
    taken = {line.strip() for file in change.files if covers(file.old_path) for _, line in file.removed()}
    moved = {line for line in taken if not line.startswith(("import ", "from "))}
    for file in change.files:
        was_private = covers(file.old_path) or file.old_blob in blobs
        if was_private or (moved and _took_from(moved, file)) or any(map(covers, _link_targets(file))):
            derived.add(file.path)
    for record in ledger.load(project, change.tree):
        if record.test and (record.private or (record.file and covers(record.file))):
            derived.add(project.prefix + file_of(record.test))
    return derived


def _took_from(moved: set[str], file: FileChange) -> bool:
    """A short line, or one that the file had already, may be a coincidence. In a new file less is taken on trust."""
    shortest = 20 if file.old_blob else 10
    shared = {text for _, line in file.added() if len(text := line.strip()) >= shortest and text in moved}
    return bool(shared and shared - set(map(str.strip, split_lines(file.old_text))))


def _link_targets(file: FileChange) -> list[str]:
    sides = ((file.old_mode, file.old_path, file.old_text), (file.new_mode, file.path, file.new_text))
    targets = [posixpath.join(posixpath.dirname(path), text) for mode, path, text in sides if mode == SYMLINK]
    return [*targets, *(f"{target}/_" for target in targets)]  # a link may name a private folder
