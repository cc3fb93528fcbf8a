"""What routing is given, and what it gives back."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import msgspec

from aunx.config.routing import Stakes
from aunx.pick import Pick

Complexity = Literal["trivial", "standard", "complex"]
Tier = Literal["cheap", "working", "planning"]
Level = Literal["simple", "moderate", "complex", "enterprise"]
Strategy = Literal["direct", "delegate", "wave"]

STAKES: tuple[Stakes, ...] = ("low", "normal", "high")
COMPLEXITIES: tuple[Complexity, ...] = ("trivial", "standard", "complex")
TIERS: tuple[Tier, ...] = ("cheap", "working", "planning")
EFFORTS = ("off", "none", "minimal", "low", "medium", "high", "xhigh", "max")
_NOT_SHOWN = ("picks", "points", "floor")


class Work(msgspec.Struct, kw_only=True):
    """A task or a change, as laws and adjusters see it."""

    kind: Literal["task", "change"]
    text: str  # the task, or the changed paths and lines
    paths: list[str]  # named or changed, from the project's root


class Skip(msgspec.Struct, frozen=True):
    lane: str
    reason: str


def why_skipped(skipped: Iterable[Skip]) -> str:
    return "; ".join(f"{skip.lane}: {skip.reason}" for skip in skipped)


class Raise(msgspec.Struct, kw_only=True, frozen=True):
    """Floors for a route. A value at or below the route's own changes nothing."""

    why: str = ""
    stakes: Stakes = "low"
    complexity: Complexity = "trivial"
    tier: Tier = "cheap"
    effort: str = "off"
    score: float = 0


class Floor(NamedTuple):
    """What no flag, variable or lane setting may go below."""

    tier: Tier = "cheap"
    effort: str = "off"


class Route(msgspec.Struct, kw_only=True):
    role: str | None
    agent: str | None
    stakes: Stakes
    domains: list[str] = []
    score: int = 0
    level: Level = "simple"
    complexity: Complexity
    tier: Tier
    effort: str
    strategy: Strategy = "direct"
    lane: str | None = None
    provider: str | None = None
    model: str | None = None
    sources: dict[str, str] = {}  # by setting, where its value came from
    skipped: list[Skip] = []
    reasons: list[str] = []

    readiness: str | None = None  # what is known of the lane without calling it
    private: bool = False
    self_check: bool = False  # the reviewer is not known to be of another family than the author
    families: int = 1  # of reviewers
    one_shot: bool = False  # no plan needs approval
    mode: str = "default"
    researchers: int = 0
    planes: list[str] = []
    needs_plane: bool = False  # planes are configured and the task names none, so nobody gets it
    file: str | None = None  # of the one plane named
    laws: list[str] = []
    slices: list[list[str]] = []  # the files of each part that can be built side by side
    inert: list[str] = []  # changed paths with no blast radius

    picks: list[Pick] = []  # best first
    points: float = 0  # the score before rounding
    floor: Floor = Floor()

    @property
    def pick(self) -> Pick | None:
        return self.picks[0] if self.picks else None

    def as_json(self) -> dict[str, Any]:
        shown = {name: getattr(self, name) for name in self.__struct_fields__ if name not in _NOT_SHOWN}
        return shown | {
            "skipped": [msgspec.structs.asdict(skip) for skip in self.skipped],
            "fallbacks": [pick.lane for pick in self.picks[1:]],
        }
