"""The size of a piece of work as a number from 0 to 100, and the level that goes with it."""

from typing import NamedTuple

from aunx.config.routing import Stakes, Thresholds
from aunx.routing.route import Level

OPERATIONS = {"refactor": 1.8, "debug": 2.0, "test": 1.3, "analyze": 1.5, "create": 1.0, "modify": 1.2}
RISKS: dict[Stakes, float] = {"low": 0.8, "normal": 1.0, "high": 1.3}
CRITICAL_RISK = 1.6


class Size(NamedTuple):
    files: int = 1
    lines: int = 0
    dependencies: int = 0
    minutes: int = 30


def points(size: Size, operation: str, stakes: Stakes, *, critical: bool = False) -> float:
    """`critical` is for high-stakes work that cannot be undone."""
    volume = (
        min(4 * max(size.files, 1), 40)
        + min(size.lines / 5, 50)
        + min(5 * size.dependencies, 25)
        + min(size.minutes / 10, 15)
    )
    # Rounded, so that binary fractions cannot push an exact 15 or 25 into the next level.
    return min(round(volume * OPERATIONS[operation] * (CRITICAL_RISK if critical else RISKS[stakes]), 6), 100)


def level_of(score: float, thresholds: Thresholds) -> Level:
    if score <= thresholds.simple:
        return "simple"
    if score <= thresholds.moderate:
        return "moderate"
    return "complex" if score <= thresholds.complex else "enterprise"


def half_up(number: float) -> int:
    return int(round(number, 6) + 0.5)
