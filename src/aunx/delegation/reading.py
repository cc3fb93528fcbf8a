"""Has a lane answer a question from many files, and checks each quote that it cites."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import asdict

from aunx import dispatch, secrets
from aunx.change import split_lines
from aunx.delegation import prompts
from aunx.delegation.assignment import no_lane
from aunx.delegation.citations import Citation, checked_all
from aunx.delegation.material import Page, Unread, gather
from aunx.errors import AunxError
from aunx.lanes.ask import Asked, ask
from aunx.lanes.contract import Request
from aunx.lanes.prompt import data
from aunx.lanes.registry import prompt_limit
from aunx.pick import Flags, Pick
from aunx.process import side_by_side
from aunx.project import Project
from aunx.review import excerpt

MAX_PARTS = 64
_PART_BYTES = 200_000
_JOBS = 8


class Reading(Struct, kw_only=True):
    answer: str | None = None
    citations: list[Citation] = []
    read: list[str] = []
    unread: list[Unread] = []
    lanes: list[str] = []  # those that answered
    calls: int = 0
    notes: list[str] = []

    @property
    def verified(self) -> bool:
        return bool(self.citations) and all(citation.verified for citation in self.citations)

    @property
    def exit_code(self) -> int:
        if self.answer is not None and not self.verified:
            return 1
        return 3 if self.answer is None or any(file.missed for file in self.unread) else 0

    def as_json(self) -> dict[str, object]:
        return {"verified": self.verified, **asdict(self)}


def read(
    project: Project, question: str, paths: Sequence[str], *, private: bool, flags: Flags, timeout: float
) -> Reading:
    if not question.strip():
        raise AunxError("the question is empty")
    pages, unread = gather(paths)
    route = dispatch.route_task(project, question, role="read", private=private)
    secret = [page for page in pages if page.private]
    local_only = route.private or len(secret) == len(pages) > 0
    if secret and not local_only:
        local_only = bool(dispatch.candidates(project, "read", private=True, isolated=True).picks)
    if not local_only:
        unread += [Unread(page.name, "private, and no local lane can serve", page.named) for page in secret]
        pages = [page for page in pages if not page.private]
    if not pages:
        raise AunxError("there is no text to read" + "".join(f"; {file.file}: {file.reason}" for file in unread[:3]))
    found = dispatch.candidates(
        project,
        "read",
        route=route,
        private=local_only,
        isolated=True,
        flags=flags,
    )
    if not found.picks:
        raise no_lane("read", found.skipped, local_only)
    return _Reader(project, found.picks, question, timeout, Reading(unread=unread)).digest(pages)


class _Reader:
    def __init__(self, project: Project, picks: list[Pick], question: str, timeout: float, reading: Reading) -> None:
        self._project, self._picks, self._timeout, self._reading = project, picks, timeout, reading
        self._question = f"Question: {question}"
        limit = prompt_limit(project, picks, _PART_BYTES)
        self._room = limit - len(prompts.COMBINER) - len(self._question.encode(errors="replace"))
        if self._room < 1000:
            raise AunxError(f"the question leaves no room for files in a prompt of {limit} bytes; shorten it")

    def digest(self, pages: list[Page]) -> Reading:
        reading = self._reading
        parts = self._packed([block for page in pages for block in self._blocks(page)])
        if len(parts) > MAX_PARTS:
            raise AunxError(f"these files need {len(parts)} calls, and the limit is {MAX_PARTS}; name fewer")
        answers = self._ask_each(prompts.READER, parts)
        lost = {name: asked for part, asked in zip(parts, answers, strict=True) if not asked.pick for name, _ in part}
        reading.unread += [Unread(name, asked.problem, missed=True) for name, asked in lost.items()]
        reading.read = [page.name for page in pages if page.name not in lost]
        shown = {name for part, asked in zip(parts, answers, strict=True) if asked.pick for name, _ in part}
        texts = {page.name: page.text for page in pages if page.name in shown}
        if final := self._combined([asked.answer for asked in answers if asked.answer], texts):
            reading.answer = secrets.mask(final.answer)
            reading.citations = checked_all(final, texts)
        return reading

    def _blocks(self, page: Page) -> Iterator[tuple[str, str]]:
        rows = [f"{number}  {line}" for number, line in enumerate(split_lines(page.text), 1)]
        whole, room = "\n".join(rows), max(self._room - 100 - 4 * len(page.name), 100)
        for piece in [whole] if len(whole.encode()) <= room else excerpt.split(rows, room):
            yield page.name, data("file", piece, path=page.name)

    def _packed(self, blocks: list[tuple[str, str]], at_least: int = 1) -> list[list[tuple[str, str]]]:
        parts: list[list[tuple[str, str]]] = [[]]
        used = 0
        for block in blocks:
            size = len(block[1].encode(errors="replace")) + 2
            if used + size > self._room and len(parts[-1]) >= at_least:
                parts.append([])
                used = 0
            parts[-1].append(block)
            used += size
        return parts

    def _combined(self, answers: list[prompts.Digest], texts: Mapping[str, str]) -> prompts.Digest | None:
        """One answer from those about each part. An answer with a false quote is not passed on as fact."""
        while len(answers) > 1:
            blocks = [("", data("partial answer", _summary(answer, texts))) for answer in answers]
            asked = self._ask_each(prompts.COMBINER, self._packed(blocks, at_least=2))
            answers = [one.answer for one in asked if one.answer]
            if len(answers) < len(asked):
                self._reading.notes += [f"the parts were not combined: {one.problem}" for one in asked if not one.pick]
                return None
        return answers[0] if answers else None

    def _ask_each(self, system: str, parts: list[list[tuple[str, str]]]) -> list[Asked[prompts.Digest]]:
        def ask_one(part: list[tuple[str, str]]) -> Asked[prompts.Digest]:
            prompt = "\n\n".join([*(block for _, block in part), self._question])
            return ask(
                self._project, self._picks, Request("read", prompt, system, timeout=self._timeout), prompts.Digest
            )

        reading, answers = self._reading, side_by_side(ask_one, parts, _JOBS)
        reading.calls += sum(len(asked.replies) for asked in answers)
        reading.lanes = list(dict.fromkeys([*reading.lanes, *(asked.pick.lane for asked in answers if asked.pick)]))
        reading.notes = list(dict.fromkeys([*reading.notes, *(note for asked in answers for note in asked.notes)]))
        return answers


def _summary(answer: prompts.Digest, texts: Mapping[str, str]) -> str:
    citations = checked_all(answer, texts)
    rows = (
        f"[{number}] {cited.file}:{cited.line}: {cited.quote}" if cited.verified else f"[{number}] FALSE CITATION"
        for number, cited in enumerate(citations, 1)
    )
    return "\n".join([answer.answer, *rows])
