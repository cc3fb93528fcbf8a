"""Notices what a test does besides pass or fail: whether it runs the project, or only looks at its text."""

from __future__ import annotations

import linecache
import os
import re
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any

from . import lines
from .redirect import is_live, is_under, settings

_LIBRARY = os.path.dirname(os.__file__)
# These read source to run it, or to quote it in a traceback or a warning.
_HONEST_READERS = re.compile(r"(traceback|warnings|runpy|doctest|pdb|logging/__init__)(\.py|>)$")
_LOADING = {"get_code", "exec_module", "_find_and_load", "stack", "getouterframes"}
_MOST_CALLS = 20_000  # watching calls slows a test several times over
# Their connections are made in C, which raises no audit event.
_DATABASE_CLIENTS = {"psycopg", "psycopg2", "MySQLdb", "mariadb", "pyodbc", "pymssql", "cx_Oracle", "oracledb"}
_WRITING = os.O_WRONLY | os.O_RDWR


class Places:
    """Tells the project's source from its tests, and from everything else."""

    def __init__(self, job: dict[str, Any]) -> None:
        self.root: str = settings["root"]
        self._base: str = job["rootdir"] + os.sep
        self._sources = {f"{self.root}/{path}" for path in job["sources"]}
        self.changed: dict[str, bool] = {f"{self.root}/{path}": is_new for path, is_new in job["changed"].items()}
        self._own_names = set(job["own_names"])
        self._checked: set[str] = set()

    def holds(self, file: str) -> bool:
        return is_under(file, self.root)

    def is_source(self, file: str) -> bool:
        if file in self._sources:
            return True
        is_indirect = "/../" in file or "__editable__" in file or not file.startswith(("/", "<"))
        return is_indirect and self.is_source_link(file)

    def is_source_link(self, file: str) -> bool:
        return os.path.realpath(file) in self._sources

    def shown(self, file: str) -> str:
        return file.removeprefix(self._base).rpartition("site-packages/")[2]

    def loaded_source(self) -> bool:
        return any(self.is_source(file) for _, file in _module_files())

    def stray_import(self) -> str | None:
        """A module of the project that did not come from the snapshot, among those loaded since the last look."""
        for name, file in _module_files():
            if name not in self._checked:
                self._checked.add(name)
                is_suspect = not file.startswith((_LIBRARY, *settings["sites"])) and not name.startswith("_aunx_")
                if is_suspect and name != "__main__" and is_live(file):
                    return f"{name} was imported from the live checkout ({file})"
                if name in self._own_names and not self.holds(os.path.realpath(file)):
                    return f"{name} was imported from another copy of the project ({file})"
        return None


def _module_files() -> list[tuple[str, str]]:
    found = []
    for name, module in list(sys.modules.items()):
        try:
            file = object.__getattribute__(module, "__dict__").get("__file__")  # a lazy module stays unloaded
        except AttributeError:
            continue
        if isinstance(file, str):
            found.append((name, file))
    return found


