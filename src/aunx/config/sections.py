"""The shape of the configuration. Routing's and the lanes' keys are declared beside this file."""

from typing import Annotated

from msgspec import Meta, Struct, field

from aunx.config.lanes import LanePin, LaneSettings
from aunx.config.routing import RoutingPolicy, RoutingPreferences

Seconds = Annotated[float, Meta(gt=0, le=86_400)]


class ReviewPolicy(Struct, forbid_unknown_fields=True, kw_only=True):
    tests: str | None = None  # the folder for regression tests
    rules: str | None = None  # the project's rules file, shown to reviewers
    timeout: Seconds = 600  # for the whole review
    hold_after: Seconds = 50  # how long a hook with no terminal waits
    jobs: Annotated[int, Meta(ge=1, le=64)] = 4


class Policy(RoutingPolicy, forbid_unknown_fields=True, kw_only=True):
    """`[tool.aunx]` in pyproject.toml, or the top level of aunx.toml."""

    main: str | None = None
    ais: list[str] = []
    private: list[str] = []
    plugins: list[str] = []
    python: str | None = None  # the interpreter that runs the project's tests
    test_timeout: Seconds = 120  # for one test in a proof
    lanes: dict[str, LanePin] = {}
    review: ReviewPolicy = field(default_factory=ReviewPolicy)


class Personal(RoutingPreferences, forbid_unknown_fields=True, kw_only=True):
    """`$AUNX_CONFIG`, else config.toml in the user's config folder."""

    main: str | None = None
    ais: list[str] | None = None
    private: list[str] = []  # adds to the project's
    plugins: list[str] = []
    python: str | None = None
    sandbox: bool = True
    lanes: dict[str, LaneSettings] = {}
