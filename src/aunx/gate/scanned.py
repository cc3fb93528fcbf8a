"""The scan of a change, as gate items. Hooks can be skipped, so the gate repeats it."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from functools import cache

from aunx.change import Change, split_lines
from aunx.gate.decision import NOTED
from aunx.outcome import Outcome
from aunx.project import Project
from aunx.review.scan import scan


def scan_items(project: Project, change: Change) -> Iterator[Outcome]:
    found = scan(project, change)
    texts = {file.path: file.new_text for file in change.files}
    lines = cache(lambda path: split_lines(texts.get(path, "")))
    seen: Counter[str] = Counter()
    for hit in (*found.blocking, *found.allowed):
        # By the line's text: a waiver must survive edits above it, and must not cover what later takes its place.
        place = repr((hit.file, lines(hit.file)[hit.line - 1 : hit.line]))
        id = f"{hit.rule}-{hashlib.sha256(place.encode()).hexdigest()[:10]}"
        seen[id] += 1
        yield Outcome(
            kind="scan",
            id=id if seen[id] == 1 else f"{id}-{seen[id]}",
            verdict="FAIL" if hit.blocks else "PASS",
            passed=not hit.blocks,
            state=None if hit.blocks else NOTED,
            claim=f"No added line breaks the rule {hit.rule}",
            evidence=hit.message if hit.blocks else f"{hit.file}:{hit.line} has a new `aunx: allow`: {hit.message}",
            file=hit.file,
            line=hit.line,
        )
