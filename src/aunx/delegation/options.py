"""What the user says of a delegation or a wave, beside the work itself."""

from collections.abc import Sequence

from msgspec import Struct

from aunx.pick import Flags


class Options(Struct, kw_only=True):
    yes: bool = False
    private: bool = False
    flags: Flags = {}  # the builder's lane, provider, model and effort
    verify: Sequence[str] = ()
    waive: Sequence[str] = ()
    branch: str | None = None
    timeout: float = 1800  # for each call
