"""Reads a job on stdin, runs its tests, and prints what happened as JSON.

pytest is imported once. Each session is a fork, so a repeat imports the project afresh and a crash costs one test.
"""

from __future__ import annotations

import atexit
import contextlib
import gc
import json
import os
import resource
import select
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from json import dumps
from os import getpid, write
from typing import IO, Any

from . import lines
from .redirect import settings

_SCREENING_SECONDS, _MOST_SCREENS, _FORK_SECONDS = 0.06, 6, 0.008
_ROUNDS_WHEN_UNSTEADY = 6


def main() -> None:
    job = json.load(sys.stdin)
    sys.settrace(None)
    for name, limit in job["limits"].items():
        with contextlib.suppress(OSError, ValueError):  # a lower one is in force, or the system has none
            resource.setrlimit(getattr(resource, name), (limit, limit))
    gc.disable()
    import pytest

    if int(pytest.__version__.partition(".")[0]) in range(1, 7):
        sys.exit(f"pytest {pytest.__version__} is too old; a proof needs 7 or later")
    first = Round(job)
    gc.freeze()
    gc.enable()
    rounds = [first.run()]
    outcomes = [test.get("outcome") for test in first.tests]
    if job["repeat"] and not first.facts.get("stray") and {"passed", "failed"}.intersection(outcomes):
        cost = _FORK_SECONDS + sum(test["seconds"] for test in first.tests)
        screens = min(_MOST_SCREENS, int(_SCREENING_SECONDS / cost)) if first.sessions == 1 else 0
        rounds.append(Round({**job, "screens": screens, "expected": outcomes}).run())
        # Forks share what the imports made, so only new sessions can tell flakiness from that.
        rounds += [Round(job).run() for _ in range(_ROUNDS_WHEN_UNSTEADY * rounds[1].get("unsteady", 0))]
    sys.stdout.write("\n" + dumps(rounds) + "\n")
    sys.stdout.flush()
    os._exit(0)


class Round:
    """Every wanted test, once. That takes one session, and another after each that dies."""

    def __init__(self, job: dict[str, Any]) -> None:
        from . import failures, session, watch

        self._job = {"screens": 0, **job}
        self._places = watch.Places(job)
        self._plugin, self._stack_of = session.Session, failures.stack_of
        self._parent = os.getppid()
        self.facts: dict[str, Any] = {"uncollected": [], "ids": []}
        self.tests: list[dict[str, Any]] = []
        self.sessions = 0

    def run(self) -> dict[str, Any]:
        while self._run_session() and len(self.tests) < len(self.facts["ids"]):
            self._job["screens"] = 0
        return {**self.facts, "tests": self.tests, "lines": lines.take()}

    def _run_session(self) -> bool:
        """True if a test cut the session short."""
        self.sessions += 1
        reader, writer = os.pipe()
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as dump:
            child = os.fork()
            if not child:
                os.close(reader)
                self._be_session(writer, output.fileno(), dump.fileno())
            os.close(writer)
            self._begin(None)
            for event in self._events(reader, child):
                getattr(self, f"_on_{event.pop('event')}")(**event)
            os.close(reader)
            if self._running is not None:
                self._running.update(self._ending, stack=self._stack_of(_tail(dump), self._places))
                self._on_result({})
                return True
            if "loaded_source" not in self.facts:
                self.facts["broken"] = {**self._ending, "output": _tail(output)}
        return False

    def _be_session(self, writer: int, output: int, dump: int) -> None:
        import pytest

        pid = getpid()

        def send(event: str, **facts: Any) -> None:
            data = dumps({"event": event, **facts}).encode() + b"\n"
            while data and getpid() == pid:  # a test's own fork has no say
                data = data[write(writer, data) :]

        code = 1
        try:
            os.dup2(output, 1)
            os.dup2(output, 2)
            sys.settrace(lines.on_call if settings["trace"] else None)
            lines.mark("import")
            sys.argv = ["pytest", *self._job["arguments"]]
            plugin = self._plugin({**self._job, "start": len(self.tests)}, self._places, send, dump)
            code = pytest.main(sys.argv[1:], plugins=[plugin])
            atexit._run_exitfuncs()
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            with contextlib.suppress(BaseException):
                sys.stdout.flush()
                sys.stderr.flush()
            os._exit(code)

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
            if os.getppid() != self._parent:  # aunx was killed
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
