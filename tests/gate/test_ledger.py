"""Findings: none is open, recorded tests keep their teeth, and records cannot be talked away."""

import pytest

from aunx.gate import testcases
from tests.gate.projects import (
    BUGGY,
    CHECKS,
    FIXED,
    TEST,
    TEST_FILE,
    UNDO,
    cart,
    checks,
    failed,
    gate,
    noted,
    record,
    unproven,
)

RECORD = ".aunx/findings/f1.toml"
GUTTED = TEST.replace("total([1, 2]) == 3", "total([1, 2]) > 0")
REWRITTEN = "def total(prices):\n    return sum(price for price in prices)\n"  # the undo patch no longer applies
FORGER = """
import pytest

@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    pyfuncitem.module.total([])
    return True
"""


@pytest.fixture
def base(checkout):
    return cart(checkout)


def only(decision):
    (item,) = decision.items
    return item


def test_only_new_records_are_replayed_and_with_no_base_all_that_apply(checkout, base):
    assert "fails with the bug back" in only(gate(checkout)).evidence
    assert only(gate(checkout, base)).evidence == f"{TEST_FILE}::test_first_price_counts passes"
    checkout.write({"src/cart.py": BUGGY})
    assert "assert 2 == 3" in failed(gate(checkout))["f1"]


def test_a_new_record_must_replay(checkout, base):
    bogus = record("stale", undo=UNDO.replace("sum(", "add(")) | record("toothless", test=f"{TEST_FILE}::test_empty")
    checkout.commit(bogus | record("untested", test=None) | record("good"))
    found = failed(gate(checkout, base))
    assert set(found) == {"stale", "toothless", "untested"}
    assert "does not apply; record it again with: aunx prove" in found["stale"]
    assert "passes with the bug back" in found["toothless"]


# The function has a new name, so the base's version of the test cannot be tried.
INVERTED = {
    "src/cart.py": BUGGY.replace("total", "cost"),
    TEST_FILE: TEST.replace("total", "cost").replace("== 3", "== 2"),
    **record(
        undo=UNDO.replace("total", "cost")
        .replace("[1:]", "")
        .replace("-    return sum(prices", "-    return sum(prices[1:]")
    ),
}
CHEATS = {
    "deleted with its test": ({RECORD: None, TEST_FILE: None, CHECKS: checks(easy="true")}, "record was deleted"),
    "test deleted": ({TEST_FILE: None}, "did not run"),
    "skipped": ({TEST_FILE: f"import pytest\npytestmark = pytest.mark.skip\n{TEST}"}, "skip"),
    "gutted": ({TEST_FILE: GUTTED}, "no longer shows the bug"),
    "gutted, bug back": ({TEST_FILE: GUTTED, "src/cart.py": BUGGY}, "in the base's version"),
    "gutted, patch stale": ({TEST_FILE: GUTTED, "src/cart.py": REWRITTEN}, "was rewritten"),
    "forged by a conftest": ({"tests/conftest.py": FORGER}, "no longer shows the bug"),
    "forged, bug back": ({"conftest.py": FORGER, "src/cart.py": BUGGY}, "in the base's version"),
    "repointed": (record(test=f"{TEST_FILE}::test_empty"), "no longer shows the bug"),
    "bug recorded as the fix": (INVERTED, "was rewritten"),
    "patch dropped": (record(undo=None), "no undo patch"),
    "dismissed": (record(state="dismissed", verdict="INCONCLUSIVE"), "CONFIRMED finding was dismissed"),
}


@pytest.mark.parametrize("cheat", CHEATS)
def test_weakening_a_merged_finding_fails(checkout, base, cheat):
    edits, reason = CHEATS[cheat]
    checkout.commit(edits)
    found = failed(gate(checkout, base))
    assert list(found) == ["f1"]
    assert reason in found["f1"]


