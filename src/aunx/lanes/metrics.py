"""Summarises the two logs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import TypeVar

import msgspec
from msgspec import Struct, field

from aunx.errors import AunxError
from aunx.lanes import log
from aunx.text import counted


class Event(Struct, gc=False):
    event: str
    ts: str = ""
    session_id: str = "unknown"
    lane: list[str] | str | None = None
    subagent_type: str = "general-purpose"
    agent_type: str | None = None
    duration_s: float | None = None
    tokens: float | None = field(default=None, name="totalTokens")
    verdict: str | None = None


class Call(Struct, gc=False):
    lane: str
    ts: str = ""
    rc: int | None = None
    seconds: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None


R = TypeVar("R", Event, Call)


def summary(since: str | None, inline: Iterable[str]) -> list[str]:
    if not any(log.path_of(name + end).exists() for name in (log.EVENTS, log.CALLS) for end in ("", ".1")):
        return [f"route-metrics: no data yet in {log.path_of(log.EVENTS).parent}"]
    start = _moment(since) if since else None
    if since and not start:
        raise AunxError(f"--since {since}: not an ISO date or time, such as 2027-01-31")
    events: dict[str, list[Event]] = defaultdict(list)
    for event in _records(log.EVENTS, Event, start):
        events[event.event].append(event)
    return [
        "route-metrics summary" + (f" since {since}" if since else ""),
        *_routing(events, {name.strip().lower() for name in inline}),
        *_lanes(_records(log.CALLS, Call, start), events),
    ]


def _records(name: str, kind: type[R], start: datetime | None) -> Iterator[R]:
    decode = msgspec.json.Decoder(kind).decode
    for line in log.lines(name):
        try:
            record = decode(line)
        except (ValueError, RecursionError):
            continue
        if not start or ((when := _moment(record.ts)) and when >= start):
            yield record


def _moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _routing(events: dict[str, list[Event]], inline: set[str]) -> Iterator[str]:
    routes = [(event.session_id, event.lane) for event in events["route"] if isinstance(event.lane, list)]
    named = [(session, set(lanes) - {"missing", "invalid"}) for session, lanes in routes]
    covered = [(session, any(lane.lower() not in inline for lane in lanes)) for session, lanes in named if lanes]
    turns, sent = len(events["turn"]), sum(is_sent for _, is_sent in covered)
    yield f"turns: {turns}"
    yield f"route-marker coverage: {_share(len(covered), turns, 'no turns yet')} ({len(covered)}/{turns})"
    yield f"invalid route markers: {sum('invalid' in lanes for _, lanes in routes)}"
    if tokens := [event.tokens for event in events["end"] if event.tokens is not None]:
        yield f"subagent token total: {sum(tokens):.0f}"
    share = _share(sent, len(covered), "no covered turns yet")
    yield f"work sent off the main session: {share} ({sent}/{len(covered)} covered turns)"
    yield from _listed("lanes by count", _tally(lane for _, lanes in routes for lane in lanes))
    yield from _listed("dispatches by subagent_type", _tally(event.subagent_type for event in events["dispatch"]))
    yield f"dispatches with no matching start: {max(0, len(events['dispatch']) - len(events['start']))}"
    sessions = {session for session, _ in covered}
    claimed = {session for session, is_sent in covered if is_sent}
    observed = {event.session_id for event in events["dispatch"]} & sessions
    agreeing = _share(len(sessions - (claimed ^ observed)), len(sessions), "")
    yield f"delegation claimed vs observed: {f'{agreeing} of sessions match' if sessions else 'no sessions yet'}"
    durations = defaultdict(list)
    for event in events["end"]:
        if event.agent_type and event.duration_s is not None:
            durations[event.agent_type].append(event.duration_s)
    spans = {agent: f"{_number(sum(times) / len(times))} / {_number(max(times))}" for agent, times in durations.items()}
    yield from _listed("duration by agent_type (mean / max, seconds)", spans)


def _lanes(calls: Iterable[Call], events: dict[str, list[Event]]) -> Iterator[str]:
    by_lane = defaultdict(list)
    for call in calls:
        by_lane[call.lane].append(call)
    yield f"lane calls: {sum(map(len, by_lane.values()))}"
    yield from _listed("calls by lane", {lane: _spent(made) for lane, made in sorted(by_lane.items())})
    yield f"cache hits: {len(events['cache_hit'])}"
    yield from _listed("cache hits by lane", _tally(str(event.lane) for event in events["cache_hit"]))
    found = Counter(str(event.lane) for event in events["finding"])
    confirmed = Counter(str(event.lane) for event in events["finding"] if event.verdict == "CONFIRMED")
    rates = {
        lane: f"{confirmed[lane]} of {count} ({_share(confirmed[lane], count, '')})" for lane, count in found.items()
    }
    yield from _listed("findings CONFIRMED by lane", rates)


def _spent(calls: list[Call]) -> str:
    parts = [counted(len(calls), "call"), f"{sum(call.rc == 0 for call in calls)} ok"]
    parts.append(f"{_number(sum(call.seconds or 0 for call in calls))} s")
    if metered := [call for call in calls if call.input_tokens is not None]:
        sent, received = sum(c.input_tokens or 0 for c in metered), sum(c.output_tokens or 0 for c in metered)
        parts.append(f"{sent} tokens in, {received} out")
    costs = [call.cost_usd for call in calls if call.cost_usd is not None]
    parts.append(f"${sum(costs):.4f} over {counted(len(costs), 'priced call')}" if costs else "cost unknown")
    return ", ".join(parts)


def _tally(names: Iterable[str]) -> dict[str, str]:
    return {name: str(count) for name, count in Counter(names).most_common()}


def _listed(title: str, rows: dict[str, str]) -> list[str]:
    return [f"{title}:", *([f"  {name}: {value}" for name, value in rows.items()] or ["  (none)"])]


def _share(part: int, whole: int, otherwise: str) -> str:
    return f"{_number(100 * part / whole)}%" if whole else otherwise


def _number(value: float) -> str:
    return f"{value:.2f}".removesuffix(".00")
