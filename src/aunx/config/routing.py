"""Routing's keys in the project policy and in the personal settings."""

from typing import Literal

from msgspec import Struct, field

Stakes = Literal["low", "normal", "high"]
Mode = Literal["strict", "architect", "default", "audit", "fast", "cost-saver", "document"]


class Plane(Struct, forbid_unknown_fields=True):
    files: list[str]  # paths or gitignore patterns, from the project's root


class Thresholds(Struct, forbid_unknown_fields=True, kw_only=True):
    """The highest score of each level. Above `complex` is enterprise."""

    simple: float = 15
    moderate: float = 25
    complex: float = 50

    def __post_init__(self) -> None:
        if not 0 <= self.simple <= self.moderate <= self.complex <= 100:
            raise ValueError("thresholds must rise from simple to complex, within 0 to 100")


class Law(Struct, forbid_unknown_fields=True, kw_only=True):
    """A lesson that raises the route of work that has one of its keywords or touches one of its paths."""

    name: str
    keywords: list[str] = []
    paths: list[str] = []
    confidence: float = 1.0
    tags: list[str] = field(default_factory=lambda: ["trap"])
    stakes: Stakes = "low"  # a floor

    def __post_init__(self) -> None:
        if not (self.keywords or self.paths):
            raise ValueError(f"the law {self.name} needs `keywords` or `paths`")
        if not 0 <= self.confidence <= 1:
            raise ValueError(f"the confidence of the law {self.name} must be from 0 to 1")


class ImplementRule(Struct, forbid_unknown_fields=True, kw_only=True):
    """The lanes to try first for a spec that meets every condition given. With none, it matches any spec."""

    lanes: list[str]
    name: str = ""
    keywords: list[str] = []
    paths: list[str] = []
    domains: list[str] = []
    stakes: Stakes | None = None
    min_files: int = 0


class RoutingPreferences(Struct, forbid_unknown_fields=True, kw_only=True):
    preferences: dict[str, list[str]] = {}  # by role, the lanes to try first
    implement_rules: list[ImplementRule] = []
    mode: Mode | None = None


class RoutingPolicy(RoutingPreferences, forbid_unknown_fields=True, kw_only=True):
    domains: str | None = None  # a domain-complexity.csv outside the usual places
    planes: dict[str, Plane | list[str]] = {}
    laws: list[Law] = []
    thresholds: Thresholds = field(default_factory=Thresholds)
