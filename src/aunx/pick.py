"""What routing hands to the lanes."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec

SETTINGS = ("provider", "model", "effort")
PINS = ("lane", *SETTINGS)

Flags = Mapping[str, str | None]  # of any of PINS


class Setting(NamedTuple):
    value: str
    source: str


class Pick(msgspec.Struct, frozen=True, kw_only=True):
    """A lane and how to run it. None leaves a setting to the lane."""

    lane: str  # `claude`, `codex`, or a name from the personal config
    family: str | None = None
    local: bool = False  # nothing sent to it leaves the machine
    provider: str | None = None
    model: str | None = None
    effort: str | None = None
    pinned: bool = False  # the user asked for exactly this, so nothing may stand in for it
