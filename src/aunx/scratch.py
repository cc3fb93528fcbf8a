"""Temporary folders that remove themselves, and are cleared by the next run if we were killed."""

import contextlib
import errno
import os
from collections.abc import Iterator
from pathlib import Path

from aunx.errors import AunxError
from aunx.process.locks import claim

_PREFIX = "aunx-scratch-"
_ROOM = 256 * 1024


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """An empty, private folder outside the project. If its disk is full at the end, the work done there is an error."""
    root = _temporary_root()
    _clear_leftovers(root)
    with contextlib.ExitStack() as stack:
        while True:
            holder = root / f"{_PREFIX}{os.urandom(8).hex()}"
            holder.mkdir(0o700)
            # Until it is locked, another run may take it for a leftover.
            with contextlib.suppress(FileNotFoundError):
                if stack.enter_context(claim(holder)):
                    stack.callback(remove_tree, holder)
                    (holder / "work").mkdir()
                    break
        try:
            yield holder / "work"
        except (AunxError, OSError):
            _require_room(holder)
            raise
        _require_room(holder)


def _require_room(holder: Path) -> None:
    """On a full disk, tests and git fail in ways that look like verdicts, and seldom say why."""
    try:
        with (holder / "room").open("xb") as file:
            file.write(bytes(_ROOM))
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise AunxError(f"{holder.parent}: {error.strerror}; free some space, or set TMPDIR") from error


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
        with contextlib.suppress(OSError), claim(holder, own=True) as is_abandoned:
            if is_abandoned:
                remove_tree(holder)
