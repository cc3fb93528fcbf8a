"""`aunx prove` on the work tree."""

import os
from collections.abc import Sequence
from pathlib import Path

from aunx.errors import AunxError
from aunx.project import Project
from aunx.proof import interpreter, ledger, trees
from aunx.proof.prove import Proof, Prover


def prove_work_tree(
    project: Project,
    tests: Sequence[str],
    *,
    base: str | None,
    python: str | None,
    seed: int | None,
    jobs: int | None,
    record: bool,
    finding: str | None,
) -> tuple[Proof, list[str]]:
    """The proof, and the records that were written for it. Ids are as pytest gives them in the current folder."""
    repo = project.repo
    if not (head := repo.resolve("HEAD")):
        raise AunxError("there is no commit yet, so no old source to compare with; commit the code without the fix")
    start = head if base is None else repo.merge_base(base)
    named = [_from_project_root(project, test) for test in dict.fromkeys(tests)]
    if python:
        interpreter.find(project, python)  # a wrong one is an error even when there is nothing to run
    known = _finding(project, finding) if finding else None
    written = []
    with trees.capture(project) as work:
        prover = Prover(work.project, start, work.tree, python=python, jobs=jobs)
        proof = prover.prove(named, seed)
        if record and proof.verdict == "CONFIRMED":
            from aunx.proof import recording

            paths = (repo.root / ledger.path_of(project, each.id) for each in recording.record(prover, proof, known))
            written = [os.path.relpath(path) for path in paths]
    here = Path.cwd().resolve().relative_to(repo.root).as_posix()
    home = prover.layout.home_of(f"{here}/_").removeprefix(project.prefix)
    for test in proof.tests:
        test.id = test.id.removeprefix(home)
    return proof, written


def _finding(project: Project, id: str) -> ledger.Record:
    found = [record for record in ledger.load(project) if record.id == id]
    if not found:
        raise AunxError(f"{ledger.path_of(project, id)}: no such record; `aunx findings list` shows the ids")
    return found[0]


def _from_project_root(project: Project, test: str) -> str:
    name, separator, rest = test.partition("::")
    path = next((path for path in (Path.cwd() / name, project.root / name) if name and os.path.exists(path)), None)
    if path is None:
        raise AunxError(f"{name or test}: no such file; name a test as pytest does, like tests/test_a.py::test_b")
    path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    if not path.is_relative_to(project.root):
        raise AunxError(f"{name} is outside the project at {project.root}")
    return path.relative_to(project.root).as_posix() + separator + rest
