"""Which lanes can serve a role, best first, each with its provider, model and effort."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec

from aunx.config.lanes import Choice, LanePin, for_role, lane_of
from aunx.errors import AunxError
from aunx.pick import SETTINGS, Pick, Setting
from aunx.routing.catalog import AI, family_of_model, other_family
from aunx.routing.route import EFFORTS, TIERS, Floor, Skip, Tier
from aunx.routing.stack import NOBODY, ROLES, by_preference

FLAG = "flag"


class Offer(NamedTuple):
    """A selected lane, as it stands on this machine."""

    ai: AI
    problem: str = ""  # why it cannot serve
    readiness: str = ""
    tables: tuple[tuple[str, LanePin], ...] = ()  # its `[lanes.NAME]` tables with their sources, strongest first

    def configured(self, role: str, name: str) -> Setting | None:
        for source, table in self.tables:
            choice = for_role(role, table.roles) or Choice()
            if value := getattr(choice, name) or getattr(table, name):
                return Setting(value, source)
        return None


class Need(NamedTuple):
    role: str
    tier: Tier = "working"
    effort: str | None = None
    floor: Floor = Floor()
    private: bool = False
    main: AI = NOBODY
    unlike: str | None = None  # other families than this come first
    first: Sequence[tuple[str, Sequence[str]]] = ()  # lanes to try first, with their sources, strongest first
    pins: Mapping[str, Setting] = {}  # of lane, provider, model and effort


class Candidates(msgspec.Struct, kw_only=True):
    picks: list[Pick] = []
    skipped: list[Skip] = []
    author_family: str | None = None
    sources: dict[str, str] = {}  # of the first pick's settings
    reasons: list[str] = []  # for the first pick
    readiness: str | None = None


def select(offers: Sequence[Offer], need: Need) -> Candidates:
    found = Candidates(author_family=need.main.family)
    problems = {offer.ai.lane: offer.problem or _unfit(offer.ai, need) for offer in offers}
    ready = [offer for offer in offers if not problems[offer.ai.lane]]
    if pin := need.pins.get("lane"):
        lane = lane_of(pin.value)
        if problem := problems.get(lane, "not selected in `ais`"):
            raise AunxError(f"the lane {pin.value} is pinned by {_name(pin, 'lane')} and cannot serve: {problem}")
        order = [(offer, pin.source, f"pinned by {_name(pin, 'lane')}") for offer in ready if offer.ai.lane == lane]
    else:
        order = _ranked(ready, need)
    # A model belongs to one lane, so pinning it rules out the others too.
    pinned = [name for name in ("lane", "provider", "model") if name in need.pins]
    if pinned and not order:
        raise AunxError(f"{_name(need.pins[pinned[0]], pinned[0])} is set, but no selected lane can serve")
    for offer, source, why in order[:1] if pinned else order:
        settings, notes = _settings(offer, need)
        values = {name: setting.value for name, setting in settings.items()}
        ai = offer.ai
        found.picks.append(
            Pick(lane=ai.lane, family=_family(offer, need), local=ai.local, pinned=bool(pinned), **values)
        )
        if len(found.picks) == 1:
            sources = {name: settings[name].source if name in settings else "lane_default" for name in SETTINGS}
            found.sources = {"lane": source} | sources
            found.reasons = [f"lane {ai.lane}: {why}", *notes]
            found.readiness = offer.readiness
    picked = {pick.lane for pick in found.picks}
    passed_over = "another lane is pinned" if pinned else f"not known to have {ROLES[need.role].needs}"
    found.skipped = [Skip(lane, problem or passed_over) for lane, problem in problems.items() if lane not in picked]
    return found


def _unfit(ai: AI, need: Need) -> str:
    if (need.private or need.role == "private") and not ai.local:
        return "not local, and the work is private"
    return "cannot write files" if need.role == "build" and not ai.writes else ""


def _ranked(offers: list[Offer], need: Need) -> list[tuple[Offer, str, str]]:
    """Each lane with the source of its place and the reason for it."""
    rule, main = ROLES[need.role], need.main
    by_lane = {offer.ai.lane: offer for offer in offers}
    ais = by_preference(need.role, [offer.ai for offer in offers], main)
    places: dict[str, tuple[str, str]] = {}
    for source, lanes in need.first:
        for lane in map(lane_of, lanes):
            if lane in by_lane:
                places.setdefault(lane, (source, f"first available in {source}"))
    for ai in ais:
        if need.role == "review" or rule.qualifies(ai, main):
            places.setdefault(ai.lane, ("stack", "main agent" if ai.id == main.id else f"first choice for {need.role}"))
    if not places and rule.otherwise != "none":
        why = f"stands in, since no available lane is known to have {rule.needs}"
        places = {ai.lane: ("stack", why) for ai in sorted(ais, key=lambda ai: ai.id != main.id)}
    order = [(by_lane[lane], source, why) for lane, (source, why) in places.items()]
    if need.role in ("review", "verify") or need.unlike:
        order.sort(key=lambda entry: _kinship(entry[0], need))
    return order


def _kinship(offer: Offer, need: Need) -> tuple[int, bool]:
    """Other families, then unknown ones, then the same; among equals, the author's own lane last."""
    family, unlike = _family(offer, need), need.unlike or need.main.family
    rank = 0 if other_family(family, unlike) else 2 if family and unlike else 1
    return rank, offer.ai.id == need.main.id and (rank == 0 or need.role == "review")


def _family(offer: Offer, need: Need) -> str | None:
    model = offer.configured(need.role, "model")
    return offer.ai.family or family_of_model((need.pins.get("model") or model or Setting("", "")).value)


def _settings(offer: Offer, need: Need) -> tuple[dict[str, Setting], list[str]]:
    """Per field: flag, variable, personal file, project, then the route's own value; and none below the floor."""
    aliases = offer.ai.aliases
    defaults = {"model": aliases.get(need.tier), "effort": need.effort}
    ladders: dict[str, tuple[list[str | None], str | None]] = {
        "model": ([aliases.get(tier) for tier in TIERS], aliases.get(need.floor.tier)),
        "effort": (list(EFFORTS), need.floor.effort),
    }
    settings, notes = {}, []
    for name in SETTINGS:
        setting = need.pins.get(name) or offer.configured(need.role, name)
        if setting and name == "effort":
            setting = Setting(setting.value.strip().lower(), setting.source)
        if setting is None or (name, setting.value) == ("effort", "auto"):
            setting = Setting(defaults.get(name) or "", "route")
        if not setting.value:
            continue
        ladder, floor = ladders.get(name, ([], None))
        if floor and setting.value.strip().lower() in ladder[: ladder.index(floor)]:
            if setting.source == FLAG:
                raise AunxError(f"--{name} {setting.value} is below this work's floor, {floor}; drop the flag")
            notes.append(f"{name} {setting.value} ({setting.source}) is below the floor, so it is {floor}")
            setting = Setting(floor, "floor")
        settings[name] = setting
    return settings, notes


def _name(pin: Setting, field: str) -> str:
    return f"--{field}" if pin.source == FLAG else pin.source
