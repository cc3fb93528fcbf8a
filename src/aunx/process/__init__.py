"""Starts every process but git, and sees to it that none outlives its job."""

import errno
import os
import signal
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import msgspec

from aunx.environment import child_environment
from aunx.process.locks import try_lock
from aunx.process.threads import default_jobs, side_by_side, stop_if_asked

__all__ = ["Finished", "default_jobs", "run", "side_by_side", "stop_if_asked", "try_lock"]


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
        if self.code is None:
            return self.error or "ETIMEDOUT"
        return f"exit {self.code}" if self.code >= 0 else f"signal {self.signal_name}"

    @property
    def text(self) -> str:
        """Both streams, decoded and not yet redacted."""
        return (self.stdout + self.stderr).decode(errors="replace")


def run(
    command: str | Sequence[str],
    *,
    timeout: float,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: bytes | None = b"",
    limit: int = 1 << 20,
    merge: bool = False,
    stop_at_limit: bool = False,
    until: Callable[[bytes], bool] | None = None,
) -> Finished:
    """Run an argv, or a string in the shell, and end all that it started, however it ends.

    `stdin=None` hands on our own. Each stream keeps its first and last `limit / 2` bytes. `merge` sends stderr to
    stdout. `until` is shown each chunk of output, and has the process killed by returning True.
    """
    from aunx.process.child import Child  # every command imports this package, and many start nothing

    stop_if_asked()
    started = time.monotonic()
    argv = ["/bin/sh", "-c", command] if isinstance(command, str) else [*map(os.fspath, command)]
    child = Child()
    try:
        try:
            child.start(argv, cwd, child_environment() if env is None else env, stdin, merge)
        except OSError as error:
            return Finished(error=errno.errorcode.get(error.errno or 0, "EIO"))
        in_time = child.exchange(started + timeout, limit, stop_at_limit, until)
        code = child.end()
    finally:
        child.close()
    return Finished(
        code=code if in_time else None,
        timed_out=not in_time,
        overflowed=child.out.overflowed or child.err.overflowed,
        stdout=child.out.value(),
        stderr=child.err.value(),
        seconds=time.monotonic() - started,
    )
