"""One child process, from its start to the end of all that it started."""

import contextlib
import itertools
import os
import select
import signal
import sys
import time
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from aunx.errors import AunxError
from aunx.process.strays import end_strays
from aunx.process.threads import stop_if_asked

if TYPE_CHECKING:
    import subprocess

_CHUNK = 1 << 16
_UNGUARDED_SECONDS = 0.02  # a guard would double the cost of a command that ends sooner
_WORD_BYTES = bytes(range(33, 127))
_RESTORED = (signal.SIGPIPE, signal.SIGXFSZ)  # Python ignores these, and a child would too
_job_numbers = itertools.count()


class Capture:
    """The start and the end of a stream."""

    def __init__(self, limit: int) -> None:
        self._half = limit // 2
        self._data = bytearray()
        self.overflowed = False

    def add(self, chunk: bytes) -> None:
        self._data += chunk
        if len(self._data) > 2 * self._half:
            self.overflowed = True
            if len(self._data) > 4 * self._half:
                del self._data[self._half : -self._half]

    def value(self) -> bytes:
        if not self.overflowed:
            return bytes(self._data)
        # Whole words only: half a credential would slip past redaction.
        head = self._data[: self._half].rstrip(_WORD_BYTES)
        tail = self._data[-self._half :].lstrip(_WORD_BYTES)
        return bytes(head + b"\n[... output left out ...]\n" + tail)


