"""Ends what a job started, even if it left the job's process group."""

import contextlib
import os
import signal
import time
from collections.abc import Sequence


def end_strays(leader: int, marker: str, pipe: int) -> None:
    """A stray is known by its session, by `marker` in its environment, or by writing to the job's `pipe`."""
    # A stray may fork while we look, so look until none is found.
    for _ in range(100):
        younger = _started_since(leader)
        if not (strays := younger and [pid for pid in younger if _is_stray(pid, leader, marker, pipe)]):
            return
        for pid in strays:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)
        time.sleep(0.001)


def _started_since(pid: int) -> Sequence[int]:
    """Process ids that may be younger than `pid`. Only Linux tells us."""
    try:
        descriptor = os.open("/proc/loadavg", os.O_RDONLY)
    except OSError:
        return ()
    try:
        newest = int(os.read(descriptor, 256).split()[-1])
    finally:
        os.close(descriptor)
    if 0 <= newest - pid < 64:
        return range(pid + 1, newest + 1)
    return [int(name) for name in os.listdir("/proc") if name.isdigit()]


def _is_stray(pid: int, leader: int, marker: str, pipe: int) -> bool:
    try:
        session = os.getsid(pid)
        with open(f"/proc/{pid}/environ", "rb", buffering=0) as file:
            if f"{marker}=1".encode() in file.readall():
                return True
        if session == leader:
            return bool(os.readlink(f"/proc/{pid}/exe"))  # raises for one that is dead and not yet reaped
        return os.readlink(f"/proc/{pid}/fd/1") == f"pipe:[{os.fstat(pipe).st_ino}]"
    except OSError:
        return False
