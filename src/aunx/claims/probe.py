"""What a kind of done probe is. A plugin subclasses `Probe` and registers it in `aunx_register_probes`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from msgspec import Meta, Struct

from aunx.claims.context import Context
from aunx.claims.item import ClaimsFile

Verdict = Literal["MET", "NOT_MET", "UNVERIFIABLE"]
Text = Annotated[str, Meta(min_length=1)]  # an empty string is in every text, so it could never fail
Seconds = Annotated[float, Meta(gt=0, le=3600)]


class Found(NamedTuple):
    verdict: Verdict
    evidence: str  # redacted and bounded for you


def met(evidence: str) -> Found:
    return Found("MET", evidence)


def not_met(evidence: str) -> Found:
    """The artifact is absent, or disagrees."""
    return Found("NOT_MET", evidence)


def unverifiable(evidence: str) -> Found:
    """The artifact could not be probed."""
    return Found("UNVERIFIABLE", evidence)


class Place(NamedTuple):
    """Where a probe looks: the work tree, or an export of a commit."""

    file: ClaimsFile[Any]
    context: Context

    @property
    def folder(self) -> Path:
        """What the probe's paths are relative to."""
        return self.context.folder(self.file)

    @property
    def env(self) -> dict[str, str]:
        """The environment for any process that the probe starts."""
        return self.context.environment(self.file)


class Probe(Struct, forbid_unknown_fields=True, kw_only=True):
    """The fields are the item's keys in DONE.toml. To refuse a value, raise ValueError in `__post_init__`."""

    kind: ClassVar[str]  # the field whose presence selects this probe
    batched: ClassVar[bool] = False  # whether `run_all` gets all of a file's probes at once, on one thread
    once: ClassVar[bool] = False  # whether its items belong to one change
    has_past: ClassVar[bool] = True  # whether it can be tried at the base, for `fails_before`

    def expected(self) -> str:
        """What must hold, in a few words."""
        raise NotImplementedError

    def run(self, place: Place) -> Found:
        """Look. Any exception makes the item UNVERIFIABLE."""
        raise NotImplementedError

    @classmethod
    def run_all(cls, probes: Sequence[Self], place: Place) -> list[Found]:
        return [probe.run(place) for probe in probes]

    @classmethod
    def run_before(cls, probes: Sequence[Self], place: Place, commit: str) -> list[Found]:
        """Look at the base, for probes that are MET today."""
        from aunx.claims.before import exported

        with exported(place.context.project, commit) as there:
            there.private_in += place.context.private_in
            there.local_only = place.context.local_only
            return cls.run_all(probes, Place(place.file, there))
