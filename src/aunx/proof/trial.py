"""Running tests on a snapshot of a tree, and learning how each one ended."""

import json
import os
import posixpath
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from aunx import process, secrets
from aunx.files import MIB
from aunx.git import Repo
from aunx.project import Project
from aunx.proof import interpreter as interpreters
from aunx.proof.ids import file_of
from aunx.proof.layout import Layout
from aunx.proof.results import Reading, TrialResult
from aunx.proof.shadow import INSIDE_NAME
from aunx.proof.snapshot import Overlay, Snapshot, export

HANG_SECONDS = 15.0  # how long a test that is expected to be quick may take
_SANDBOX_SECONDS, _DAY = 600, 86_400


class Trial(msgspec.Struct):
    tree: str
    tests: Sequence[str]  # ids, files or folders, from the project's root
    overlay: Overlay = {}  # files to write over the tree; None removes one
    seed: int = 0  # PYTHONHASHSEED
    sandbox: bool = False  # for code that nobody has read
    trace: Sequence[str] = ()  # the files whose lines to report
    hide: Callable[[str], bool] | None = None  # files to leave out of the snapshot
    repeat: bool = True  # run twice or more, to find what is flaky
    timeout: float | None = None  # for one test; by default `test_timeout`, and HANG_SECONDS in the sandbox
    discover: bool = False  # `tests` are definitions, which pytest may collect under other ids or not at all
    collect_only: bool = False
    changed: Mapping[str, bool] = {}  # other files that a test must not just read, and whether each is new


def run_trials(
    project: Project, trials: Sequence[Trial], *, python: str | Path | None = None, jobs: int | None = None
) -> list[TrialResult]:
    """Run the trials side by side, each in a snapshot of its own."""
    if not trials:
        return []
    layouts = {tree: Layout(project, tree) for tree in {trial.tree for trial in trials}}
    interpreters.find(project, python, _home(project, trials[0], layouts[trials[0].tree]))  # once, not in each thread

    def run(trial: Trial) -> TrialResult:
        return _run(project, trial, layouts[trial.tree], python)

    jobs = jobs or max(2, min(8, os.cpu_count() or 1))
    results = process.side_by_side(run, trials, jobs)
    if jobs > 1 and len(trials) > 1:
        for index, trial in enumerate(trials):
            if results[index].may_be_disturbed and not (trial.sandbox and project.personal.sandbox):
                results[index] = run(trial)
    return results


def _run(project: Project, trial: Trial, layout: Layout, python: str | Path | None) -> TrialResult:
    targets = [_normal(target) for target in trial.tests]
    paths = list(dict.fromkeys(file_of(target) for target in targets))
    home = _home(project, trial, layout)
    if not (interpreter := interpreters.find(project, python, home)).has_pytest:
        remedy = "install it there, or name the right one with `python` in the config"
        return TrialResult(void=f"{interpreter.path} has no pytest; {remedy}")
    with export(
        project,
        trial.tree,
        overlay=trial.overlay,
        hide=trial.hide,
        python=python,
        untrusted=trial.sandbox,
        home=home,
        trace=trial.trace,
    ) as snapshot:
        files = [snapshot.project_root / path for path in paths]
        files = [file for file in files if Path(os.path.normpath(file)).is_relative_to(snapshot.root) and file.exists()]
        if not files:
            return TrialResult(absent=dict.fromkeys(targets, "no such file"))
        longest = project.policy.test_timeout
        timeout = trial.timeout or (min(longest, HANG_SECONDS) if trial.sandbox else longest)
        tests = {project.prefix + path for path in paths} - trial.changed.keys()  # a doctest's module is source
        sources = {*filter(layout.is_source, snapshot.files), *trial.trace} - tests
        job = {
            "arguments": [f"--rootdir={snapshot.project_root}", *map(str, files)],
            "rootdir": str(snapshot.project_root),
            "checkout": str(project.repo.root),
            "tests": targets,
            "discover": trial.discover,
            "collect_only": trial.collect_only,
            # To name a test is to ask for it, even if `-m "not slow"` is in the project's options.
            "keep_filters": trial.discover or not all("::" in target for target in targets),
            "sources": list(sources),
            "changed": dict(trial.changed),
            "own_names": snapshot.own_names,
            "repeat": trial.repeat,
            "timeout": timeout,
            "patience": max(timeout, longest, 60),
        }
        reading = Reading(
            targets=targets,
            trace=trial.trace,
            untrusted=trial.sandbox,
            discover=trial.discover,
            collect_only=trial.collect_only,
            root=str(snapshot.root),
            credentials=_credentials_in(project.repo, trial.tree) if trial.sandbox else None,
        )
        return _supervise(project, trial, snapshot, snapshot.root / home, job, reading)


@lru_cache(maxsize=8)
def _credentials_in(repo: Repo, tree: str) -> secrets.Known:
    """What a model's test prints goes back to a model, and may hold a value that its prompt had masked."""
    lines = repo.text(
        "grep", "-IihE", "-A1", "--no-color", "--no-line-number", "-e", secrets.NEAR_A_VALUE, tree, ok=(0, 1)
    )
    return secrets.Known(secrets.values_in(lines))


def _home(project: Project, trial: Trial, layout: Layout) -> str:
    homes = set(map(layout.home_of_test, trial.tests))
    return homes.pop() if len(homes) == 1 else project.prefix


def _normal(target: str) -> str:
    path, separator, rest = target.partition("::")
    return posixpath.normpath(path) + separator + rest


def _supervise(
    project: Project, trial: Trial, snapshot: Snapshot, cwd: Path, job: dict[str, Any], reading: Reading
) -> TrialResult:
    command = [str(snapshot.python), "-m", f"{INSIDE_NAME}.supervisor"]
    limits = None
    if trial.sandbox:
        from aunx.proof import sandbox

        limits = sandbox.LIMITS
        try:
            command[:0] = sandbox.confine(snapshot, cwd, project.repo.common_dir) if project.personal.sandbox else []
        except sandbox.NoSandbox as refusal:
            return TrialResult(void=str(refusal), no_sandbox=True)
    # What an outer pytest run was told is not meant for this one.
    outer = ("PYTEST_ADDOPTS", "PYTEST_CURRENT_TEST", "PYTEST_XDIST_", "COV_CORE_", "COVERAGE_PROCESS_")
    env = {name: value for name, value in snapshot.env.items() if not name.startswith(outer)}
    ran = process.run(
        command,
        timeout=_SANDBOX_SECONDS if trial.sandbox else _DAY,
        cwd=cwd,
        env=env | {"PYTHONHASHSEED": str(trial.seed)},
        stdin=json.dumps(job | {"limits": limits, "untrusted": trial.sandbox}).encode(),
        limit=64 * MIB,
        stop_at_limit=True,
    )
    if ran.ok and not ran.overflowed:
        try:
            return reading.result(json.loads(ran.stdout.rstrip().rpartition(b"\n")[2]))
        except (AttributeError, LookupError, TypeError, ValueError):
            return TrialResult(void="the tests interfered with the report of their own run")
    errors = ran.stderr.decode(errors="replace").strip()
    cause = reading.line(errors.rpartition("\n")[2])
    return TrialResult(void=f"the test run broke off ({ran.ending}) {cause}".strip(), report=reading.text(errors))
