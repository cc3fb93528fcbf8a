"""The signals that ask us to stop, and those that mean a crash."""

import contextlib
import signal
from collections.abc import Iterator

from aunx.errors import Interrupted

BROKEN_PIPE = signal.SIGPIPE
CRASHES = {getattr(signal, name): name for name in ("SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL")}


def unwind_when_asked_to_stop() -> None:
    """For a process of our own. A signal that the caller ignores, as `nohup` does, stays ignored."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)


@contextlib.contextmanager
def unwinding_when_asked_to_stop() -> Iterator[None]:
    """For a while, in another's process. By default these end it at once, and what we started would live on."""
    taken = []
    with contextlib.suppress(ValueError):  # only the main thread may
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, _interrupt)
                taken.append(number)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _interrupt(number: int, _frame: object) -> None:
    # A second signal must not cut the cleanup short.
    signal.signal(number, lambda *_: None)
    raise Interrupted(number)
