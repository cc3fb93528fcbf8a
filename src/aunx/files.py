"""Reading users' files within limits, and writing files whole or not at all."""

import contextlib
import os
import stat
import time
from pathlib import Path, PurePath

from aunx.errors import AunxError

MIB = 1024 * 1024
_PARTIAL = ".aunx-tmp"
_swept: set[Path] = set()


def read_text(path: Path, limit: int = MIB) -> str:
    """A regular UTF-8 file's text, with any BOM dropped and line ends as `\\n`."""
    return decode(read_bytes(path, limit), path)


def read_bytes(path: Path, limit: int = MIB) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise AunxError(f"{path}: not a regular file")
        if status.st_size > limit:
            raise AunxError(f"{path}: larger than the limit of {limit / MIB:g} MiB")
        return path.read_bytes()
    except OSError as error:
        raise AunxError(f"{path}: {error.strerror}") from error


def decode(data: bytes, source: Path | str) -> str:
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise AunxError(f"{source}: line {line} is not UTF-8; save the file as UTF-8") from error


def with_line_ends_of(content: bytes, data: bytes) -> bytes:
    """`data` with the line ends that most of `content` has."""
    data = data.replace(b"\r\n", b"\n")
    return data.replace(b"\n", b"\r\n") if content.count(b"\r\n") * 2 > content.count(b"\n") else data


def write_atomically(path: Path, content: str | bytes, mode: int | None = None) -> None:
    """Replace `path` in one step. An existing file keeps its permissions unless `mode` is given."""
    data = content.encode() if isinstance(content, str) else content
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.parent not in _swept:
            _swept.add(path.parent)
            remove_partials(path.parent)
        while not _replace(path, data, mode):
            pass
    except OSError as error:
        raise AunxError(f"{path}: cannot write: {error.strerror}") from error


def _replace(path: Path, data: bytes, mode: int | None) -> bool:
    """False if another run took our partial file for a leftover, which each does once at most."""
    partial = partial_beside(path)
    try:
        partial.write_bytes(data)
        with contextlib.suppress(FileNotFoundError):
            if mode is not None or path.exists():
                partial.chmod(stat.S_IMODE(path.stat().st_mode) if mode is None else mode)
            partial.replace(path)
            return True
        return False
    finally:
        partial.unlink(missing_ok=True)


def partial_beside(path: Path) -> Path:
    return path.with_name(f".{os.urandom(8).hex()}{_PARTIAL}")


def remove_partials(folder: Path) -> None:
    """Remove what killed runs had half written, before a `git add` takes it."""
    with contextlib.suppress(OSError):
        for name in os.listdir(folder):
            if name.endswith(_PARTIAL):
                (folder / name).unlink(missing_ok=True)


def remove_older(folder: Path, seconds: float) -> None:
    """Remove the files that nobody has written for that long."""
    with contextlib.suppress(OSError):
        for entry in folder.iterdir():
            if time.time() - entry.stat().st_mtime > seconds:
                entry.unlink()


def repository_root(folder: Path) -> Path | None:
    """The top of the work tree that `folder` is in. Found without starting git, which most runs never need."""
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def as_prefix(folder: PurePath) -> str:
    """A relative folder as the start of git's paths: empty, or ending in a slash."""
    return "".join(f"{part}/" for part in folder.parts)


def inside(root: Path, path: str | Path) -> Path:
    """The real place of a file below `root`. A checkout's links must not turn our writes to other folders."""
    real, top = Path(os.path.realpath(root / path)), root.resolve()
    if not real.is_relative_to(top) or ".git" in real.relative_to(top).parts:
        raise AunxError(f"{root / path} leads out of the project's files, to {real}; replace the link")
    return real
