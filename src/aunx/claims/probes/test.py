"""`test`: that pytest id ran and passed."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Self

from aunx.claims.command import validate_text
from aunx.claims.probe import Found, Place, Probe, Text
from aunx.hookspecs import hookimpl


class PytestProbe(Probe, kw_only=True):
    kind: ClassVar[str] = "test"
    batched: ClassVar[bool] = True

    test: Text

    def __post_init__(self) -> None:
        validate_text("test", self.test)
        if self.test.startswith(("-", "/", "::")):
            raise ValueError("`test` is a pytest id such as tests/test_cli.py::test_help, relative to this file")

    def expected(self) -> str:
        return f"{self.test} runs and passes"

    @classmethod
    def run_all(cls, probes: Sequence[Self], place: Place) -> list[Found]:
        from aunx.claims.testrun import run_tests

        return run_tests([probe.test for probe in probes], place)

    @classmethod
    def run_before(cls, probes: Sequence[Self], place: Place, commit: str) -> list[Found]:
        from aunx.claims.testrun import run_tests

        return run_tests([probe.test for probe in probes], place, base=commit)


@hookimpl
def aunx_register_probes(register: Callable[[type[Probe]], None]) -> None:
    register(PytestProbe)
