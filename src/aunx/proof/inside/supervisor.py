"""Reads a job on stdin, runs its tests, and prints what happened as JSON.

pytest and its plugins start once. Each session is a fork from just before the first conftest is read, so a repeat
imports the project afresh, and a crash costs one test.
"""

from __future__ import annotations

import atexit
import contextlib
import gc
import io
import json
import os
import resource
import select
import signal
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from json import dumps
from os import getpid
from typing import IO, Any, NoReturn

from . import bytecode, lines
from .failures import stack_of
from .redirect import settings
from .watch import Places

_SCREENING_SECONDS, _SECONDS_IF_CHANCY = 0.06, 0.5
_MOST_SCREENS, _FORK_SECONDS = 6, 0.008
_ROUNDS_WHEN_UNSTEADY = 6
_PARENT = os.getppid()


def main() -> None:
    job = json.load(sys.stdin)
    sys.settrace(None)
    # A loop that never ends often never stops allocating either.
    usual = {"RLIMIT_CORE": 0, "RLIMIT_DATA": os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2}
    for name, limit in (job["limits"] or usual).items():
        with contextlib.suppress(OSError, ValueError):  # a lower one is in force, or the system has none
            kind = getattr(resource, name)
            resource.setrlimit(kind, (limit, limit if job["untrusted"] else resource.getrlimit(kind)[1]))
    signal.alarm(int(job["patience"]))  # nobody watches this process until it forks
    gc.disable()
    bytecode.borrow_from(job["checkout"])
    import pytest

    if int(pytest.__version__.partition(".")[0]) in range(1, 7):
        sys.exit(f"pytest {pytest.__version__} is too old; a proof needs 7 or later")
    from .session import Session

    places = Places(job)
    sys.settrace(lines.on_call if settings["trace"] else None)
    sys.argv = ["pytest", *job["arguments"]]
    code = 1
    try:
        code = pytest.main(sys.argv[1:], plugins=[Session(job, places, lambda: supervise(job, places))])
        atexit._run_exitfuncs()
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        _exit(code)


def supervise(job: dict[str, Any], places: Places) -> Orders:
    """Returns only in the forks, each of which goes on to be a session."""
    signal.alarm(0)
    sys.stdout.flush()
    gc.freeze()
    try:
        first = Round(job, places).run()
        rounds = [first]
        outcomes = [test.get("outcome") for test in first["tests"]]
        if job["repeat"] and not first.get("stray") and {"passed", "failed"}.intersection(outcomes):
            cost = _FORK_SECONDS + sum(test["seconds"] for test in first["tests"])
            budget = _SECONDS_IF_CHANCY if any(test.get("chancy") for test in first["tests"]) else _SCREENING_SECONDS
            screens = 0 if None in outcomes else min(_MOST_SCREENS, int(budget / cost))
            rounds.append(Round(job, places, screens, outcomes).run())
            # Screens share what the imports made, so only new sessions can tell flakiness from that.
            rounds += [Round(job, places).run() for _ in range(_ROUNDS_WHEN_UNSTEADY * rounds[1].get("unsteady", 0))]
    except Orders as orders:
        return orders
    else:
        print("\n" + dumps(rounds))
        _exit(0)


def _exit(code: int) -> NoReturn:
    with contextlib.suppress(BaseException):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(code)


class Orders(Exception):
    """Raised in a new fork, to carry it out of the supervisor's code with what it is to do."""

    def __init__(self, start: int, screens: int, expected: Sequence[str], events: int, dump: int) -> None:
        self.start = start  # earlier sessions ran the tests before this one
        self.screens, self.expected = screens, expected  # how often to repeat them quickly, and how they should end
        self.dump = dump  # for the stack of a crash or a hang
        # A file object, since a test may patch `os.write`.
        self._events, self._pid = io.FileIO(events, "w"), getpid()

    def send(self, event: str, **facts: Any) -> None:
        data = dumps({"event": event, **facts}).encode() + b"\n"
        while data and getpid() == self._pid:  # the session's own forks have no say
            data = data[self._events.write(data) :]


