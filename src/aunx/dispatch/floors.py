"""The floor of a task, kept from one call to the next so that it can only rise."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import msgspec

from aunx import files, formats
from aunx.environment import state_folder
from aunx.errors import AunxError
from aunx.process.locks import locked
from aunx.project import Project
from aunx.routing.route import EFFORTS, Raise, Route


class _Stored(msgspec.Struct):
    format: Literal[1]
    floor: Raise

    def __post_init__(self) -> None:
        if self.floor.effort not in EFFORTS:
            raise ValueError(f"unknown effort {self.floor.effort}")


class KeptFloor:
    def __init__(self, path: Path, task: str) -> None:
        self._path = path
        self.floor = Raise(why=f"earlier calls for the task {task}")
        if path.exists():
            try:
                self.floor = formats.convert(formats.read_json(path), _Stored, path).floor
            except AunxError as error:
                raise AunxError(f"{error}; delete the file to start the task {task} afresh") from error

    def keep(self, route: Route) -> None:
        if route.role is None and route.stakes != "high":
            return
        floor = msgspec.structs.replace(
            self.floor, stakes=route.stakes, complexity=route.complexity, tier=route.tier, effort=route.effort
        )
        files.write_atomically(self._path, json.dumps(msgspec.to_builtins(_Stored(1, floor))))


@contextmanager
def kept_floor(project: Project, task: str) -> Iterator[KeptFloor]:
    """Holds a lock, so that of two calls at once the lower cannot overwrite the higher."""
    folder = state_folder() / "tasks"
    folder.mkdir(parents=True, exist_ok=True)
    name = hashlib.sha256(os.fsencode(f"{project.root}\0{task}")).hexdigest()[:32]
    with locked(folder / "lock"):
        yield KeptFloor(folder / f"{name}.json", task)
