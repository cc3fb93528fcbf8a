"""SARIF 2.1.0: one result for each item that failed or that a maintainer should see."""

import hashlib
import os
import re
from typing import Any
from urllib.parse import quote

from aunx import __version__
from aunx.gate.decision import WAIVED, Decision
from aunx.gate.reports.wording import explanation, is_aside, label
from aunx.outcome import Outcome
from aunx.terminal import to_json
from aunx.text import one_line

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_RULES = {
    "check": "An acceptance check must pass",
    "done": "An item of the definition of done must be met",
    "finding": "A finding must be fixed, with a test that shows it",
    "scan": "Added lines must pass the scan",
    "policy": "A change must not weaken its own gate",
}


def render(title: str, decision: Decision) -> str:
    rules = [{"id": kind, "shortDescription": {"text": text}} for kind, text in _RULES.items()]
    run = {
        "tool": {"driver": {"name": one_line(title), "version": __version__, "rules": rules}},
        "results": [_result(item) for item in decision.items if not item.passed or is_aside(item)],
        "properties": {"passed": decision.passed},
    }
    return to_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _result(item: Outcome) -> dict[str, Any]:
    # Code scanning refuses a result with no place, so one about the whole project gets its root.
    where: dict[str, Any] = {"artifactLocation": {"uri": quote(os.fsencode(item.file or "."))}}
    where["region"] = {"startLine": max(item.line or 1, 1)}
    message = f"{label(item)} {one_line(item.id)}\n{explanation(item)}".strip()
    result: dict[str, Any] = {
        "ruleId": item.kind,
        "ruleIndex": list(_RULES).index(item.kind),
        "level": "note" if item.passed else "error",
        # In a SARIF message, brackets make a link and braces a placeholder.
        "message": {"text": re.sub(r"[\[\]]", r"\\\g<0>", message).replace("{", "{{").replace("}", "}}")},
        "locations": [{"physicalLocation": where}],
        "partialFingerprints": {"item/v1": hashlib.sha256(one_line(f"{item.kind}:{item.id}").encode()).hexdigest()},
    }
    if item.state == WAIVED:
        result["suppressions"] = [{"kind": "external", "justification": "waived"}]
    return result