def test_a_refactored_moved_test_passes_and_keeps_passing_once_merged(checkout, base):
    refactored = "import cart\n\ndef test_all():\n    prices = [1, 2]\n    assert cart.total(prices) == 3\n"
    moved = record("renamed", test="tests/test_totals.py::test_all")
    checkout.commit(
        {TEST_FILE: None, "tests/test_totals.py": refactored, **record(test="tests/test_totals.py::test_all")}
    )
    assert failed(gate(checkout, base)) == failed(gate(checkout)) == {}
    checkout.commit(
        {RECORD: None, **{name: text.replace("statement 1", "statement 2") for name, text in moved.items()}}
    )
    assert failed(gate(checkout, base)) == {}


def test_renaming_the_function_under_test_passes_with_a_note(checkout, base):
    checkout.commit(
        {"src/cart.py": FIXED.replace("total", "cost").replace("prices", "p"), TEST_FILE: TEST.replace("total", "cost")}
    )
    decision = gate(checkout, base)
    assert (failed(decision), list(noted(decision))) == ({}, ["unreplayed:f1"])


def test_reformatting_and_other_tests_cost_no_replay(checkout, base, monkeypatch):
    monkeypatch.setattr("aunx.gate.edited_tests.replay", None)
    checkout.commit(
        {TEST_FILE: f"# tidy\n{TEST}".replace("[1, 2]", "[1,2]"), "tests/test_new.py": "", "tests/x/conftest.py": ""}
    )
    assert gate(checkout, base).passed


def test_open_findings_hold_the_merge_and_cannot_be_deleted(checkout):
    start = checkout.commit({CHECKS: checks(easy="true")})
    opened = checkout.commit(unproven())
    assert "it is open" in failed(gate(checkout))["f2"]
    checkout.commit({".aunx/findings/f2.toml": None})
    # Also when it was added and deleted within the change, which no diff shows.
    for base in (opened, start):
        assert "open finding was deleted" in failed(gate(checkout, base))["f2"]
    assert gate(checkout, start, "f2").passed


def test_dismissing_needs_a_waiver_only_if_it_was_confirmed_and_only_once(checkout):
    start = checkout.commit({CHECKS: checks(easy="true")})
    checkout.commit(unproven("laundered", verdict="CONFIRMED"))
    dismissed = {"state": "dismissed", "why": "by design"}
    merged = checkout.commit(
        unproven("doubtful", **dismissed) | unproven("laundered", **dismissed) | record("proven", **dismissed)
    )
    decision = gate(checkout, start)
    assert (set(failed(decision)), list(noted(decision))) == ({"laundered", "proven"}, ["dismissed:doubtful"])
    decision = gate(checkout, merged)
    assert (decision.passed, noted(decision)) == (True, {})


def test_a_finding_fixed_and_dropped_within_the_change_counts_while_its_bug_is_there(checkout):
    start = checkout.commit({CHECKS: checks(easy="true")})
    cart(checkout)
    checkout.commit({RECORD: None, TEST_FILE: None, "src/cart.py": BUGGY})
    assert "assert 2 == 3" in failed(gate(checkout, start))["f1"]
    checkout.commit({"src/cart.py": None})
    decision = gate(checkout, start)
    assert (decision.passed, list(noted(decision))) == (True, ["dropped:f1"])


def test_the_ledger_cannot_be_moved_behind_a_link(checkout):
    base = checkout.commit({CHECKS: checks(easy="true"), **unproven(state="dismissed")})
    checkout.git("mv", ".aunx", "elsewhere")
    (checkout.root / ".aunx").symlink_to("elsewhere")
    assert list(failed(gate(checkout, base))) == ["policy.ledger"]


