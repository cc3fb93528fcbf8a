"""A finished review, and what follows from it."""

from typing import Any

import msgspec

from aunx.digest import digest
from aunx.dispatch import Route
from aunx.outcome import Outcome
from aunx.review.finding import Finding, Judgement
from aunx.review.job import Unreviewed, Work
from aunx.review.prompts import Claim
from aunx.review.scan import Hit, Scan

CLEAN, BLOCKED, NOT_REVIEWED = 0, 1, 3
SCAN_FIRST = "the scan blocked the change first"
TOO_LARGE = "over 8 MiB, so not scanned either"
NO_LANE = "no lane is selected, so the scan alone decides"


class Review(msgspec.Struct, kw_only=True):
    route: Route
    scan: Scan = msgspec.field(default_factory=lambda: Scan([], []))
    work: Work
    required: bool  # a file that a selected lane missed is then exit 3
    holding: list[Finding] = []  # grave and unproven, on a high-stakes change whose tree has no record of them
    committing: bool = True  # the hook can still commit an open record; in a range, the review must hold the merge
    waived: list[str] = []

    @property
    def findings(self) -> list[Finding]:
        return self.work.findings

    @property
    def reviewed(self) -> list[str]:
        return self.work.reviewed

    @property
    def unreviewed(self) -> list[Unreviewed]:
        return self.work.unreviewed

    @property
    def missed(self) -> list[Unreviewed]:
        return [entry for entry in self.unreviewed if entry.missed]

    @property
    def blocking(self) -> list[Finding]:
        findings = [finding for finding in self.findings if finding.blocks] + ([] if self.committing else self.holding)
        return [
            finding for finding in [*map(_as_finding, self.scan.blocking), *findings] if finding.id not in self.waived
        ]

    @property
    def exit_code(self) -> int:
        if self.blocking:
            return BLOCKED
        return NOT_REVIEWED if self.required and self.missed else CLEAN

    def as_json(self) -> dict[str, Any]:
        work = self.work
        return {
            "route": self.route.as_json(),
            "findings": [finding.as_json() for finding in (*map(_as_finding, self.scan.blocking), *self.findings)],
            "reviewed": work.reviewed,
            "unreviewed": work.unreviewed,
            "calls": work.calls,
            "cached": work.cached,
            "dropped": work.dropped,
            "reviewers": work.reviewers,
            "self_check": work.self_check,
            "notes": work.notes,
        }

    def outcomes(self) -> list[Outcome]:
        """As the gate's items, for its report formats."""
        blocking = {finding.id for finding in self.blocking}
        outcomes = [
            Outcome(
                kind="scan" if finding.reviewer == "scan" else "finding",
                id=finding.id,
                verdict=finding.judgement.verdict,
                passed=finding.id not in blocking,
                state="waived" if finding.id in self.waived else finding.state,
                claim=finding.claim.title,
                evidence=_evidence(finding),
                file=finding.claim.file,
                line=finding.claim.line,
            )
            for finding in (*map(_as_finding, self.scan.blocking), *self.findings)
        ]
        outcomes += [
            Outcome(
                kind="policy",
                id=f"not-reviewed:{entry.file}",
                verdict="UNVERIFIED",
                passed=not self.required,
                state="not run",
                claim="A selected lane reviewed this file",
                evidence=entry.reason,
                file=entry.file,
            )
            for entry in self.missed
        ]
        coverage = f"{len(self.reviewed)} reviewed by a model, {len(self.unreviewed)} not"
        return [
            *outcomes,
            Outcome(kind="policy", id="files", verdict="PASS", passed=True, state="noted", evidence=coverage),
        ]


def hit_id(hit: Hit) -> str:
    return digest(hit.file, hit.line, hit.rule, hit.message)[:10]


def _as_finding(hit: Hit) -> Finding:
    """The rule is a hit's regression check."""
    return Finding(
        id=hit_id(hit),
        anchor="",
        claims=[Claim(file=hit.file, line=hit.line, severity="high", title=f"{hit.rule}: {hit.message}")],
        reviewer="scan",
        judgement=Judgement(verdict="CONFIRMED", test=f"scan:{hit.rule}"),
    )


def _evidence(finding: Finding) -> str:
    judgement = finding.judgement
    parts = (judgement.source, judgement.report) if finding.blocks else (judgement.reason,)
    return "\n".join(filter(None, (finding.claim.trigger, *parts))) or finding.claim.title
