"""`command`: it ends as stated."""

from collections.abc import Callable, Sequence
from typing import Annotated, ClassVar, Self

from msgspec import Meta

from aunx import files, process
from aunx.claims.command import Command, shown, validate, validate_text
from aunx.claims.probe import Found, Place, Probe, Seconds, Text, met, not_met, unverifiable
from aunx.hookspecs import hookimpl

_CAPTURED_BYTES = 4 * files.MIB


class CommandProbe(Probe, kw_only=True):
    kind: ClassVar[str] = "command"

    command: Command
    exit: Annotated[int, Meta(ge=0, le=255)] = 0
    contains: Text | None = None
    cwd: Text = "."
    timeout: Seconds = 120

    def __post_init__(self) -> None:
        validate(self.command)
        validate_text("cwd", self.cwd)

    def expected(self) -> str:
        printing = f" and prints {self.contains!r}" if self.contains else ""
        return f"`{shown(self.command)}` exits {self.exit}{printing}"

    def run(self, place: Place) -> Found:
        return self._run(place, if_missing=unverifiable)

    def _run(self, place: Place, if_missing: Callable[[str], Found]) -> Found:
        if not (folder := place.folder / self.cwd).is_dir():
            return not_met(f"no folder {self.cwd}")
        finished = process.run(
            self.command, timeout=self.timeout, cwd=folder, env=place.env, limit=_CAPTURED_BYTES, merge=True
        )
        output = finished.text.replace("\r\n", "\n")
        if finished.timed_out:
            return unverifiable(f"timed out after {self.timeout:g} s\n{output}")
        if finished.code != self.exit:
            if finished.error or finished.code in (126, 127):  # the codes are how a shell says it
                return if_missing(f"a program could not be started ({finished.ending})\n{output}")
            return not_met(f"{finished.ending}\n{output}")
        if self.contains is None or self.contains in output:
            return met(finished.ending + (f", and printed {self.contains!r}" if self.contains else ""))
        if finished.overflowed:
            return unverifiable(f"it printed more than {_CAPTURED_BYTES // files.MIB} MiB; filter its output")
        return not_met(f"{finished.ending}, but did not print {self.contains!r}\n{output}")

    @classmethod
    def run_before(cls, probes: Sequence[Self], place: Place, commit: str) -> list[Found]:
        from aunx.claims.before import in_exports

        def at_base(probe: Self) -> Found:
            # A program that today's tree has and the base lacks is an absent artifact.
            return in_exports(lambda there: probe._run(Place(place.file, there), not_met), place.context, commit)

        return [at_base(probe) for probe in probes]


@hookimpl
def aunx_register_probes(register: Callable[[type[Probe]], None]) -> None:
    register(CommandProbe)
