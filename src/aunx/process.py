"""Starts every process but git, and sees to it that none outlives its job."""

import contextlib
import errno
import itertools
import os
import select
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from aunx.environment import child_environment
from aunx.errors import Interrupted

T = TypeVar("T")
R = TypeVar("R")

_CHUNK = 1 << 16
_job_numbers = itertools.count()


class Finished(msgspec.Struct, kw_only=True):
    """How a process ended. `code` is negative for a signal, and None if it never started or was timed out."""

    code: int | None = None
    error: str | None = None  # why it never started, as an errno name
    timed_out: bool = False
    overflowed: bool = False  # output went past the limit
    stdout: bytes = b""
    stderr: bytes = b""
    seconds: float = 0.0

    @property
    def ok(self) -> bool:
        return self.code == 0

    @property
    def signal_name(self) -> str | None:
        if self.code is None or self.code >= 0:
            return None
        return signal.Signals(-self.code).name if -self.code in set(signal.Signals) else f"SIG{-self.code}"

    @property
    def ending(self) -> str:
        """`exit 1`, `signal SIGKILL`, `ETIMEDOUT`, `ENOENT` and so on."""
        if self.timed_out:
            return "ETIMEDOUT"
        return self.error or (f"signal {self.signal_name}" if self.signal_name else f"exit {self.code}")

    @property
    def text(self) -> str:
        """Both streams, decoded and not yet redacted."""
        return (self.stdout + self.stderr).decode(errors="replace")


class _Scope(threading.local):
    """The stop flags of the `side_by_side` calls that this thread works for."""

    stops: tuple[threading.Event, ...] = ()


_scope = _Scope()


def run(
    command: str | Sequence[str],
    *,
    timeout: float,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    limit: int = 1 << 20,
    merge: bool = False,
    stop_at_limit: bool = False,
) -> Finished:
    """Run an argv, or a string in the shell, and end all that it started, however it ends.

    Each stream keeps its first and last `limit / 2` bytes. `merge` sends stderr to stdout.
    """
    _stop_if_asked()
    started = time.monotonic()
    # Descendants that leave the process group still carry this variable.
    marker = f"AUNX_JOB_{os.getpid()}_{next(_job_numbers)}"
    try:
        child = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=cwd,
            env={**(child_environment() if env is None else env), marker: "1"},
            stdin=subprocess.PIPE if stdin else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if merge else subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
    except OSError as error:
        return Finished(error=errno.errorcode.get(error.errno or 0, "EIO"))
    with child:
        out, err = _Capture(limit), _Capture(limit)
        captures = {pipe.fileno(): capture for pipe, capture in ((child.stdout, out), (child.stderr, err)) if pipe}
        try:
            in_time = _exchange(child, stdin, captures, started + timeout, stop_at_limit)
        finally:
            _end_descendants(child, marker)
        for descriptor, capture in captures.items():
            capture.drain(descriptor)
    return Finished(
        code=child.returncode if in_time else None,
        timed_out=not in_time,
        overflowed=out.overflowed or err.overflowed,
        stdout=out.value(),
        stderr=err.value(),
        seconds=time.monotonic() - started,
    )


def run_detached(argv: Sequence[str], *, cwd: Path, env: Mapping[str, str]) -> subprocess.Popen[bytes]:
    """Start a process that may outlive us and holds none of our streams. It must bound its own time."""
    null = subprocess.DEVNULL
    return subprocess.Popen(argv, cwd=cwd, env=env, stdin=null, stdout=null, stderr=null, start_new_session=True)


def side_by_side(work: Callable[[T], R], items: Iterable[T], jobs: int) -> list[R]:
    """`work(item)` for each item, on up to `jobs` threads, with the results in order.

    An exception or an interrupt ends the other threads' processes, and is raised once they have cleaned up.
    """
    queue = list(enumerate(items))[::-1]
    if jobs <= 1 or len(queue) <= 1:
        return [work(item) for _, item in reversed(queue)]
    results: dict[int, R] = {}
    failures: list[BaseException] = []
    stop = threading.Event()
    stops = (*_scope.stops, stop)

    def drain_queue(done: threading.Event) -> None:
        _scope.stops = stops
        try:
            while entry := _next(queue):
                _stop_if_asked()
                results[entry[0]] = work(entry[1])
        except BaseException as error:
            failures.append(error)
            stop.set()
        finally:
            done.set()

    # Events, not Thread.join: an interrupted join takes its thread for finished.
    workers: list[threading.Event] = []
    try:
        for _ in range(min(jobs, len(queue))):
            done = threading.Event()
            threading.Thread(target=drain_queue, args=(done,), daemon=True).start()
            workers.append(done)
        for done in workers:
            done.wait()
    except BaseException:
        stop.set()
        for done in workers:
            done.wait(10)
        raise
    if failures:
        raise failures[0]
    return [results[index] for index in range(len(results))]


