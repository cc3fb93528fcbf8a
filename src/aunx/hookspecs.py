"""The hooks by which plugins, built-in ones too, add to aunx. Each is handed a function to register with."""

from collections.abc import Callable
from typing import Any

import pluggy

hookimpl = pluggy.HookimplMarker("aunx")
hookspec = pluggy.HookspecMarker("aunx")


@hookspec
def aunx_register_lanes(register: Callable[[Any], None]) -> None:
    """Add lanes. See `aunx.lanes.contract`."""


@hookspec
def aunx_register_probes(register: Callable[[Any], None]) -> None:
    """Add kinds of done probe. See `aunx.claims.probe`."""


@hookspec
def aunx_register_scanners(register: Callable[[Any], None]) -> None:
    """Add scanners of a change. See `aunx.review.scan`."""


@hookspec
def aunx_register_adjusters(register: Callable[[Any], None]) -> None:
    """Add route adjusters, which can raise a route and never lower it. See `aunx.routing.adjust`."""
