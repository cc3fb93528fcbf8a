"""What the gate is told about one item."""

from typing import Literal

import msgspec

Kind = Literal["check", "done", "finding", "scan", "policy"]


class Outcome(msgspec.Struct, kw_only=True):
    kind: Kind
    id: str
    verdict: str  # PASS, FAIL, UNVERIFIED; MET, NOT_MET, UNVERIFIABLE; CONFIRMED, NOT_REPRODUCED, INCONCLUSIVE
    passed: bool  # whether it lets the gate through
    state: str | None = None  # a finding's open, fixed or dismissed; or retired, waived, noted, not run
    evidence: str = ""  # what was found: redacted and bounded
    claim: str = ""
    expected: str = ""
    file: str | None = None  # from the repository's root
    line: int | None = None
    seconds: float = 0.0
