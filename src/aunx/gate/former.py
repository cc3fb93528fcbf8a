"""The project as it stood at the base, which may have been in another folder.

What was not valid there is left out: a change that mends a broken file must be able to pass.
"""

import contextlib
import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from aunx import files
from aunx.change import Change
from aunx.claims import checks_file, done_file
from aunx.config.load import POLICY_FILES, as_policy, policy_table
from aunx.errors import AunxError
from aunx.project import Project
from aunx.proof import ledger

if TYPE_CHECKING:
    from aunx.gate.subject import Subject

CLAIMS_FILES = (checks_file.FILE_NAME, done_file.FILE_NAME)


def former_project(subject: "Subject", change: Change) -> Project:
    """What the same command would have gated at the base, so that a new or moved root hides nothing."""
    project, repo = subject.project, subject.project.repo
    start = subject.start if subject.start.is_relative_to(project.root) else project.root
    above = [folder.relative_to(repo.root) for folder in (start, *start.parents) if folder.is_relative_to(repo.root)]
    for prefix in map(files.as_prefix, above):
        if (found := _project_at(subject, change.base, prefix)).policy_file:
            return found
    for prefix in dict.fromkeys([project.prefix, "", *_left_folders(change, project.prefix)]):
        if any(subject.read(change.base, prefix + name) is not None for name in CLAIMS_FILES):
            return _project_at(subject, change.base, prefix)
    return _project_at(subject, change.base, project.prefix)


def former_records(former: Project, base: str) -> dict[str, ledger.Record]:
    return {record.id: record for _, record in _records(former, ledger.names_in(former, base))}


def interim_records(project: Project, base: str, head: str) -> list[tuple[str, ledger.Record]]:
    """Every version of a record that a commit since the base wrote, with that commit, oldest first."""
    repo, folder = project.repo, ledger.folder_of(project)
    commits = repo.run("rev-list", "--reverse", "--full-history", f"{base}..{head}", "--", folder)
    options = ("--stdin", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=AM")
    names, commit = [], ""
    for field in repo.fields("diff-tree", *options, "--", folder, stdin=commits) if commits else ():
        if field.startswith(folder):
            names.append(f"{commit}:{field}")
        else:
            commit = field.strip()
    return list(_records(project, names))


def _records(project: Project, names: list[str]) -> Iterator[tuple[str, ledger.Record]]:
    for name, data in project.repo.blobs(names, files.MIB).items():
        with contextlib.suppress(AunxError):
            yield name.partition(":")[0], ledger.loads(files.decode(data, name), name)


def _left_folders(change: Change, prefix: str) -> list[str]:
    """The folders that lost a claims file which the project gained."""
    gained = {file.path for file in change.files if file.status in ("added", "renamed")}
    lost = [file.old_path for file in change.files if file.status in ("deleted", "renamed")]
    moved = [path for path in lost if (name := posixpath.basename(path)) in CLAIMS_FILES and prefix + name in gained]
    return [path.removesuffix(posixpath.basename(path)) for path in moved]


def _project_at(subject: "Subject", base: str, prefix: str) -> Project:
    repo = subject.project.repo
    former = Project(repo.root / prefix, as_policy({}, base))
    former.repo = repo
    for name in POLICY_FILES:  # each alone, since a base may have had both
        with contextlib.suppress(AunxError):
            if found := policy_table({name: subject.read(base, prefix + name)}.get):
                former.policy, former.policy_file = as_policy(_valid_part(found[1]), name), former.root / name
                break
    return former


def _valid_part(table: dict[str, Any]) -> dict[str, Any]:
    valid = {}
    for key, value in table.items():
        with contextlib.suppress(AunxError):
            as_policy({key: value}, key)
            valid[key] = value
    return valid