class Child:
    """Call `start`, `exchange` and `end` in turn, and `close` whatever happened.

    As little as can be is done before the start and after the exit: in between, the child runs while we work.
    """

    _pid = 0
    _marker = ""
    _popen: "subprocess.Popen[bytes] | None" = None
    _guard: "Child | None" = None
    _code: int | None = None
    _in_pipe = _exit_notice = -1

    def __init__(self) -> None:
        self._open: list[int] = []

    def start(
        self, argv: list[str], cwd: Path | None, env: Mapping[str, str], stdin: bytes | None, merge: bool
    ) -> None:
        source = 0 if stdin is None else self._input(stdin)
        self._out_pipe, out = self._pipe()
        self._err_pipe, err = (self._out_pipe, out) if merge else self._pipe()
        self._marker = f"AUNX_JOB_{os.getpid()}_{next(_job_numbers)}"
        try:
            self._spawn(argv, cwd, {**env, self._marker: "1"}, (source, out, err))
        except KeyboardInterrupt:  # it may have started, though we never got its id
            end_strays(-1, self._marker, self._out_pipe)
            raise
        if stdin is not None:
            self._close(source)
        try:
            self._exit_notice = os.pidfd_open(self._pid)
            self._open.append(self._exit_notice)
        except (AttributeError, OSError):
            # The end of the pipes is then our best hint of the exit. Otherwise it would only wake us early.
            for descriptor in {out, err}:
                self._close(descriptor)

    def exchange(self, deadline: float, limit: int, stop_at_limit: bool, until: Callable[[bytes], bool] | None) -> bool:
        """Feed and read the child until it exits. False if the deadline came first."""
        self.out, self.err = Capture(limit), Capture(limit)
        self._captures = {self._err_pipe: self.err, self._out_pipe: self.out}
        self._poller = select.poll()
        for descriptor in {self._out_pipe, self._err_pipe, self._exit_notice, self._in_pipe} - {-1}:
            self._poller.register(descriptor, select.POLLOUT if descriptor == self._in_pipe else select.POLLIN)
        pause = 0.1 if self._exit_notice >= 0 else 0.002
        guard_from = time.monotonic() + _UNGUARDED_SECONDS
        while not (stop_at_limit and (self.out.overflowed or self.err.overflowed)):
            stop_if_asked()
            now = time.monotonic()
            if now >= guard_from and not self._guard:
                self._start_guard()
            left = deadline - now
            wait = min(left, pause, pause if self._guard else guard_from - now)
            for descriptor, _ in self._poller.poll(max(0, wait) * 1000):
                if descriptor == self._exit_notice:
                    return True
                if descriptor == self._in_pipe:
                    self._feed()
                elif (chunk := self._read(descriptor)) and until and until(chunk):
                    return True
            if self._exit_notice < 0 and self._reap(os.WNOHANG):
                return True
            if left <= 0:
                return False
        return True

    def end(self) -> int | None:
        """Kill what is left, read what it wrote, and return the exit code: negative for a signal."""
        self._kill()
        for _ in range(32):  # without waiting for a writer that escaped us
            if not [self._read(fd) for fd, _ in self._poller.poll(0) if fd in self._captures]:
                break
        return self._code

    def close(self) -> None:
        try:
            self._kill()
        finally:
            if self._guard:
                self._guard.close()
            while self._open:
                os.close(self._open.pop())

    def _start_guard(self) -> None:
        """Start a shell that ends the job if we are killed outright. Its input closes when we die."""
        guard = self._guard = Child()
        with contextlib.suppress(OSError):
            source, _ = guard._pipe()
            null = guard._input(b"")
            argv = ["/bin/sh", "-c", 'read _; kill -s KILL -- "-$0"', str(self._pid)]
            guard._spawn(argv, None, {}, (source, null, null))
            guard._close(source)
            guard._close(null)

    def _spawn(self, argv: list[str], cwd: Path | None, env: dict[str, str], streams: tuple[int, int, int]) -> None:
        source, out, err = streams
        closings = _closings()
        if closings is not None and _is_here(cwd) and ("/" in argv[0] or env.get("PATH") == os.environ.get("PATH")):
            # A tenth quicker than Popen for a short command, but it knows only our own folder and PATH.
            copy = os.POSIX_SPAWN_DUP2
            actions = [(copy, source, 0), (copy, out, 1), (copy, err, 2), *closings]
            try:
                self._pid = os.posix_spawnp(argv[0], argv, env, file_actions=actions, setsid=True, setsigdef=_RESTORED)
                return
            except NotImplementedError:
                pass  # a Python built for old C libraries, as conda's and uv's are, refuses `setsid`
        from subprocess import Popen

        self._popen = Popen(argv, cwd=cwd, env=env, stdin=source, stdout=out, stderr=err, start_new_session=True)
        self._pid = self._popen.pid

    def _kill(self) -> None:
        if not self._pid:  # to killpg, 0 is our own group
            return
        try:  # noqa: SIM105 (quicker than `suppress`)
            os.killpg(self._pid, signal.SIGKILL)
        except (ProcessLookupError, PermissionError):
            pass
        self._reap(0)
        if self._marker:  # a guard has none, and starts nothing
            end_strays(self._pid, self._marker, self._out_pipe)
        self._pid = 0

    def _input(self, stdin: bytes) -> int:
        if not stdin:
            self._open.append(source := os.open(os.devnull, os.O_RDWR))
            return source
        self._unsent = memoryview(stdin)
        source, self._in_pipe = self._pipe()
        os.set_blocking(self._in_pipe, False)
        return source

    def _pipe(self) -> tuple[int, int]:
        self._open += (ends := os.pipe())
        return ends

    def _read(self, descriptor: int) -> bytes:
        if chunk := os.read(descriptor, _CHUNK):
            self._captures[descriptor].add(chunk)
        else:
            self._poller.unregister(descriptor)
        return chunk

    def _feed(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._in_pipe, self._unsent[:_CHUNK]) :]
        except BrokenPipeError:
            self._unsent = self._unsent[:0]
        if not self._unsent:
            self._poller.unregister(self._in_pipe)
            self._close(self._in_pipe)
            self._in_pipe = -1

    def _reap(self, flags: int) -> bool:
        if self._code is None:
            try:
                pid, status = os.waitpid(self._pid, flags)
            except ChildProcessError as error:  # Popen would report exit 0 here
                self._pid = 0
                raise AunxError("a command's exit code was lost; start aunx without SIGCHLD ignored") from error
            self._code = os.waitstatus_to_exitcode(status) if pid else None
            if self._popen:
                self._popen.returncode = self._code
        return self._code is not None

    def _close(self, descriptor: int) -> None:
        self._open.remove(descriptor)
        os.close(descriptor)


def _is_here(folder: Path | None) -> bool:
    try:
        return folder is None or os.fspath(folder) == os.getcwd()
    except OSError:  # our own folder is gone
        return False


@cache
def _closings() -> list[tuple[int, int]] | None:
    """The actions by which posix_spawn keeps our inherited descriptors from a child. None where it will not do."""
    if sys.platform != "linux" or not os.path.isdir("/proc/self/fd"):
        return None
    inherited = []
    for descriptor in sorted(map(int, os.listdir("/proc/self/fd"))):
        with contextlib.suppress(OSError):  # the listing's own is closed by now
            if os.get_inheritable(descriptor):
                inherited.append(descriptor)
    # With one of the first three closed, a pipe of ours could take its number and be overwritten.
    return [(os.POSIX_SPAWN_CLOSE, descriptor) for descriptor in inherited[3:]] if inherited[:3] == [0, 1, 2] else None
