"""`ask`: a lane says so, and each quote that it cites is really in the cited file."""

from collections.abc import Callable
from typing import ClassVar

from aunx.claims.command import validate_text
from aunx.claims.probe import Found, Place, Probe, Seconds, Text
from aunx.hookspecs import hookimpl


class AskProbe(Probe, kw_only=True):
    kind: ClassVar[str] = "ask"

    ask: bool
    claim: str
    file: Text | None = None
    timeout: Seconds = 300

    def __post_init__(self) -> None:
        if not self.ask:
            raise ValueError("`ask` can only be true; remove it")
        if not self.claim.strip():
            raise ValueError("`ask` needs a `claim` to ask about")
        validate_text("file", self.file or "")

    def expected(self) -> str:
        return f"a lane agrees, and quotes {self.file or 'the project'}"

    def run(self, place: Place) -> Found:
        from aunx.claims.consult import consult

        return consult(self.claim, self.file, place, self.timeout)


@hookimpl
def aunx_register_probes(register: Callable[[type[Probe]], None]) -> None:
    register(AskProbe)
