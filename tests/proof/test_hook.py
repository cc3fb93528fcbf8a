"""The commit-msg hook, through real `git commit`."""

import pytest

from aunx.proof import trailer
from tests.proof.conftest import BUGGY, FIXED, SOURCE, TEST, TEST_FILE, TEST_ID, prove


@pytest.fixture
def commit(buggy):
    buggy.write({".git/hooks/commit-msg": '#!/bin/sh\nexec aunx-prove "$1"\n'})
    (buggy.root / ".git/hooks/commit-msg").chmod(0o755)
    return lambda *args: buggy.run("git", "commit", *args)


@pytest.mark.parametrize(
    "subject",
    ["fix: a", "fix(core)!: a", "Fix a", "Fixed #3", "bugfix: a", "Hotfix a", "[ui] Fixes a", "pager: fix a", "BUG: a"],
)
def test_these_call_themselves_a_fix(subject):
    assert trailer.is_fix(subject)


@pytest.mark.parametrize(
    "subject",
    [
        "Add a fixture",
        "Fixture for a",
        "fixup! fix: a",
        "docs: fix a",
        'Revert "fix: a"',
        "Fixed-width rows",
        "Prefix a",
    ],
)
def test_these_do_not(subject):
    assert not trailer.is_fix(f"{subject}\n\nfix: b")


def test_a_fix_needs_a_staged_test_that_fails_without_it(buggy, commit):
    buggy.write({SOURCE: FIXED, TEST_FILE: TEST})
    assert "No-Test: <why not>" in commit("-am", "fix: last page").exits(1).output
    buggy.stage({TEST_FILE: TEST.replace("5", "6")})
    assert "NOT_REPRODUCED" in commit("-am", "fix: last page").exits(1).output
    buggy.stage({TEST_FILE: TEST})
    assert "CONFIRMED" in commit("-am", "fix: last page").exits(0).output
    buggy.write({SOURCE: FIXED + "SIZE = 2\n"})
    commit("-am", "fix: the size").exits(1)
    commit("-a", "--amend", "--no-edit").exits(0)


def test_what_needs_no_test(buggy, commit):
    base = buggy.git("rev-parse", "HEAD")
    buggy.stage({SOURCE: f'"""Paging."""\n{BUGGY}', "README": "a"})
    commit("-m", "Fix a typo").exits(0)
    buggy.stage({SOURCE: FIXED})
    commit("-m", "Fix paging\n\nNo-Test:").exits(1)
    commit("-m", "Fix paging\n\nNo-Test: needs a printer").exits(0)
    buggy.stage({SOURCE: BUGGY})
    commit("-m", "Simplify paging").exits(0)
    assert [fix[1:] for fix in trailer.untested_fixes(buggy.project, base)] == [("Fix paging", "needs a printer")]


def test_a_record_that_replays_stands_for_a_test_that_is_already_there(buggy, commit):
    buggy.commit({TEST_FILE: TEST})
    buggy.stage({SOURCE: FIXED})
    commit("-m", "Fix paging").exits(1)
    prove(buggy, TEST_ID, "--record", exits=0)
    buggy.git("add", ".aunx")
    assert "fails with the bug back" in commit("-m", "Fix paging").exits(0).output
