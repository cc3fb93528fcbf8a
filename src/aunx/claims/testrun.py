"""Runs the ids of all `test` probes in one pytest session of the project's interpreter."""

import contextlib
import copy
import os
from collections.abc import Iterator

from aunx.claims.before import today
from aunx.claims.context import Context
from aunx.claims.probe import Found, Place, met, not_met, unverifiable
from aunx.git import Repo
from aunx.project import Project
from aunx.proof.ids import covers
from aunx.proof.prove import Prover
from aunx.proof.results import HANG, TrialResult
from aunx.proof.trees import private
from aunx.proof.trial import Trial, run_trials
from aunx.scratch import scratch_folder
from aunx.text import counted


def run_tests(ids: list[str], place: Place, base: str | None = None) -> list[Found]:
    """With `base`, today's tests run on its source: a new test would otherwise fail there just by being absent."""
    targets = []
    for id in ids:
        path, separator, rest = id.partition("::")
        targets.append(os.path.relpath(place.file.folder / path, place.context.project.root) + separator + rest)
    with _tree(place, base) as (project, tree):
        (result,) = run_trials(project, [Trial(tree, list(dict.fromkeys(targets)), repeat=False)])
    return [_verdict(target, result, at_base=base is not None) for target in targets]


@contextlib.contextmanager
def _tree(place: Place, base: str | None) -> Iterator[tuple[Project, str]]:
    with contextlib.ExitStack() as stack:
        context = place.context
        if not place.file.in_repository:
            context = Context(_in_throwaway_repository(context.project, str(stack.enter_context(scratch_folder()))))
        project, tree = stack.enter_context(today(context))
        if base:
            project = stack.enter_context(private(project))
            tree = Prover(project, base, tree).before
        yield project, tree


def _in_throwaway_repository(project: Project, git_dir: str) -> Project:
    """Trials run on trees, which a plain folder lacks."""
    view = copy.copy(project)
    view.repo = Repo(project.root, {"GIT_DIR": git_dir, "GIT_WORK_TREE": str(project.root)})
    view.repo.run("init", "--quiet", "--template=")
    return view


def _verdict(target: str, result: TrialResult, *, at_base: bool) -> Found:
    if result.void:
        return unverifiable(f"{result.void}\n{result.report}")
    tests = {id: test for id, test in result.tests.items() if covers(target, id)}
    absent = {id: reason for id, reason in result.absent.items() if covers(target, id)}
    # These tests pass today in the same setting, so what stops them from loading at the base is its source.
    failures = ("failed", "error") if at_base else ("failed",)
    for id, test in tests.items():
        if test.outcome in failures and test.exception != HANG and not test.exited:
            return not_met(f"{id} failed: {test.message}\n{test.report}")
    for id, reason in absent.items():
        if reason.startswith("no such") or (at_base and reason.startswith("collection error")):
            return not_met(f"{id}: {reason}")
    for id, reason in absent.items():
        return unverifiable(f"{id}: {reason}\n{result.report}")
    for id, test in tests.items():
        if test.outcome != "passed":
            what = "was skipped" if test.outcome == "skipped" else "gave no result"
            return unverifiable(f"{id} {what}: {test.message}\n{test.report}")
    return met(f"{counted(len(tests), 'test')} passed") if tests else unverifiable(f"no test ran for {target}")
