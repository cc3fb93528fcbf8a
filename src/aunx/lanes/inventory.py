"""Four separate facts about each lane. None implies another: a key that is configured may have been revoked."""

from msgspec import Struct

from aunx.config.lanes import table_for
from aunx.errors import AunxError
from aunx.formats import at
from aunx.lanes import log
from aunx.lanes.contract import Lane
from aunx.lanes.output import parsed
from aunx.lanes.registry import lane_named, lane_names
from aunx.lanes.runner import is_setting
from aunx.pick import Pick
from aunx.process import side_by_side
from aunx.project import Project
from aunx.secrets import redact
from aunx.terminal import say
from aunx.text import one_line

_MOST_MODELS = 2000


class Facts(Struct, kw_only=True):
    """None is "cannot tell"."""

    lane: str
    family: str | None
    local: bool
    isolates: bool
    model: str | None  # the configured one
    installed: bool
    model_in_catalog: bool | None = None
    auth_configured: bool | None = None
    live_verified: bool = False
    live_verified_at: str | None = None
    models: list[str] | None = None
    problem: str | None = None


def inventory(project: Project, with_models: bool) -> list[Facts]:
    lanes = [lane for name in lane_names(project) if (lane := lane_named(project, name))]
    last_answers = _last_answers()
    found = side_by_side(lambda lane: _facts(project, lane, with_models), lanes, 8)
    for facts in found:
        if facts.installed and (when := last_answers.get((facts.lane, facts.model))):
            facts.live_verified, facts.live_verified_at = True, when
    return found


def _facts(project: Project, lane: Lane, with_models: bool) -> Facts:
    shared = table_for(lane.name, project.policy.lanes)
    provider, model = (getattr(lane.settings, name) or getattr(shared, name, None) for name in ("provider", "model"))
    facts = Facts(
        lane=lane.name,
        family=lane.family,
        local=lane.local,
        isolates=lane.isolates,
        model=model,
        installed=not lane.missing(),
    )
    if not facts.installed:
        return facts
    try:
        if not all(is_setting(value) for value in (provider, model) if value):
            raise AunxError("its configured provider or model is not a valid name")
        facts.auth_configured = lane.has_auth(Pick(lane=lane.name, provider=provider, model=model))
        listed = lane.models() if with_models or model else None
    except Exception as error:  # one plugin's fault must not hide the other lanes
        facts.problem = redact(str(error) if isinstance(error, AunxError) else f"{type(error).__name__}: {error}")
        return facts
    if listed is not None and model:
        wanted = f"{provider}/{model}" if provider and lane.takes_provider else model
        facts.model_in_catalog = any(
            wanted in (name, name.partition("/")[2], name.removesuffix(":latest")) for name in listed
        )
    if listed is not None and with_models:
        facts.models = [name for name in listed[:_MOST_MODELS] if is_setting(name) and redact(name) == name]
    return facts


def _last_answers() -> dict[tuple[str, str | None], str]:
    """When each lane last answered, with any model (None) and with each one, unless it was turned away since."""
    answers: dict[tuple[str, str | None], str] = {}
    for record in map(parsed, log.lines(log.CALLS)):
        lane, when, outcome = at(record, "lane", str) or "", at(record, "ts", str), at(record, "class", str)
        if outcome in ("ok", "verify") and when:  # verify commands run only after an accepted answer
            answers[lane, None] = answers[lane, at(record, "model_requested", str)] = when
        elif outcome == "auth":
            answers = {key: value for key, value in answers.items() if key[0] != lane}
    return answers


def show(found: list[Facts]) -> None:
    words = {True: "yes", False: "no", None: "unknown"}
    rows = [["lane", "installed", "model in catalog", "auth configured", "live-verified"]]
    for facts in found:
        catalog = f"{words[facts.model_in_catalog]} ({facts.model})" if facts.model else "no model set"
        live = f"yes ({facts.live_verified_at[:10]})" if facts.live_verified_at else "no"
        rest = [catalog, words[facts.auth_configured], live] if facts.installed else ["-"] * 3
        rows.append([one_line(cell) for cell in (facts.lane, words[facts.installed], *rest)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())
    for facts in found:
        if facts.problem:
            say(one_line(f"{facts.lane}: {facts.problem}"))
        if facts.models:
            say(one_line(f"{facts.lane} models: {', '.join(facts.models)}"))
    say(("faint", "No model was called. `aunx cli-run --doctor --run` verifies each lane with a one-word reply."))
