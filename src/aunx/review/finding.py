"""A claim pinned to a line of the tree, and the verdict that we give it."""

import re
from collections.abc import Iterable
from functools import cached_property

import msgspec

from aunx import secrets
from aunx.digest import digest
from aunx.project import Project
from aunx.proof.ids import file_of
from aunx.proof.ledger import Record, State, Verdict
from aunx.review.outline import Outline
from aunx.review.prompts import Claim, Edit, Severity
from aunx.text import clip

MAX_FINDINGS = 200  # that one run verifies: each costs a model call
CLAIMS_A_LINE = 3  # that are verified
_SEVERITIES = ("high", "medium", "low")


class Judgement(msgspec.Struct, kw_only=True):
    verdict: Verdict
    reason: str = ""
    test: str | None = None  # a pytest id
    source: str = ""  # of the test's file
    failure: str = ""  # the signature of the way it fails
    other_failures: dict[str, str] = {}  # by id, the signatures of the file's other tests that fail
    report: str = ""  # the failure as pytest shows it
    repair: list[Edit] = []
    diff: str = ""  # the repair, for people
    repaired: dict[str, tuple[str, str]] = {}  # by path, the blob that the repair edits and a digest of the result
    untried: bool = False  # no lane gave an answer, or no test could be run
    retry: bool = False  # the fault is in the lane's answer, so another may do better


class Finding(msgspec.Struct, kw_only=True):
    id: str
    anchor: str  # the id without the path, which outlasts a rename
    claims: list[Claim]  # what was said of this line, the one that counts first
    reviewer: str = ""
    family: str | None = None  # the reviewer's
    private: bool = False  # its words or its test may quote a private file
    verifier: str = ""
    judgement: Judgement = msgspec.field(default_factory=lambda: Judgement(verdict="INCONCLUSIVE"))
    state: State = "open"

    @property
    def claim(self) -> Claim:
        return self.claims[0]

    @property
    def severity(self) -> Severity:
        return min((claim.severity for claim in self.claims), key=_SEVERITIES.index)

    @property
    def blocks(self) -> bool:
        return self.state == "open" and self.judgement.verdict == "CONFIRMED"

    @property
    def is_grave(self) -> bool:
        """Too serious to let pass unproven. A finding about a brief has no line that a record could name."""
        is_unproven = self.state == "open" and self.judgement.verdict == "INCONCLUSIVE"
        return is_unproven and self.severity == "high" and bool(self.anchor)

    def test_file(self, project: Project) -> dict[str, bytes]:
        """The test, by its path from the repository's root."""
        return {project.prefix + file_of(self.judgement.test): self.judgement.source.encode()}

    def record(self) -> Record:
        claim, judgement = self.claim, self.judgement
        is_fixed = self.state == "fixed"
        return Record(
            id=self.id,
            title=claim.title,
            file=claim.file,
            line=claim.line,
            severity=self.severity,
            verdict=judgement.verdict,
            state=self.state,
            trigger=claim.trigger or None,
            anchor=self.anchor,
            reviewer=self.reviewer or None,
            verifier=self.verifier or None,
            private=(is_fixed and self.private) or None,
            test=judgement.test if is_fixed else None,
            failure=judgement.failure if is_fixed else None,
            why=None if is_fixed else judgement.reason,
        )

    def as_json(self) -> dict[str, object]:
        claim, judgement = self.claim, self.judgement
        return {
            "id": self.id,
            "file": claim.file,
            "line": claim.line,
            "title": claim.title,
            "verdict": judgement.verdict,
            "test": judgement.test,
            "state": self.state,
            "reason": judgement.reason,
            "severity": self.severity,
            "trigger": claim.trigger,
            "reviewer": self.reviewer,
            "verifier": self.verifier,
            "test_source": judgement.source,
            "failure": judgement.report,
            "repair": judgement.repair,
            "diff": judgement.diff,
        }


class Anchors:
    """Names each line of a file by its definition and its text, so that a name survives edits elsewhere.

    The title plays no part: a model words the same bug differently each time.
    """

    def __init__(self, lines: list[str]) -> None:
        self.outline = Outline(lines)
        seen: dict[tuple[str, str], int] = {}
        self._places: list[tuple[str, str, int]] = []
        for number, line in enumerate(lines, 1):
            definition = self.outline.around(number)
            place = (definition.qualified_name if definition else "", "".join(line.split()))
            seen[place] = seen.get(place, 0) + 1
            self._places.append((*place, seen[place]))

    def of(self, line: int) -> str:
        return digest(*self._places[line - 1])[:16]

    def line_of(self, anchor: str, hint: int) -> int | None:
        return hint if 1 <= hint <= len(self._places) and self.of(hint) == anchor else self._lines.get(anchor)

    @cached_property
    def _lines(self) -> dict[str, int]:
        return {self.of(line): line for line in range(1, len(self._places) + 1)}


def finding_id(path: str, anchor: str) -> str:
    return digest(path, anchor)[:10]


def tidy(claim: Claim) -> Claim:
    """A model's words, masked and bounded."""
    title, trigger = (secrets.mask(text.encode(errors="replace").decode()) for text in (claim.title, claim.trigger))
    return msgspec.structs.replace(claim, title=clip(" ".join(title.split()), 200), trigger=clip(trigger, 2000))


def merge(findings: Iterable[Finding]) -> list[Finding]:
    """One finding a line, the gravest first. Claims that differ are kept, so that a wrong one hides no right one."""
    merged: dict[str, Finding] = {}
    for finding in sorted(findings, key=lambda finding: _SEVERITIES.index(finding.severity)):
        first = merged.setdefault(finding.id, finding)
        first.private |= finding.private
        if len(first.claims) <= CLAIMS_A_LINE:  # one more than are verified shows that some were not
            distinct = [new for new in finding.claims if not any(_alike(new, old) for old in first.claims)]
            first.claims = first.claims + distinct
    return list(merged.values())


def _alike(one: Claim, other: Claim) -> bool:
    words, others = (set(re.findall(r"\w+", f"{claim.title} {claim.trigger}".lower())) for claim in (one, other))
    return len(words & others) >= 0.8 * len(words | others)
