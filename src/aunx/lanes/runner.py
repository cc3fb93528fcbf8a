"""Makes one call to a lane. A lane's fault comes back as a Reply, never as an exception."""

import re
import time
from collections.abc import Callable

from msgspec.structs import replace

from aunx import secrets
from aunx.errors import AunxError
from aunx.lanes import log
from aunx.lanes.contract import Lane, Reply, Request, failure
from aunx.lanes.registry import lane_named
from aunx.pick import Pick
from aunx.project import Project
from aunx.text import clip, one_line

SETTING_RULE = "1 to 64 characters: a letter or digit, then those or ._:@/+-"
_DETAIL_LIMIT = 400


def call(project: Project, pick: Pick, request: Request, check: Callable[[Reply], Reply] | None = None) -> Reply:
    """Call and log. `check` may turn an accepted answer into a failure before it is logged."""
    reply = attempt(lane_named(project, pick.lane), pick, request, check)
    log.append(log.CALLS, log.call_record(pick, request, reply))
    return reply


def attempt(lane: Lane | None, pick: Pick, request: Request, check: Callable[[Reply], Reply] | None = None) -> Reply:
    started = time.monotonic()
    reply = _call(lane, pick, request) if lane else failure("unavailable", "unavailable", "no such lane")
    if reply.ok and not reply.text.strip():
        reply = replace(reply, outcome="empty", reason="empty_result", detail="the answer is blank")
    if reply.ok and check:
        reply = check(reply)
    model = reply.model if reply.model and is_setting(reply.model) else None
    return replace(
        reply,
        lane=pick.lane,
        text=reply.text.strip() if reply.ok else "",
        detail=_tidy(reply.detail),
        model=model,
        notes=tuple(map(_tidy, reply.notes or ())) + _switch(pick.model, model),
        seconds=time.monotonic() - started,
    )


def is_setting(value: str) -> bool:
    """Whether a model, effort or provider is safe as an argument. A project's file may be where it came from."""
    return re.fullmatch(r"[A-Za-z0-9][\w.:@/+-]{0,63}", value, re.ASCII) is not None


def _call(lane: Lane, pick: Pick, request: Request) -> Reply:
    if why := lane.missing():
        return failure("unavailable", "unavailable", why)
    if pick.local and not lane.local:
        return failure("rejected", "unsupported", "it is not a local lane")
    if why := lane.unsupported(pick, request):
        return failure("rejected", "unsupported", why)
    for value in (pick.provider, pick.model, pick.effort):
        if value is not None and not is_setting(value):
            return failure("rejected", "unsupported", f"{value!r} must be {SETTING_RULE}")
    if request.isolated:
        request = replace(request, prompt=secrets.mask(request.prompt), system=secrets.mask(request.system))
    try:
        return lane.call(pick, request)
    except AunxError as error:
        return failure("rejected", "unsupported", str(error))
    except Exception as error:  # a plugin's adapter, or a full disk
        return failure("cut_short", "judge_raised", f"{type(error).__name__}: {error}")


def _tidy(text: str) -> str:
    return text and one_line(clip(" ".join(secrets.redact(text).split()), _DETAIL_LIMIT))


def _switch(asked: str | None, answered: str | None) -> tuple[str, ...]:
    if not (asked and answered):
        return ()
    wanted, got = (name.lower().rpartition("/")[2] for name in (asked, answered))
    # An alias is one word of the id (`sonnet`); an id may come back with a date, a tag or a file's suffix.
    is_alias = wanted.isalpha() and (wanted in ("auto", "default", "best") or wanted in re.split("[^a-z]+", got))
    if is_alias or re.fullmatch(re.escape(wanted) + r"(?:[-@][\d-]{4,}|:latest|\.gguf)?", got):
        return ()
    return (f"asked for the model {asked}, but {answered} answered",)
