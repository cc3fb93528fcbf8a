"""Locks that last until their descriptor closes, even by SIGKILL, so that none can go stale."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path


def try_lock(descriptor: int) -> bool:
    """Take an exclusive lock, unless someone has it."""
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait for the lock on a file, which is made if need be."""
    import fcntl

    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextlib.contextmanager
def claim(folder: Path, *, own: bool = False) -> Iterator[bool]:
    """Lock a real folder, unless someone has it or, with `own`, it is another user's."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_NOFOLLOW | os.O_DIRECTORY)
    try:
        yield (not own or os.fstat(descriptor).st_uid == os.getuid()) and try_lock(descriptor)
    finally:
        os.close(descriptor)
