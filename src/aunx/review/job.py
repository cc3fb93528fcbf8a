"""What the stages of one review share, and what they leave behind."""

import threading
import time
from pathlib import Path
from typing import TypeVar

import msgspec

from aunx import dispatch, files
from aunx.change import Change
from aunx.digest import digest
from aunx.errors import AunxError
from aunx.lanes.ask import Asked, ask
from aunx.lanes.contract import Request
from aunx.lanes.registry import prompt_limit
from aunx.pick import Pick
from aunx.progress import Progress
from aunx.project import Project
from aunx.review.cache import Cache
from aunx.review.finding import Finding
from aunx.review.sources import Sources

T = TypeVar("T")
_MAX_PROMPT_BYTES = 96_000  # reviews get worse as prompts get longer, whatever a lane could take


class Brief(msgspec.Struct):
    path: str
    text: str

    @classmethod
    def read(cls, project: Project, file: Path) -> "Brief":
        if not (text := files.read_text(file, files.MIB // 16)).strip():
            raise AunxError(f"{file}: is empty, so there is nothing to hold the change against")
        return cls(project.name_of(file), text)


class Unreviewed(msgspec.Struct):
    file: str
    reason: str
    missed: bool = False  # it should have been reviewed, as opposed to left out by policy


class Work(msgspec.Struct, kw_only=True):
    """All that the slow part of a review found out."""

    findings: list[Finding] = []
    reviewed: list[str] = []
    reviewers: list[str] = []
    unreviewed: list[Unreviewed] = []
    self_check: bool = False
    calls: int = 0
    cached: int = 0  # files whose review came from the cache
    dropped: int = 0  # citations that are not in the tree
    notes: list[str] = []
    undo: dict[str, str] = {}  # by id, the patch of each finding that the change fixes
    refreshed: dict[str, str] = {}  # by id, the new text of each record whose patch the change broke


class Job:
    def __init__(self, project: Project, change: Change, *, private: bool = False) -> None:
        self.project, self.change = project, change
        self.sources = Sources(project, change, all_private=private)
        self.route = dispatch.route_change(project, change, privacy=self.sources.privacy)
        self.cache = Cache(project.state_folder / "cache")
        self.deadline = time.monotonic() + project.policy.review.timeout
        self.progress = Progress()
        self.work = Work()
        self._lock = threading.Lock()

    def candidates(self, role: str, private: bool, unlike: str | None = None) -> dispatch.Candidates:
        return dispatch.candidates(self.project, role, route=self.route, private=private, unlike=unlike)

    def identity(self, pick: Pick) -> str:
        """Who answers, for a cache key: a lane's name may since have been given to another program."""
        return digest(pick, self.project.personal.lanes.get(pick.lane))

    def prompt_budget(self, picks: list[Pick]) -> int:
        return prompt_limit(self.project, picks, _MAX_PROMPT_BYTES)

    def ask(self, picks: list[Pick], role: str, system: str, prompt: str, kind: type[T]) -> Asked[T]:
        request = Request(role=role, prompt=prompt, system=system, timeout=self.project.policy.review.timeout)
        with self.progress.step(f"{picks[0].lane} {role}ing"):
            asked = ask(self.project, picks, request, kind, deadline=self.deadline)
        with self._lock:
            self.work.calls += len(asked.replies)
        for text in asked.notes:
            self.note(text)
        return asked

    def miss(self, path: str, reason: str) -> None:
        """List a file as NOT REVIEWED, whatever was said of it so far."""
        self.work.reviewed = [other for other in self.work.reviewed if other != path]
        self.work.unreviewed = [entry for entry in self.work.unreviewed if entry.file != path]
        self.work.unreviewed.append(Unreviewed(path, reason, missed=True))

    def note(self, text: str) -> None:
        with self._lock:
            if text not in self.work.notes:
                self.work.notes.append(text)
