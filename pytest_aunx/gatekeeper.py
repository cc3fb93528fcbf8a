"""`pytest --aunx-gate`: gathers what the items came to, and has the last word on the exit code."""

import argparse
from collections.abc import Generator
from contextlib import ExitStack

import pytest

from aunx.claims.context import is_nested
from aunx.cli.exits import exit_code
from aunx.errors import AunxError
from aunx.gate.decision import objection
from aunx.gate.reports import FORMATS, console, write_reports
from aunx.gate.run import Gate
from aunx.gate.subject import Subject
from aunx.outcome import Outcome
from aunx.text import counted, printable
from pytest_aunx.collection import Collection
from pytest_aunx.nodes import attached_outcome

_DECIDABLE = (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED)


def keep(config: pytest.Config) -> Generator[None, int, int]:
    keeper = Gatekeeper(config)
    config.pluginmanager.register(keeper, "aunx-gatekeeper")
    with keeper:
        try:
            code = yield
        except (SystemExit, pytest.exit.Exception):
            code = pytest.ExitCode.TESTS_FAILED
        return exit_code(lambda: keeper.finish(code))


class Gatekeeper(ExitStack):
    """Lives in the process that the user started. Under xdist that has no items, only their reports."""

    def __init__(self, config: pytest.Config) -> None:
        super().__init__()
        self._config = config
        self._base, self._waive = config.option.aunx_base, list(config.option.aunx_waive)
        self._gate: Gate | None = None
        self._stood_down = False
        self._outcomes: list[Outcome] = []
        self._failed_tests: set[str] = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        try:
            found = Collection.of(self._config).subject
            if is_nested(found.project.root):
                if "--aunx-gate" in self._config.invocation_params.args:
                    raise AunxError("a check cannot run the gate that it is part of; leave out --aunx-gate")
                self._stood_down = True  # it came from `addopts`, and the run above this one is the gate
                return
            self._refuse_smuggled_options()
            # One of its own, since the decision comes after pytest has cleaned up.
            self._gate = Gate(self.enter_context(Subject.of_work_tree(found.project, self._base, found.start)))
        except AunxError as error:
            pytest.exit(printable(f"aunx: {error}"), returncode=error.exit_code)

    def _refuse_smuggled_options(self) -> None:
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--aunx-base")
        parser.add_argument("--aunx-waive", action="append", default=[])
        typed = parser.parse_known_args(map(str, self._config.invocation_params.args))[0]
        if (typed.aunx_base, typed.aunx_waive) != (self._base, self._waive):
            raise AunxError(
                "--aunx-waive and --aunx-base count only on the command line, since a change can edit `addopts` "
                "and files of arguments; remove them from there and from PYTEST_ADDOPTS"
            )

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if outcome := attached_outcome(report):
            self._outcomes.append(outcome)
        if report.failed and (outcome is None or outcome.passed):
            self._failed_tests.add(report.nodeid)

    def finish(self, code: int) -> int:
        with self:  # closing it can find the disk full, which voids the decision
            if self._stood_down or code not in _DECIDABLE:
                return code
            if self._gate is None:
                raise AunxError("the gate did not run: pytest ended before its session began", exit_code=1)
            decision = self._gate.decide(self._outcomes, self._waive)
        if self._failed_tests or (code == pytest.ExitCode.TESTS_FAILED and decision.passed):
            evidence = f"{counted(len(self._failed_tests), 'test')} failed" if self._failed_tests else "pytest failed"
            decision.items += [objection("pytest", "The project's own tests pass", evidence)]
            decision.passed = False
        console.show(decision, passes=False)
        paths = {name: getattr(self._config.option, f"aunx_{name}") for name in FORMATS}
        here = self._config.invocation_params.dir
        reports = argparse.Namespace(**{name: path and here / path for name, path in paths.items()})
        write_reports(reports, "aunx gate", decision)
        return pytest.ExitCode.OK if decision.passed else pytest.ExitCode.TESTS_FAILED