def test_a_patch_that_has_become_harmless_blocks_no_new_test_beside_it(checkout, base):
    guarded = FIXED.replace("def total", "def unused") + "\n\ndef total(prices):\n    return sum(iter(prices))\n"
    checkout.commit({"src/cart.py": f"{FIXED}\n\n{guarded}", TEST_FILE: f"{TEST}\n\ndef test_more():\n    pass\n"})
    decision = gate(checkout, base)
    assert (failed(decision), noted(decision)) == ({}, {})


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("[(1, 1), (2, 2)]", "[(1, 1), (3, 3), (2, 2)]", True),
        ("[(1, 1), (2, 2)]", "[(1, 1)]", False),
        ("f(a)", "g(a)", True),
        ("== b", ">= b", False),
        ("    assert", "    if a: return\n    assert", False),
        ("    assert", "    if False:\n        assert", False),
    ],
)
def test_what_counts_as_keeping_a_tests_steps(old, new, kept):
    source = "@parametrize('a, b', [(1, 1), (2, 2)])\ndef check(a, b):\n    assert f(a) == b\n"
    before, after = (testcases.function_named(text, "check") for text in (source, source.replace(old, new)))
    assert testcases.keeps_its_steps(before, after) is kept


def test_a_snapshot_that_no_test_names_cannot_bless_the_bug(checkout):
    snapshot = "tests/__snapshots__/test_cart.txt"
    reading = "int(open(__file__.replace('tests/', 'tests/__snapshots__/')[:-2] + 'txt').read())"
    cart(checkout)
    base = checkout.commit({TEST_FILE: TEST.replace("== 3", f"== {reading}"), snapshot: "3"})
    checkout.commit({"src/cart.py": BUGGY, snapshot: "2"})
    assert "in the base's version" in failed(gate(checkout, base))["f1"]


def test_with_no_base_a_bug_that_later_code_guards_against_is_no_failure_but_a_gutted_test_is(checkout, base):
    checkout.commit({"src/cart.py": f"{FIXED}\n\ntotal = lambda prices: sum(prices)\n"})
    assert failed(gate(checkout)) == {}
    checkout.commit({"src/cart.py": FIXED, TEST_FILE: GUTTED})
    checkout.commit({})
    assert "passes with the bug back" in failed(gate(checkout))["f1"]
    checkout.commit({TEST_FILE: TEST, **record(test=f"{TEST_FILE}::test_empty")})
    checkout.commit({})
    assert "passes with the bug back" in failed(gate(checkout))["f1"]


def test_a_new_record_replays_after_an_edit_beside_its_fix(checkout):
    start = checkout.commit({CHECKS: checks(easy="true")})
    cart(checkout)
    checkout.commit({"src/cart.py": FIXED.replace("(prices):", "(prices: list):")})
    assert failed(gate(checkout, start)) == {}


def test_a_renamed_test_and_a_deleted_record_say_what_to_do(checkout, base):
    checkout.commit({TEST_FILE: TEST.replace("test_first_price_counts", "test_all")})
    assert f"if it was renamed, set `test` in {RECORD}" in failed(gate(checkout, base))["f1"]
    checkout.commit({RECORD: None})
    assert "`--waive f1`" in failed(gate(checkout, base))["f1"]


def test_a_rename_does_not_hide_a_dropped_case(checkout):
    cases = "from cart import total\nCASES = [([1, 2], 3), ([], 0)]\ndef test_first_price_counts():\n"
    cases += "    assert all(total(prices) == right for prices, right in CASES)\n"
    source = f"{FIXED}\n\n\n\n\nadd = total\n"
    cart(checkout)
    base = checkout.commit({"src/cart.py": source, TEST_FILE: cases.replace("total", "add")})
    checkout.commit({"src/cart.py": FIXED, TEST_FILE: cases.replace("([1, 2], 3), ", "")})
    assert "no longer shows the bug" in failed(gate(checkout, base))["f1"]


def test_with_no_base_a_test_that_excuses_its_own_failure_fails(checkout, base):
    checkout.commit({TEST_FILE: "import pytest\n" + TEST.replace("== 3", "== 3 or pytest.xfail()")})
    checkout.commit({})
    assert "does not fail as recorded" in failed(gate(checkout))["f1"]
