"""MANIFEST.json: the role assignment, and the record of what set-up wrote. The Node tool's has the same shape."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from aunx import formats
from aunx.errors import AunxError
from aunx.files import inside
from aunx.install.plan import Content, Plan

GENERATOR = "pytest-aunx"
NAME = "MANIFEST.json"
NAME_BESIDE_NODE = "MANIFEST.aunx.json"
IN_PROJECT = "[project] "  # before the name of a file that is not in the rules folder
_PROJECT_PLACES = (".claude/", ".agents/", "ACCEPTANCE_CHECKS.json")
_FORMAT = 1


class Manifest(msgspec.Struct, kw_only=True, rename="camel"):
    generator: str = ""
    format: int = _FORMAT
    generator_version: str = ""
    level: int = 1
    primary: str | None = None
    ais: list[str] = []
    roles: dict[str, Any] = {}
    plans: dict[str, str] = {}
    effort_auto: list[str] = []
    files: dict[str, str] = {}  # the SHA-256 of each, as written
    inserted: dict[str, str] = {}  # the text that we added to each of the user's files
    made: list[str] = []  # those of them that we had to create

    @property
    def is_ours(self) -> bool:
        return self.generator == GENERATOR

    def append_to(self, plan: Plan, root: Path, name: str, addition: str) -> None:
        """Add our text to one of the user's files, after a blank line, and record it for an uninstall."""
        text = plan.text(path := inside(root, name))
        self.made += [name] if text is None else []
        gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
        self.inserted[name] = gap + addition
        plan.write(path, (text or "") + self.inserted[name])


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_unedited(content: Content | None, recorded: str | None) -> bool:
    """Git may have changed the line ends on checkout."""
    if content is None or content.link:
        return False
    return recorded in (digest(content.data), digest(content.data.replace(b"\r\n", b"\n")))


class RulesFolder:
    """The folder that holds the manifest, and the way from its names to files."""

    def __init__(self, plan: Plan, root: Path, given: str | None) -> None:
        self._plan, self.root = plan, root
        self.path = Path(given).resolve() if given else inside(root, "ai-orchestrator")
        if self.path.exists() and not self.path.is_dir():
            raise AunxError(f"{self.path}: not a folder; name another with --dir")
        first = self._load(NAME)
        self.node = first if first and not first.is_ours else None
        self.ours = self._load(NAME_BESIDE_NODE) if self.node else first

    def place(self, name: str) -> Path:
        """Where a name in `files` is. A manifest comes with a clone, so it may name only places that set-up uses."""
        relative = Path(os.path.normpath(name.removeprefix(IN_PROJECT)))
        in_project = name.startswith(IN_PROJECT)
        if (
            "\0" in name
            or relative.name in ("", "..")
            or (in_project and not str(relative).startswith(_PROJECT_PLACES))
        ):
            raise AunxError(f"{self.path / NAME}: `files` names {name}, which set-up never writes")
        return inside(self.root if in_project else self.path, relative.parent) / relative.name

    def save(self, manifest: Manifest, beside_node: bool) -> None:
        """Keys that we do not know are kept."""
        path = self.path / (NAME_BESIDE_NODE if beside_node else NAME)
        data = (self._raw(path) or {}) | msgspec.to_builtins(manifest)
        self._plan.write(path, json.dumps(data, indent=2) + "\n")
        if not beside_node:
            self._plan.put(self.path / NAME_BESIDE_NODE, None)

    def _raw(self, path: Path) -> dict[str, Any] | None:
        if path.is_symlink():
            raise AunxError(f"{path}: a symbolic link; name the real folder with --dir")
        if not path.exists():
            return None
        with _with_remedy():
            return formats.convert(formats.read_json(path), dict[str, Any], path)

    def _load(self, name: str) -> Manifest | None:
        if (data := self._raw(path := self.path / name)) is None:
            return None
        if data.get("generator") not in (GENERATOR, "model-orchestrator"):
            raise AunxError(f"{path} was not written by set-up, and is left alone; name another folder with --dir")
        if data.get("format", _FORMAT) != _FORMAT:
            raise AunxError(f"{path} is in a newer format; upgrade pytest-aunx")
        with _with_remedy():
            return formats.convert(data, Manifest, path)


@contextlib.contextmanager
def _with_remedy() -> Iterator[None]:
    try:
        yield
    except AunxError as error:
        raise AunxError(f"{error}; restore the file from git, or delete it and run `aunx init` again") from error
