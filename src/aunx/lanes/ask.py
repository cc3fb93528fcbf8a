"""Asks lanes in order until one gives a usable answer."""

import time
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from aunx.lanes.answer import AnswerReader, Nonsense, WrongForm
from aunx.lanes.contract import Reply, Request
from aunx.lanes.prompt import RETRY, data
from aunx.lanes.runner import call
from aunx.pick import Pick
from aunx.project import Project
from aunx.text import clip

T = TypeVar("T")


class Asked(Struct, Generic[T]):
    answer: T | None = None
    pick: Pick | None = None  # who answered
    replies: list[Reply] = []  # every attempt

    @property
    def problem(self) -> str:
        """Why there is no answer, in one line. Empty if there is one."""
        if self.pick:
            return ""
        return "; ".join(reply.problem for reply in self.replies) or "no lane is available"

    @property
    def notes(self) -> list[str]:
        """What the user should be told of an answer: the lanes that failed first, a switched model, a key in use."""
        if not self.pick:
            return []
        *failed, last = self.replies
        return [*(reply.problem for reply in failed), *(f"{last.lane}: {note}" for note in last.notes)]


def ask(
    project: Project, picks: Iterable[Pick], request: Request, kind: type[T], *, deadline: float | None = None
) -> Asked[T]:
    """The first answer that is JSON valid as `kind`. `deadline`, by `time.monotonic`, bounds all the tries."""
    reader = AnswerReader(kind)
    return _first(project, picks, replace(request, schema=request.schema or reader.schema), reader.read, deadline)


def ask_text(project: Project, picks: Iterable[Pick], request: Request, *, deadline: float | None = None) -> Asked[str]:
    return _first(project, picks, request, str.strip, deadline)


def _first(
    project: Project, picks: Iterable[Pick], request: Request, read: Callable[[str], T], deadline: float | None
) -> Asked[T]:
    asked: Asked[T] = Asked()
    slip = ""

    def check(reply: Reply) -> Reply:
        nonlocal slip
        try:
            asked.answer = read(reply.text)
        except Nonsense as nonsense:
            if isinstance(nonsense, WrongForm):  # with the answer, since a lane remembers nothing of it
                said, why = clip(reply.text, 12_000), clip(str(nonsense), 300)
                slip = f"{data('your last answer', said)}\n{data('what was wrong with it', why)}"
            outcome = "refused" if reply.refusals else nonsense.outcome
            return replace(reply, outcome=outcome, reason="contract_unmet", detail=str(nonsense))
        return reply

    def left() -> float:
        return request.timeout if deadline is None else min(request.timeout, deadline - time.monotonic())

    for pick in picks:
        if left() <= 0:
            asked.replies.append(Reply(pick.lane, "timeout", detail="no time was left to ask it", reason="timeout"))
            break
        slip = ""
        asked.replies.append(call(project, pick, replace(request, timeout=left()), check))
        if slip and left() > 0:
            prompt = f"{request.prompt}\n\n{slip}\n{RETRY}"
            asked.replies.append(call(project, pick, replace(request, prompt=prompt, timeout=left()), check))
        if asked.replies[-1].ok:
            asked.pick = pick
        if asked.pick or pick.pinned:
            break
    return asked
