"""What a lane is asked, what it answers, and what every lane provides."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from aunx.config.lanes import LaneSettings
from aunx.pick import Pick

Outcome = Literal[
    "ok", "empty", "no_output", "timeout", "unavailable", "auth", "quota", "rejected", "refused", "cut_short"
]


class Request(Struct, frozen=True):
    """With no `cwd` the call is isolated: an empty folder, no tools, and nothing of the repository."""

    role: str
    prompt: str
    system: str = ""
    schema: dict[str, Any] | None = None  # a hint, for servers that can enforce one; the prompt must state the format
    timeout: float = 600
    cwd: Path | None = None
    audit: bool = False  # in `cwd`, but read-only
    edit: bool = False  # `cwd` is a disposable copy, so the lane may edit files there without asking
    safe_mode: bool = False  # qwen's flag of that name
    env: dict[str, str] | None = None  # instead of the caller's

    @property
    def isolated(self) -> bool:
        return self.cwd is None

    @property
    def whole_prompt(self) -> str:
        """For a lane that takes no separate system text."""
        return f"{self.system}\n\n{self.prompt}" if self.system else self.prompt


class Ended(Struct, frozen=True):
    """How a lane's process ended."""

    code: int | None
    signal: str | None
    raw_bytes: int


class Reply(Struct, frozen=True):
    lane: str = ""
    outcome: Outcome = "ok"
    text: str = ""  # the answer; empty unless `ok`
    detail: str = ""  # what went wrong, in the vendor's words: redacted, bounded, one line
    model: str | None = None  # the one that answered, if the lane says
    seconds: float = 0.0
    input_tokens: int | None = None  # cached ones included
    output_tokens: int | None = None
    cost: float | None = None  # US dollars, if the lane says
    reason: str = "ok"  # the structural fault as a fixed code, safe to log
    refusals: int | None = None  # tool calls that were denied; None if unknown
    notes: tuple[str, ...] = ()  # what the user must be told even on success, such as a switched model
    ended: Ended | None = None

    @property
    def ok(self) -> bool:
        return self.outcome == "ok"

    @property
    def problem(self) -> str:
        """The failure in one line, for people."""
        return f"{self.lane}: {self.outcome.replace('_', ' ')}" + (f" ({self.detail})" if self.detail else "")


def failure(outcome: Outcome, reason: str, detail: str) -> Reply:
    return Reply(outcome=outcome, reason=reason, detail=detail)


class Lane:
    """One way to reach a model. A plugin registers a subclass, most easily of `program.ProgramLane`."""

    name: str
    family: str | None = None
    local = False  # nothing sent to it leaves the machine
    isolates = False  # it can run with no tools and no repository config, so it may review
    read_only = False  # it honours `Request.audit`
    writes = True  # it can edit files in `Request.cwd`
    takes_effort = True
    takes_provider = False
    provider_needs_model = False
    prompt_limit = 400_000  # bytes that fit a usual context window; for callers that choose what to send

    def __init__(self, settings: LaneSettings, root: Path) -> None:
        self.settings = settings
        self.root = root
        self.family = settings.family or self.family
        self.prompt_limit = settings.prompt_limit or self.prompt_limit
        if settings.isolated is not None:
            self.isolates = settings.isolated
        if settings.defines_lane:
            self.local = settings.local

    def missing(self) -> str | None:
        """Why this machine cannot run the lane. It starts no process and opens no connection."""
        return None

    def call(self, pick: Pick, request: Request) -> Reply:
        raise NotImplementedError

    def has_auth(self, pick: Pick) -> bool | None:
        """Whether credentials are configured, without inference. None if the lane cannot tell."""
        return None

    def models(self) -> list[str] | None:
        """The lane's own catalog, without inference. None if it has none."""
        return None

    def unsupported(self, pick: Pick, request: Request) -> str | None:
        """What this call asks for that the lane cannot honour."""
        if request.isolated and not self.isolates:
            return f"it cannot run without tools; `isolated = true` in your personal [lanes.{self.name}] accepts that"
        if request.audit and not request.isolated and not self.read_only:
            return "it has no read-only mode"
        if pick.provider and not self.takes_provider:
            return "it takes no provider"
        if pick.provider and not pick.model and self.provider_needs_model:
            return "a provider needs a model too"
        return None