class Watch:
    """Calls `note(name, value)` once for each kind of thing that the running test does."""

    def __init__(self, places: Places, note: Callable[[str, Any], None]) -> None:
        self._places = places
        self._note = note
        self._noted: set[str] | None = None  # None between tests
        self._scratch = os.path.dirname(os.path.dirname(places.root))
        self.read_at_import: dict[str, str] = {}  # a test module, and the source that it read
        self.executed_source = False
        self._changed_names = set(map(os.path.basename, places.changed))
        self._handlers: dict[str, Callable[..., None]] = {
            "exec": self._on_exec,
            "open": self._on_open,
            "object.__getattr__": self._on_attribute,
            "subprocess.Popen": lambda _, words, *rest: self._on_command(words),
            "os.system": self._on_command,
            "os.fork": lambda: self._say("spawned", True),
            "os.mkdir": lambda path, *rest: self._on_write(path),
            "sqlite3.connect": lambda path: self._on_write(path, "shared_service"),
            "socket.bind": self._on_address,
            "socket.connect": self._on_address,
        }
        sys.addaudithook(self._audit)

    def begin(self, test_file: os.PathLike[str]) -> None:
        self._noted, self._test_file = set(), os.fspath(test_file)
        for file in [file for file in linecache.cache if self._places.is_source(file)]:
            del linecache.cache[file]  # `inspect.getsource` must open it again

    def end(self) -> None:
        self._look_for_clients()
        self._noted = None

    def look_for_project_code(self) -> None:
        self._look_for_clients()  # now too, since a test that waits for a lock may never end
        self._calls_left = _MOST_CALLS
        sys.settrace(self._on_call)
        threading.settrace(self._on_call)

    def stop_looking(self) -> None:
        sys.settrace(lines.on_call if settings["trace"] else None)
        threading.settrace(lines.on_call if settings["trace"] else None)

    def _look_for_clients(self) -> None:
        if any(name in sys.modules for name in _DATABASE_CLIENTS):
            self._say("shared_service", True)

    def _say(self, name: str, value: Any) -> None:
        if self._noted is not None and name not in self._noted:
            self._noted.add(name)
            self._note(name, value)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        if code.co_flags & 1 and self._places.is_source(code.co_filename):
            self._say("ran_project", True)
            self.stop_looking()
        self._calls_left -= 1
        if not self._calls_left:
            self._say("stopped_looking", True)
            self.stop_looking()
        return lines.on_call(frame, event, argument) if settings["trace"] else None

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in self._handlers:
            try:  # noqa: SIM105
                self._handlers[event](*arguments)
            except Exception:  # odd arguments, or a patched `os`: never a reason for the test to fail
                pass

    def _on_exec(self, code: Any) -> None:
        self.executed_source |= self._places.is_source(code.co_filename)

    def _on_open(self, path: Any, mode: Any, flags: int) -> None:
        if flags & _WRITING:
            self._on_write(path)
        elif not isinstance(path, int):
            name = os.fsdecode(path)
            if name.endswith(".py") or os.path.basename(name) in self._changed_names:
                self._on_look(name := os.path.realpath(name), sys._getframe(2))
            if self._places.changed.get(name) and not name.endswith(".py") and self._noted is not None:
                self._on_new_file(name)

    def _on_new_file(self, file: str) -> None:
        """A file that the change adds and the test names is the test's input, whoever opens it."""
        if os.path.basename(file) in "".join(linecache.getlines(self._test_file)):
            self._say("read", self._places.shown(file))

    def _on_attribute(self, owner: Any, name: str) -> None:
        if name == "__code__" and (frame := sys._getframe(2)):
            file = frame.f_code.co_filename
            if self._places.holds(file) or file.endswith("/dis.py"):
                self._on_look(object.__getattribute__(owner, "__globals__").get("__file__", ""), frame)

    def _on_look(self, source: str, frame: FrameType | None) -> None:
        """Note a look at the source if a test took it, itself or through the standard library."""
        if not (self._places.is_source(source) or source in self._places.changed):
            return
        while frame and _is_standard(file := frame.f_code.co_filename):
            if _HONEST_READERS.search(file) or frame.f_code.co_name in _LOADING:
                return
            frame = frame.f_back
        if frame and self._places.holds(file) and not self._places.is_source(file):
            self._say("read", self._places.shown(source))
            if self._noted is None:
                self.read_at_import[file] = self._places.shown(source)

    def _on_command(self, command: Any) -> None:
        self._say("spawned", True)
        parts = [command] if isinstance(command, (str, bytes, os.PathLike)) else command
        words = re.findall(r"[^\s'\"(),;|<]+", " ".join(map(os.fsdecode, parts)))
        program = ""
        for word in words:
            is_run = not program or re.search(r"(python|pypy)[\d.]*$", program)
            if word.endswith(".py") and not is_run and self._places.is_source_link(word):
                self._say("read", self._places.shown(os.path.realpath(word)))
            program = program if word.startswith("-") else word

    def _on_write(self, path: Any, note: str = "shared_file") -> None:
        name = "" if isinstance(path, int) else os.fsdecode(path)
        if os.path.isabs(name) and not name.startswith((self._scratch, "/dev/")) and "__pycache__" not in name:
            self._say(note, True)

    def _on_address(self, socket: Any, address: Any) -> None:
        if isinstance(address, tuple) and address[1]:
            self._say("shared_service", True)
        elif isinstance(address, (str, bytes)):
            self._on_write(address, "shared_service")


def _is_standard(file: str) -> bool:
    return file.startswith("<frozen ") or (file.startswith(_LIBRARY) and "-packages/" not in file)
