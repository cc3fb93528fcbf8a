"""`commit`: it is in the history."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Self

from aunx.claims.command import validate_text
from aunx.claims.probe import Found, Place, Probe, Text, met, not_met, unverifiable
from aunx.hookspecs import hookimpl


class CommitProbe(Probe, kw_only=True):
    kind: ClassVar[str] = "commit"

    commit: Text

    def __post_init__(self) -> None:
        validate_text("commit", self.commit)

    def expected(self) -> str:
        return f"{self.commit} is in the history"

    def run(self, place: Place) -> Found:
        return self._in_history(place, place.context.tip)

    @classmethod
    def run_before(cls, probes: Sequence[Self], place: Place, commit: str) -> list[Found]:
        return [probe._in_history(place, commit) for probe in probes]

    def _in_history(self, place: Place, tip: str | None) -> Found:
        if tip is None:
            return unverifiable("there is no git history here")
        repo = place.context.project.repo
        commit = repo.resolve(self.commit)
        if commit and repo.text("merge-base", commit, tip, ok=(0, 1)) == commit:
            return met(f"{commit[:12]} is in the history of {tip[:12]}")
        if repo.is_shallow:
            return unverifiable(f"{self.commit} is not in this shallow clone; fetch it with: git fetch --unshallow")
        if commit:
            return not_met(f"{commit[:12]} exists, but is not in the history of {tip[:12]}")
        return not_met(f"there is no commit {self.commit}")


@hookimpl
def aunx_register_probes(register: Callable[[type[Probe]], None]) -> None:
    register(CommitProbe)
