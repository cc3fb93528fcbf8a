"""Temporary folders that remove themselves, and are cleared by the next run if we were killed."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

from aunx.process import try_lock

_PREFIX = "aunx-scratch-"


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """An empty, private folder outside the project."""
    holder = _temporary_root() / f"{_PREFIX}{os.urandom(8).hex()}"
    _clear_leftovers(holder.parent)
    holder.mkdir(0o700)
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
    """Remove a folder, even if a test left parts of it read-only, which stops `shutil.rmtree`. No link is followed."""
    folders = [] if folder.is_symlink() else [os.fspath(folder)]
    for path in folders:  # grows as it goes
        with contextlib.suppress(OSError):
            os.chmod(path, 0o700)
            for entry in list(os.scandir(path)):
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                else:
                    os.unlink(entry)
    for path in reversed(folders):
        with contextlib.suppress(OSError):
            os.rmdir(path)


def _temporary_root() -> Path:
    # Not `tempfile`, which takes a tenth of a short command's time to import.
    chosen = os.environ.get("TMPDIR", "")
    return Path(chosen if os.access(chosen, os.W_OK | os.X_OK) else "/tmp").resolve()


def _clear_leftovers(root: Path) -> None:
    for holder in (root / name for name in os.listdir(root) if name.startswith(_PREFIX)):
        with contextlib.suppress(OSError):
            descriptor = os.open(holder, os.O_RDONLY | os.O_NOFOLLOW | os.O_DIRECTORY)
            try:
                status = os.fstat(descriptor)
                was_in_use = (holder / "work").exists() or time.time() - status.st_mtime > 60
                if status.st_uid == os.getuid() and was_in_use and try_lock(descriptor):
                    remove_tree(holder)
            finally:
                os.close(descriptor)
