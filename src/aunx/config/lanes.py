"""The `[lanes.NAME]` tables."""

from msgspec import Struct


class Choice(Struct, forbid_unknown_fields=True, kw_only=True):
    provider: str | None = None
    model: str | None = None
    effort: str | None = None


class LanePin(Choice, kw_only=True):
    """What a project may say of a lane."""

    roles: dict[str, Choice] = {}  # overrides for one role


class LaneSettings(LanePin, kw_only=True):
    """What a person may say of a lane. With `command` or `url` it defines one."""

    command: list[str] | None = None
    url: str | None = None
    family: str | None = None
    local: bool = False
