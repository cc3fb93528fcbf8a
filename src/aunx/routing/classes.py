"""`aunx route --class`: the first installed, eligible lane of a class in classes.json."""

from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from aunx.routing.route import Skip

_MODEL_TIERS = {"deep": "opus", "standard": "sonnet", "fast": "haiku"}


class Eligibility(msgspec.Struct):
    public: list[str]
    private: list[str]
    read: list[str]
    write: list[str]


class Classes(msgspec.Struct):
    eligibility: Eligibility
    classes: dict[str, list[Any]]


class _Preference(msgspec.Struct):
    lane: str
    model: str | None = None
    effort: str | None = None


class Resolved(msgspec.Struct):
    lane: str | None = None
    model: str | None = None
    effort: str | None = None
    skipped: list[Skip] = []


def resolve(
    table: Classes, name: str, *, data: str, access: str, problem: Callable[[str], str], models: Mapping[str, str]
) -> Resolved:
    """`problem` says why this machine cannot run a lane, and `models` holds the manifest's model for each tier."""
    skipped = []
    for entry in table.classes[name]:
        try:
            wanted = msgspec.convert(entry, _Preference)
        except (msgspec.ValidationError, UnicodeError):
            lane = entry.get("lane") if isinstance(entry, dict) else None
            skipped.append(Skip(lane if isinstance(lane, str) else "unknown", "malformed preference"))
            continue
        if reason := problem(wanted.lane) or _ineligible(table.eligibility, wanted.lane, data, access):
            skipped.append(Skip(wanted.lane, reason))
            continue
        model = "default" if wanted.model in (None, "", "lane-default") else wanted.model
        if model in _MODEL_TIERS:
            model = models.get(model) or _MODEL_TIERS[model]
        return Resolved(wanted.lane, model, wanted.effort or "none", skipped)
    return Resolved(skipped=skipped)


def _ineligible(lists: Eligibility, lane: str, data: str, access: str) -> str:
    if lane not in getattr(lists, data):
        return f"not eligible for {data} data"
    return "" if lane in getattr(lists, access) else f"not eligible to {access}"
