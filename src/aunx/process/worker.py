"""Work that goes on in a forked process once its caller can wait no longer."""

import contextlib
import os
import select
import signal
import sys
from collections.abc import Callable


def wait_or_leave(work: Callable[[], None], seconds: float) -> bool:
    """Run `work` in a copy of this process. False if it is still going after `seconds`; it must bound its own time.

    Call it while this is the only thread. An interrupt during the wait stops the work too.
    """
    sys.stdout.flush()
    sys.stderr.flush()
    done, notice = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            _detach(keep=notice)
            work()
        finally:
            os._exit(0)
    os.close(notice)
    try:
        if not select.select([done], [], [], seconds)[0]:
            return False
    except BaseException:
        os.kill(pid, signal.SIGTERM)
        select.select([done], [], [], 15)
        raise
    finally:
        os.close(done)
    os.waitpid(pid, 0)
    return True


def _detach(keep: int) -> None:
    """Let go of all that we inherited: a hook's caller waits for the end of any pipe that it gave the hook."""
    os.setsid()
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in {0, 1, 2, *map(int, os.listdir("/dev/fd"))} - {keep, null}:
        with contextlib.suppress(OSError):
            if os.get_inheritable(descriptor):
                os.dup2(null, descriptor, inheritable=descriptor <= 2)
