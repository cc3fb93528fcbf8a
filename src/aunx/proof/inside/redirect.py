"""Runs as each process of a shadow venv starts, and points every kind of editable install at the snapshot."""

from __future__ import annotations

import os
import site
import sys

TYPE_CHECKING = False  # `typing` would double the cost of starting
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any

settings: dict[str, Any] = {}


def install(given: dict[str, Any]) -> None:
    if settings:  # `site` may read a .pth file twice
        return
    settings.update(given)
    sys.path.extend(settings["first"])
    finders = list(sys.meta_path)
    sys.path_hooks.insert(0, _spare_the_checkout)
    for folder in settings["sites"]:
        site.addsitedir(folder)
    # `site` drops the entries that it cannot see, as in a sandbox.
    unseen = [entry for entry in settings["search_path"] if is_live(entry)]
    sys.path[:] = dict.fromkeys(moved(entry) for entry in [*sys.path, *unseen])
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            _move_setuptools_tables(module)
    sys.meta_path[:] = [finder if finder in finders else _Redirected(finder) for finder in sys.meta_path]
    if settings["trace"]:
        from . import lines

        lines.start()


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + os.sep)


def moved(path: str) -> str:
    """The snapshot's counterpart of a path in the checkout. Any other path stays as it is."""
    real = os.path.realpath(path)
    if not any(is_under(real, folder) for folder in (settings["root"], *settings["spared"])):
        for checkout in settings["checkouts"]:
            if is_under(real, checkout):
                return str(settings["root"] + real[len(checkout) :])
    return path


def is_live(path: str) -> bool:
    return moved(path) != path


def _spare_the_checkout(entry: str) -> Any:
    """An import from the checkout voids the trial, but must not leave bytecode there either."""
    if is_live(entry):
        sys.dont_write_bytecode = True
    raise ImportError


def _move_setuptools_tables(module: Any) -> None:
    """Its finder also serves namespace packages through a path hook, which `_Redirected` never sees."""
    mapping, namespaces = getattr(module, "MAPPING", {}), getattr(module, "NAMESPACES", {})
    mapping.update({name: moved(path) for name, path in mapping.items()})
    namespaces.update({name: [moved(path) for path in paths] for name, paths in namespaces.items()})


class _Redirected:
    """An installer's import hook, with its answers moved to the snapshot."""

    def __init__(self, finder: Any) -> None:
        self._finder = finder

    def __getattr__(self, name: str) -> Any:
        return getattr(self._finder, name)

    def __eq__(self, other: object) -> bool:  # so that its owner can still remove it
        return other is self or other is self._finder

    def __hash__(self) -> int:
        return hash(self._finder)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec: ModuleSpec | None = getattr(self._finder, "find_spec", lambda *_: None)(name, path, target)
        if spec is None or not (spec.has_location and spec.origin and is_live(spec.origin)):
            return spec
        from importlib.util import spec_from_file_location

        origin = moved(spec.origin)
        return spec_from_file_location(name, origin) if os.path.exists(origin) else None
