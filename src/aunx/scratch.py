"""Temporary folders that remove themselves, and are cleared by the next run if we were killed."""

import contextlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from aunx.process import try_lock

_PREFIX = "aunx-scratch-"


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """An empty, private folder outside the project."""
    _clear_leftovers()
    holder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    descriptor = os.open(holder, os.O_RDONLY)
    try:
        while not try_lock(descriptor):  # another run is looking at it, for an instant
            time.sleep(0.001)
        # Made once the lock is held, so an unlocked holder with this inside has lost its owner.
        (holder / "work").mkdir()
        yield holder / "work"
    finally:
        remove_tree(holder)
        os.close(descriptor)


def remove_tree(folder: Path) -> None:
    """Remove a folder, even if a test left parts of it read-only."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        for parent, folders, _ in os.walk(folder):
            for path in (Path(parent, name) for name in folders):
                if not path.is_symlink():
                    with contextlib.suppress(OSError):
                        path.chmod(0o700)
        shutil.rmtree(folder, ignore_errors=True)


def _clear_leftovers() -> None:
    for holder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError):
            descriptor = os.open(holder, os.O_RDONLY | os.O_NOFOLLOW | os.O_DIRECTORY)
            try:
                status = os.fstat(descriptor)
                was_in_use = (holder / "work").exists() or time.time() - status.st_mtime > 60
                if status.st_uid == os.getuid() and was_in_use and try_lock(descriptor):
                    remove_tree(holder)
            finally:
                os.close(descriptor)
