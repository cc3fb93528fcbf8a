"""The `[lanes.NAME]` tables."""

from collections.abc import Mapping
from typing import Literal, TypeVar

from msgspec import Struct

T = TypeVar("T")

BUILD_ALIAS = "implement"
_LANES = {"claude-code": "claude"}  # where the name in `ais` is not the lane's own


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
    key_env: str | None = None  # the variable that holds a server's key
    auth: Literal["subscription", "key"] = "subscription"  # which to use when there are both
    isolated: bool | None = None  # overrides whether the lane may review
    read_only: bool = False  # the command writes nothing when AUNX_AUDIT is set
    prompt_limit: int | None = None  # bytes
    extensions: list[str] = []  # pi's extension files

    def __post_init__(self) -> None:
        if self.command is not None and self.url is not None:
            raise ValueError("a lane has `command` or `url`, not both")
        if self.command is not None and not (self.command and self.command[0] and "\0" not in "".join(self.command)):
            raise ValueError('`command` must name a program, as in ["my-reviewer", "--flag"]')
        if self.url is not None and not self.url.startswith(("http://", "https://")):
            raise ValueError("`url` must start with http:// or https://")
        if self.local and not self.defines_lane:
            # A project may pin a vendor CLI's provider, so such a lane could be turned to a remote one.
            raise ValueError("only a lane with `command` or `url` can be `local`")
        if self.key_env is not None and not (self.key_env.isidentifier() and self.key_env.isupper()):
            raise ValueError("`key_env` is the upper-case name of an environment variable, not the key itself")
        if self.prompt_limit is not None and self.prompt_limit < 1:
            raise ValueError("`prompt_limit` must be a positive number of bytes")

    @property
    def defines_lane(self) -> bool:
        return self.command is not None or self.url is not None


def lane_of(name: str) -> str:
    return _LANES.get(name, name)


def table_for(name: str, tables: Mapping[str, T]) -> T | None:
    """A lane's table, under either of its names."""
    lane = lane_of(name)
    return tables.get(lane) or next((table for other, table in tables.items() if lane_of(other) == lane), None)


def for_role(role: str, table: Mapping[str, T]) -> T | None:
    """A role's entry. `build` may be spelt `implement`."""
    return table.get(role) or (table.get(BUILD_ALIAS) if role == "build" else None)