class Round:
    """Every wanted test, once. That takes one session, and another after each that dies."""

    def __init__(self, job: dict[str, Any], places: Places, screens: int = 0, expected: Sequence[str] = ()) -> None:
        self._job, self._places = job, places
        self._screens, self._expected = screens, expected
        self.facts: dict[str, Any] = {"uncollected": [], "ids": []}
        self.tests: list[dict[str, Any]] = []

    def run(self) -> dict[str, Any]:
        while self._run_session() and len(self.tests) < len(self.facts["ids"]):
            self._screens = 0
        return {**self.facts, "tests": self.tests, "lines": lines.take()}

    def _run_session(self) -> bool:
        """True if a test cut the session short."""
        reader, writer = os.pipe()
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as dump:
            if not (child := os.fork()):
                os.close(reader)
                os.dup2(output.fileno(), 1)
                os.dup2(output.fileno(), 2)
                lines.mark("import")
                raise Orders(len(self.tests), self._screens, self._expected, writer, os.dup(dump.fileno()))
            os.close(writer)
            self._begin(None)
            for event in self._events(reader, child):
                getattr(self, f"_on_{event.pop('event')}")(**event)
            os.close(reader)
            if self._running is not None:
                self._running.update(self._ending, stack=stack_of(_tail(dump), self._places))
                self._on_result({})
                return True
            if "loaded_source" not in self.facts:
                self.facts["broken"] = {**self._ending, "output": _tail(output)}
        return False

    def _events(self, reader: int, child: int) -> Iterator[dict[str, Any]]:
        """What the session sends, until it ends or has to be ended."""
        pending, is_open = b"", True
        while True:
            # A test's children may hold the pipe open, so its end does not tell us of the session's.
            ended, status = os.waitpid(child, os.WNOHANG)
            if is_open and select.select([reader], [], [], 0 if ended else 0.02)[0]:
                chunk = os.read(reader, 1 << 20)
                is_open = bool(chunk)
                *rows, pending = (pending + chunk).split(b"\n")
                yield from map(json.loads, rows)
            elif not is_open and not ended:
                time.sleep(0.001)
            if ended:
                self._ending: dict[str, Any] = {"code": os.waitstatus_to_exitcode(status)}
                return
            if os.getppid() != _PARENT:  # aunx was killed
                os.killpg(0, signal.SIGKILL)
            if time.monotonic() > self._deadline:
                os.kill(child, signal.SIGXCPU)  # makes it dump its stack
                time.sleep(0.1)
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
                self._ending = {"hung": True}
                return

    def _begin(self, test: dict[str, Any] | None) -> None:
        """Start the clock. Imports and fixtures get more time than a test's own call."""
        self._running, self._since = test, time.monotonic()
        self._deadline: float = self._since + self._job["patience"]

    def _on_uncollected(self, **facts: Any) -> None:
        self.facts["uncollected"].append(facts)

    def _on_deselected(self, ids: list[str]) -> None:
        self.facts["deselected"] = ids

    def _on_collected(self, ids: list[str], stray: str | None) -> None:
        self.facts.update(ids=ids, stray=self.facts.get("stray") or stray)

    def _on_start(self, index: int) -> None:
        self._begin({"id": self.facts["ids"][index]})

    def _on_note(self, name: str, value: Any) -> None:
        if self._running is not None:
            self._running[name] = value
            if name == "called":
                self._deadline = time.monotonic() + self._job["timeout"]

    def _on_result(self, result: dict[str, Any]) -> None:
        self.tests.append({**(self._running or {}), **result, "seconds": time.monotonic() - self._since})
        self._begin(None)

    def _on_ran(self, stray: str | None, **facts: bool) -> None:
        self.facts.update(stray=self.facts["stray"] or stray, **facts)


def _tail(file: IO[bytes]) -> str:
    start = file.seek(max(0, file.seek(0, os.SEEK_END) - 50_000))
    text = file.read().decode(errors="replace")
    return text.partition("\n")[2] if start else text


if __name__ == "__main__":
    main()
