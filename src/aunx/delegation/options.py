"""What the user says of a delegation or a wave, beside the work itself."""

from collections.abc import Mapping, Sequence

from msgspec import Struct


class Options(Struct, kw_only=True):
    yes: bool = False
    private: bool = False
    flags: Mapping[str, str | None] = {}  # the builder's lane, provider, model and effort
    verify: Sequence[str] = ()
    waive: Sequence[str] = ()
    branch: str | None = None
    timeout: float = 1800  # for each call
