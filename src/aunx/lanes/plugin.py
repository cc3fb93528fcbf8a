"""Registers the built-in lanes, as any plugin would."""

from collections.abc import Callable

from aunx.hookspecs import hookimpl
from aunx.lanes.contract import Lane
from aunx.lanes.registry import BUILT_IN, built_in


@hookimpl
def aunx_register_lanes(register: Callable[[type[Lane]], None]) -> None:
    for name in BUILT_IN:
        register(built_in(name))
