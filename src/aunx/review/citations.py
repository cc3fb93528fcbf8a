"""Pins claims to lines of the tree. One that cites nothing real is dropped."""

from difflib import SequenceMatcher

import msgspec

from aunx.change import as_text
from aunx.digest import digest
from aunx.review.finding import Anchors, Finding, finding_id, tidy
from aunx.review.prompts import Claim
from aunx.review.sources import Sources, masked_lines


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

    def successor(self, finding: Finding, tree: str) -> Finding | None:
        """All claims but the first of a finding made in `tree`, at the line that has taken its line's place."""
        sources, (first, *rest) = self._sources, finding.claims
        then = masked_lines(as_text(sources.project.repo.read(tree, first.file) or b""))
        now = sources.lines(first.file, local=True) or []
        blocks = SequenceMatcher(None, then, now).get_opcodes()
        places = (min(new + first.line - old, max(end, 1)) for _, old, stop, new, end in blocks if first.line <= stop)
        line = next(places, first.line)
        if not (pinned := self.pin(msgspec.structs.replace(first, line=line), local=True)):
            return None
        return Finding(
            id=digest(finding.id)[:10] if pinned.id == finding.id else pinned.id,
            anchor=pinned.anchor,
            claims=[msgspec.structs.replace(claim, line=line) for claim in rest],
            reviewer=finding.reviewer,
            family=finding.family,
            private=finding.private,
        )

    def anchors(self, path: str) -> Anchors:
        if path not in self._anchors:
            self._anchors[path] = Anchors(self._sources.lines(path, local=True) or [])
        return self._anchors[path]