def default_jobs() -> int:
    # Some commands only wait, so a few more than the cores; many more would time each other out.
    return min(32, (os.cpu_count() or 1) + 4)


def try_lock(descriptor: int) -> bool:
    """Take an exclusive lock that lasts until the descriptor closes, even by SIGKILL."""
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _next(queue: list[T]) -> T | None:
    try:
        return queue.pop()
    except IndexError:
        return None


def _stop_if_asked() -> None:
    if any(stop.is_set() for stop in _scope.stops):
        raise Interrupted(signal.SIGINT)


class _Capture:
    """The start and the end of a stream."""

    def __init__(self, limit: int) -> None:
        self._half = limit // 2
        self._data = bytearray()
        self.overflowed = False
        self.closed = False

    def read(self, descriptor: int) -> None:
        chunk = os.read(descriptor, _CHUNK)
        self.closed = not chunk
        self._data += chunk
        if len(self._data) > 2 * self._half:
            self.overflowed = True
            if len(self._data) > 4 * self._half:
                del self._data[self._half : -self._half]

    def drain(self, descriptor: int) -> None:
        """Take what is left in the pipe, without waiting for a writer that escaped us."""
        if not self.closed:
            os.set_blocking(descriptor, False)
            with contextlib.suppress(BlockingIOError):
                for _ in range(32):
                    self.read(descriptor)
                    if self.closed:
                        break

    def value(self) -> bytes:
        if not self.overflowed:
            return bytes(self._data)
        # Whole words only: half a credential would slip past redaction.
        head = self._data[: self._half].rstrip(_WORD_BYTES)
        tail = self._data[-self._half :].lstrip(_WORD_BYTES)
        return bytes(head + b"\n[... output left out ...]\n" + tail)


_WORD_BYTES = bytes(range(33, 127))


def _exchange(
    child: subprocess.Popen[bytes], stdin: bytes, captures: dict[int, _Capture], deadline: float, stop_at_limit: bool
) -> bool:
    """Feed and read the child until it exits. False if the deadline came first."""
    poller = select.poll()
    for descriptor in captures:
        poller.register(descriptor, select.POLLIN)
    unsent = memoryview(stdin)
    if child.stdin:
        os.set_blocking(child.stdin.fileno(), False)
        poller.register(child.stdin, select.POLLOUT)
    with contextlib.ExitStack() as stack:
        # A background child may hold the pipes open, so their end does not tell us of the exit.
        pause = 0.005
        with contextlib.suppress(AttributeError, OSError):
            exit_notice = os.pidfd_open(child.pid)
            stack.callback(os.close, exit_notice)
            poller.register(exit_notice, select.POLLIN)
            pause = 0.1
        while child.poll() is None and not (stop_at_limit and any(c.overflowed for c in captures.values())):
            _stop_if_asked()
            if (left := deadline - time.monotonic()) <= 0:
                return False
            for descriptor, _ in poller.poll(min(left, pause) * 1000):
                if capture := captures.get(descriptor):
                    capture.read(descriptor)
                    if capture.closed:
                        poller.unregister(descriptor)
                elif child.stdin and unsent and descriptor == child.stdin.fileno():
                    unsent = _feed(descriptor, unsent)
                    if not unsent:
                        poller.unregister(descriptor)
                        child.stdin.close()
    return True


def _feed(descriptor: int, unsent: memoryview) -> memoryview:
    try:
        return unsent[os.write(descriptor, unsent[:_CHUNK]) :]
    except BrokenPipeError:
        return unsent[:0]


def _end_descendants(child: subprocess.Popen[bytes], marker: str) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()
    entry = f"{marker}=1".encode()
    # A stray may fork while we look, so look until none is found.
    for _ in range(100):
        strays = [pid for pid in _started_since(child.pid) if entry in _read_proc(f"/proc/{pid}/environ")]
        if not strays:
            return
        for pid in strays:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)
        time.sleep(0.001)


def _started_since(pid: int) -> Iterable[int]:
    """Process ids that may be younger than `pid`. Only Linux tells us."""
    load = _read_proc("/proc/loadavg").split()
    if not load:
        return ()
    newest = int(load[-1])
    if 0 <= newest - pid < 64:
        return range(pid + 1, newest + 1)
    return [int(name) for name in os.listdir("/proc") if name.isdigit()]


def _read_proc(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""
