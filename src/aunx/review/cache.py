"""Answers that lanes gave, by everything that led to them. Linked worktrees share it."""

import contextlib
import json
import time
from pathlib import Path
from typing import TypeVar

import msgspec

from aunx.digest import digest
from aunx.errors import AunxError
from aunx.files import remove_older, write_atomically

T = TypeVar("T")
_KEPT_SECONDS = 30 * 24 * 3600


def dump(value: object) -> str:
    # The standard library's encoder: msgspec's refuses the surrogates in a file name that is not UTF-8.
    return json.dumps(value, default=msgspec.structs.asdict)


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, key: str, kind: type[T]) -> T | None:
        """A damaged entry is a miss. Each holds its key and a checksum, so none can pass for another."""
        try:
            seal, _, body = (self.folder / key).read_text("ascii").partition("\n")
            return msgspec.convert(json.loads(body), kind) if seal == digest(key, body) else None
        except (OSError, ValueError, msgspec.ValidationError):
            return None

    def put(self, key: str, value: object) -> None:
        """A full disk costs a later call, not this review."""
        body = dump(value)
        with contextlib.suppress(AunxError, OSError):
            write_atomically(self.folder / key, f"{digest(key, body)}\n{body}")

    def prune(self) -> None:
        """Drop entries older than 30 days, at most once a day."""
        stamp = self.folder / "pruned"
        with contextlib.suppress(OSError):
            if stamp.exists() and time.time() - stamp.stat().st_mtime < 24 * 3600:
                return
            stamp.touch()
            remove_older(self.folder, _KEPT_SECONDS)
