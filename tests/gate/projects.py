"""Small projects to gate."""

import json

from aunx.gate.run import run_gate
from aunx.project import Project
from aunx.proof import ledger

CHECKS, DONE = "ACCEPTANCE_CHECKS.json", "DONE.toml"


def checks(*, file=None, **entries):
    """A checks file. Each entry is a command, or all of a check's keys."""
    rows = [{"id": id, **(entry if isinstance(entry, dict) else {"command": entry})} for id, entry in entries.items()]
    return json.dumps({"version": 1, **(file or {}), "checks": rows}, indent=1)


def done(**entries):
    tables = ({"id": id, **keys} for id, keys in entries.items())
    return "".join("[[done]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items()) for keys in tables)


def gate(checkout, base=None, *waive, cwd="."):
    start = checkout.root / cwd
    return run_gate(Project.find(start), base=base, waive=waive, start=start)


def failed(decision):
    assert decision.passed == (not decision.failures)
    return {item.id: item.evidence for item in decision.failures}


def noted(decision):
    return {item.id: item.evidence for item in decision.items if item.state == "noted"}


FIXED = "def total(prices):\n    return sum(prices)\n"
BUGGY = FIXED.replace("sum(prices)", "sum(prices[1:])")
UNDO = """\
diff --git a/src/cart.py b/src/cart.py
--- a/src/cart.py
+++ b/src/cart.py
@@ -1,2 +1,2 @@
 def total(prices):
-    return sum(prices)
+    return sum(prices[1:])
"""
TEST_FILE = "tests/test_cart.py"
TEST = """\
from cart import total


def test_first_price_counts():
    assert total([1, 2]) == 3


def test_empty():
    assert total([]) == 0
"""


def record(id="f1", **fields):
    """A record's file, by default of the fixed bug in `cart.py`."""
    usual = {
        "title": "total skips the first price",
        "verdict": "CONFIRMED",
        "state": "fixed",
        "test": f"{TEST_FILE}::test_first_price_counts",
        "failure": "AssertionError at statement 1",
        "undo": UNDO,
    }
    return {f".aunx/findings/{id}.toml": ledger.dumps(ledger.Record(id=id, **usual | fields))}


def unproven(id="f2", **fields):
    return record(
        id, **{"verdict": "INCONCLUSIVE", "state": "open", "test": None, "failure": None, "undo": None} | fields
    )


def cart(checkout):
    """Commit a project with one fixed finding."""
    checkout.make_venv()
    return checkout.commit({"aunx.toml": "", "src/cart.py": FIXED, TEST_FILE: TEST, **record()})
