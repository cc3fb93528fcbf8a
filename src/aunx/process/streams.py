"""Reads and writes that must not hold up their caller, whatever is at the other end."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path


def read_within(descriptor: int, seconds: float, limit: int) -> bytes:
    """What arrives in time; nothing if that is more than `limit` bytes."""
    from select import select

    data, deadline = bytearray(), time.monotonic() + seconds
    with contextlib.suppress(OSError):
        while len(data) <= limit and select([descriptor], [], [], max(0, deadline - time.monotonic()))[0]:
            if not (chunk := os.read(descriptor, 1 << 20)):
                break
            data += chunk
    return bytes(data) if len(data) <= limit else b""


@contextlib.contextmanager
def appending(path: Path, lines: bytes) -> Iterator[int]:
    """Append in one write, after the end of any torn line. Gives the descriptor, still open and locked."""
    import fcntl

    descriptor = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_NONBLOCK, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)  # or another's write, seen half-way, would look torn
        size = os.fstat(descriptor).st_size
        torn = size and os.pread(descriptor, 1, size - 1) != b"\n"
        os.write(descriptor, b"\n" + lines if torn else lines)
        yield descriptor
    finally:
        os.close(descriptor)
