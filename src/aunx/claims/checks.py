"""Runs acceptance checks."""

from _thread import allocate_lock  # `threading` is slow to import, and most runs start no thread
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from aunx import process
from aunx.claims.checks_file import FILE_NAME, Check, ChecksFile, load, parse
from aunx.claims.command import excerpt
from aunx.claims.context import Context
from aunx.outcome import Outcome

if TYPE_CHECKING:
    from aunx.claims.history import History

__all__ = ["FILE_NAME", "Check", "ChecksFile", "load", "parse", "run_check", "run_file"]

# An outcome, and how the check's command ended if it ran.
Report = Callable[[Outcome, process.Finished | None], None]
Result = tuple[Outcome, process.Finished | None]
_CAPTURED_BYTES = 64 * 1024


def run_check(file: ChecksFile, check: Check, context: Context) -> Outcome:
    """Run one check, after those it needs that have not run in this context."""
    known = context.outcomes.setdefault(file, {})
    if not all(need in known for need in check.needs):
        for need in file.with_needs([check])[:-1]:
            if need.id not in known:
                _judge(file, need, context)
    return _judge(file, check, context)[0]


def run_file(
    file: ChecksFile,
    context: Context,
    *,
    jobs: int | None = None,
    only: Iterable[Check] | None = None,
    report: Report | None = None,
) -> list[Outcome]:
    """Run every check, or `only` some and what they need. `report` is told of each in order, as soon as can be.

    `jobs` above 1 makes the file parallel. A check that is not parallel runs alone, in its place in the order.
    """
    checks = file.items if only is None else file.with_needs(only)
    context.outcomes.setdefault(file, {})
    for check in checks:  # a base that cannot be found is an error before anything runs
        _history(file, check, context)
    in_order = _InOrder(checks, report)

    def work(check: Check) -> None:
        process.stop_if_asked()
        try:
            in_order.add(check, _judge(file, check, context))
        except KeyboardInterrupt:
            in_order.add(check, (file.outcome(check, "FAIL", "signal SIGKILL"), None))  # by us, on the way out
            raise

    by_default = file.parallel or (jobs or 1) > 1
    try:
        for parallel, stage in groupby(checks, lambda check: by_default if check.parallel is None else check.parallel):
            if parallel and jobs != 1:
                from aunx.claims.schedule import run_when_ready

                run_when_ready(work, list(stage), jobs or process.default_jobs())
            else:
                for check in stage:
                    work(check)
    finally:
        in_order.flush()
    return in_order.outcomes


class _InOrder:
    """Passes results on in the file's order, whatever order they come in."""

    def __init__(self, checks: list[Check], report: Report | None) -> None:
        self.outcomes: list[Outcome] = []
        self._due = [check.id for check in reversed(checks)]
        self._early: dict[str, Result] = {}
        self._report = report
        self._lock = allocate_lock()

    def add(self, check: Check, result: Result) -> None:
        with self._lock:
            self._early[check.id] = result
            while self._due and self._due[-1] in self._early:
                self._pass_on(self._due.pop())

    def flush(self) -> None:
        """After an interrupt, what ended out of turn."""
        for id in reversed(self._due):
            if id in self._early:
                self._pass_on(id)

    def _pass_on(self, id: str) -> None:
        outcome, finished = self._early.pop(id)
        self.outcomes.append(outcome)
        if self._report:
            self._report(outcome, finished)


def _judge(file: ChecksFile, check: Check, context: Context) -> Result:
    known = context.outcomes[file]
    history = _history(file, check, context)
    finished = None
    if history and history.is_retired(check):
        outcome = file.retired(check)
    elif check.command is None:
        outcome = file.outcome(check, "UNVERIFIED", "manual check is UNVERIFIED")
    elif failed := check.needs and [need for need in check.needs if need not in known or not known[need].passed]:
        reason = f"not run, as it needs {', '.join(failed)}, which did not pass"
        outcome = file.outcome(check, "UNVERIFIED", reason, state="not run")
    else:
        finished = _execute(file, check, context)
        verdict, reason = "PASS" if finished.ok else "FAIL", finished.ending
        if history and finished.ok:
            verdict, remark = _before(file, check, context, history)
            reason += remark
        if finished.stdout or finished.stderr:
            reason = f"{reason}\n{excerpt(finished.text)}".rstrip()
        outcome = file.outcome(check, verdict, reason, seconds=finished.seconds)
    known[check.id] = outcome
    return outcome, finished


def _history(file: ChecksFile, check: Check, context: Context) -> "History | None":
    if not (check.once or check.fails_before):
        return None
    from aunx.claims.history import History

    return History.of(file, context, lambda text: parse(text, file.path))


def _execute(file: ChecksFile, check: Check, context: Context) -> process.Finished:
    assert check.command is not None
    folder = context.folder(file)
    return process.run(
        check.command,
        timeout=check.timeout,
        cwd=folder if check.cwd == "." else folder / check.cwd,
        env=context.environment(file),
        stdin=None if context.shares_stdin else b"",
        limit=_CAPTURED_BYTES,
    )


def _before(file: ChecksFile, check: Check, context: Context, history: "History") -> tuple[str, str]:
    """The verdict on a check that passes today, given its past, and what to add to its evidence."""
    if not (history.must_fail_before(check) and (commit := history.commit)):
        return "PASS", history.caveat(check)
    from aunx.claims import before
    from aunx.claims.probe import Found, Verdict, met, not_met, unverifiable

    def attempt(there: Context) -> Found:
        for step in file.with_needs([check]):
            if step.command is None:
                continue
            if not (finished := _execute(file, step, there)).ok:
                whose = "" if step is check else f" from {step.id}"
                return (unverifiable if finished.timed_out else not_met)(finished.ending + whose)
        return met("exit 0")

    found = before.judge(before.in_exports(attempt, context, commit), commit)
    verdicts: dict[Verdict, str] = {"MET": "PASS", "NOT_MET": "FAIL", "UNVERIFIABLE": "UNVERIFIED"}
    return verdicts[found.verdict], found.evidence
