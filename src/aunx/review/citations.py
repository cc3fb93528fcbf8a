"""Pins claims to lines of the tree. One that cites nothing real is dropped."""

import msgspec

from aunx.review.finding import Anchors, Finding, finding_id, tidy
from aunx.review.prompts import Claim
from aunx.review.sources import Sources


class Citations:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._anchors: dict[str, Anchors] = {}

    def pin(self, claim: Claim, local: bool) -> Finding | None:
        """A lane that may not see a file cannot cite it either."""
        path = self._sources.path_meant(claim.file)
        if not 1 <= claim.line <= len(self._sources.lines(path, local) or ()):
            return None
        anchor = self.anchors(path).of(claim.line)
        claims = [tidy(msgspec.structs.replace(claim, file=path))]
        return Finding(id=finding_id(path, anchor), anchor=anchor, claims=claims)

    def follow(self, finding: Finding) -> Finding | None:
        """An earlier finding at the line where its code is now, unless that line is gone."""
        line = self.anchors(finding.claim.file).line_of(finding.anchor, finding.claim.line)
        if line is None:
            return None
        claims = [msgspec.structs.replace(claim, line=line) for claim in finding.claims]
        return msgspec.structs.replace(finding, claims=claims)

    def anchors(self, path: str) -> Anchors:
        if path not in self._anchors:
            self._anchors[path] = Anchors(self._sources.lines(path, local=True) or [])
        return self._anchors[path]
