"""Loads plugins. An installed one is loaded only when the configuration names it."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any, Literal

import pluggy

from aunx import hookspecs
from aunx.errors import AunxError

Extension = Literal["lanes", "probes", "scanners", "adjusters"]


def registered(kind: Extension, built_in: Iterable[str], named: Iterable[str]) -> list[Any]:
    """What the `built_in` modules, then the `named` entry points of the group `aunx`, register of one kind."""
    manager = pluggy.PluginManager("aunx")
    manager.add_hookspecs(hookspecs)
    # pluggy calls the newest plugin first.
    for name in reversed(list(named)):
        _load(manager, name)
    for module in reversed(list(built_in)):
        manager.register(import_module(module))
    found: list[Any] = []
    getattr(manager.hook, f"aunx_register_{kind}")(register=found.append)
    return found


def _load(manager: pluggy.PluginManager, name: str) -> None:
    try:
        loaded = manager.load_setuptools_entrypoints("aunx", name)
        manager.check_pending()
    except Exception as error:
        raise AunxError(f"the plugin {name} failed to load: {type(error).__name__}: {error}") from error
    if not loaded:
        raise AunxError(
            f"`plugins` names {name}, which is not installed beside aunx; "
            "install it, and under pre-commit add it to the hook's additional_dependencies"
        )
