"""The ledger, undo patches and replay."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from aunx.errors import AunxError
from aunx.proof import ledger, trees, undo
from aunx.proof.ledger import Record
from aunx.proof.patches import Edit, Edits
from aunx.proof.replay import replay
from aunx.proof.trees import capture
from aunx.proof.undo import refresh
from tests.proof.conftest import BUGGY, FIXED, SOURCE, TEST, TEST_FILE, TEST_ID, prove

UNDO = f"--- a/{SOURCE}\n+++ b/{SOURCE}\n@@ -2 +2 @@\n-    return -(-items // size)\n+    return items // size\n"
RECORD = Record(
    id="a1", title="t", verdict="CONFIRMED", state="fixed", test=TEST_ID, failure="AssertionError at statement 1"
)
KEY = "ghp_" + "a1B2c3D4e5F6" * 3


@given(st.text(alphabet="a \t\r\n\"'\\\0\x7f\u2028é"))
def test_any_text_survives_the_ledger_and_an_editor(text):
    record = replace(RECORD, title=text, undo=text + "\n")
    saved = ledger.dumps(record)
    assert ledger.loads(saved, "a1.toml") == record
    assert ledger.loads("\r\n".join(line.rstrip(" \t") for line in saved.split("\n")), "a1.toml") == record


def test_the_ledger_reads_alike_from_disk_and_from_a_tree(checkout):
    assert ledger.load(checkout.project) == []
    path = ledger.save(checkout.project, replace(RECORD, why=f"see {KEY}"))
    assert path == checkout.root / ledger.path_of(checkout.project, "a1")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    checkout.git("add", "-A")
    expected = [replace(RECORD, why="see [REDACTED]")]
    assert ledger.load(checkout.project) == ledger.load(checkout.project, checkout.commit({})) == expected
    with pytest.raises(AunxError, match="not a finding's id"):
        ledger.path_of(checkout.project, "../a1")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 2", "format = 2"),
        ("format = 1", "<<<<<<< HEAD", "not valid TOML"),
        ('"fixed"', '"mended"', "state"),
        ('"a1"', '"b2"', "name the file b2.toml"),
        ("test =", "tset =", "tset"),
    ],
)
def test_a_damaged_record_is_named(checkout, old, new, cause):
    checkout.write({".aunx/findings/a1.toml": ledger.dumps(RECORD).replace(old, new)})
    with pytest.raises(AunxError, match=rf"a1\.toml: .*{cause}"):
        ledger.load(checkout.project)


@given(
    st.integers(1, 12).flatmap(lambda n: st.tuples(st.just(n), st.sets(st.integers(0, n - 1), min_size=1, max_size=2)))
)
def test_minimising_finds_exactly_the_edits_that_matter(case):
    edits = [Edit("a.py", line, line + 1, ()) for line in range(case[0])]
    needed = {edits[index] for index in case[1]}
    assert set(undo.minimise(edits, lambda choices: [needed <= set(choice) for choice in choices])) == needed
    assert undo.minimise(edits, lambda choices: [False] * len(choices)) is None


def test_a_patch_of_every_edit_gives_the_other_tree(checkout):
    fixed = {"crlf.py": b"a\r\nb\r\nc", "sp ace.py": b"\xef\xbb\xbfa\n\x0cb\n", "gone.py": b"g\n", "old.py": b"o\n" * 9}
    broken = {"crlf.py": b"a\r\nB\r\nc\r\n", "sp ace.py": b"a\n\x0cb\n", "gone.py": None, "old.py": None}
    start, end = checkout.commit(fixed), checkout.commit(broken | {'né"w.py': b"o\n" * 9})
    edits = Edits(checkout.project, start, end)
    with trees.private(checkout.project) as view:
        assert trees.with_patch(view, start, edits.patch(edits.all)) == checkout.git("rev-parse", "HEAD^{tree}")


def test_a_patch_leaves_out_a_credential_beside_the_fix(checkout):
    body = "\n".join(f"{letter}b3" * 20 for letter in "ABCD")
    pem = "'''-----BEGIN {0}-----\n{1}\n-----END {0}-----'''\n".format("PRIVATE KEY", body)
    start = checkout.commit({"a.py": f"{pem}x = 1\nkey = ''\n"})
    edits = Edits(checkout.project, start, checkout.commit({"a.py": f"{pem}x = 2\nkey = '{KEY}'\n"}))
    patch = edits.patch(edits.all)
    assert ("-x = 1\n+x = 2\n" in patch, "b3" in patch, KEY in patch) == (True, False, False)


def test_a_proof_settles_an_open_finding(fixed):
    ledger.save(fixed.project, Record(id="a1", title="Short", verdict="INCONCLUSIVE", state="open", anchor="here"))
    assert "no such record" in fixed.aunx("prove", "--record", "--finding", "b2").exits(2).stderr
    prove(fixed, "--record", "--finding", "a1", exits=0)
    (record,) = ledger.load(fixed.project)
    assert replace(record, undo=None) == replace(RECORD, title="Short", anchor="here", seed=0)


def test_a_record_has_the_smallest_patch_and_replays_without_history(buggy, tmp_path):
    padding = "\n" * 9
    buggy.commit({SOURCE: f"A = 1{padding}KEY = '{KEY}'\n{BUGGY}{padding}OLD = '{KEY}'\n", "README": "a"})
    buggy.write({SOURCE: f"A = 2{padding}KEY = '{KEY}'\n{FIXED}{padding}OLD = ''\n", "README": "b", TEST_FILE: TEST})
    prove(buggy, "--record", exits=0)
    (record,) = ledger.load(buggy.project)
    changed = [line for line in record.undo.splitlines()[2:] if line[0] in "+-"]
    assert changed == ["-    return -(-items // size)", "+    return items // size"]
    assert ("KEY" in record.undo, record.file, record.line, record.title) == (False, SOURCE, 12, "last page")
    prove(buggy, "--record", exits=0)
    assert ledger.load(buggy.project) == [record]
    buggy.write({TEST_FILE: TEST.replace("pages(5, 2) == 3", "(\n        pages(5, 2) == 3\n    )")})
    buggy.git("add", "-A")
    buggy.commit({})
    clone = buggy.clone(tmp_path / "clone", "--depth=1")
    clone.make_venv()
    (replayed,) = replay(clone.project, ledger.load(clone.project), clone.git("rev-parse", "HEAD"))
    assert replayed.ok, replayed.evidence


def test_replay_refuses_each_record_that_proves_nothing(fixed):
    fixed.write({TEST_FILE: TEST + "def test_red():\n    assert pages(1, 1) == 5\n"})
    rigged = f"--- a/{TEST_FILE}\n+++ b/{TEST_FILE}\n@@ -5 +5 @@\n-    assert pages(5, 2) == 3\n+    assert 0\n"
    cases = {
        "passes, and fails with the bug back": {"undo": UNDO},
        "has no undo patch; record it again with: aunx prove": {},
        "does not apply; record it again": {"undo": UNDO.replace("-(-", "+(+")},
        "passes with the bug back; record it again": {"undo": UNDO.replace("items // size\n", "3\n")},
        "NameError at statement 1, not AssertionError": {"undo": UNDO.replace("items // size\n", "oops\n")},
        "collection error": {"undo": UNDO.replace("items // size\n", "(\n")},
        "belongs to the tests": {"undo": rigged},
        "does not pass": {"undo": UNDO, "test": f"{TEST_FILE}::test_red"},
        "no such test": {"undo": UNDO, "test": f"{TEST_FILE}::test_gone"},
    }
    with capture(fixed.project) as work:
        replays = replay(work.project, [replace(RECORD, **fields) for fields in cases.values()], work.tree)
    assert [each.evidence for said, each in zip(cases, replays, strict=True) if said not in each.evidence] == []
    assert [each.ok for each in replays] == [True] + [False] * 8


def test_refresh_follows_a_rewrite_of_the_fix(buggy):
    old = buggy.commit({SOURCE: FIXED, TEST_FILE: TEST})
    new = buggy.commit({SOURCE: FIXED.replace("-(-items // size)", "(items + size - 1) // size") + "\nEXTRA = 1\n"})
    record = replace(RECORD, undo=UNDO)
    assert (undo.applies(buggy.project, old, UNDO), undo.applies(buggy.project, new, UNDO)) == (True, False)
    refreshed = undo.refresh(buggy.project, record, old_tree=old, new_tree=new)
    assert replay(buggy.project, [refreshed], new)[0].ok
    assert undo.refresh(buggy.project, record, old_tree=new, new_tree=new) is None


@pytest.mark.parametrize("padding", ["", "A = 1\n" * 20], ids=["rewritten", "renamed"])
def test_a_fix_is_recorded_in_files_that_have_moved_since(checkout, padding):
    bug = checkout.commit({"pager/__init__.py": padding + BUGGY, "conftest.py": ""})
    checkout.make_venv()
    checkout.commit({"pager/__init__.py": None, SOURCE: padding + FIXED, TEST_FILE: TEST})
    prove(checkout, "--record", "--base", bug, exits=0)
    (record,) = ledger.load(checkout.project)
    assert record.undo.startswith(f"--- a/{SOURCE}\n+++ b/{SOURCE}\n")


def test_a_patch_is_refreshed_after_its_function_is_renamed(fixed):
    prove(fixed, "--record", exits=0)
    old = fixed.commit({SOURCE: FIXED, TEST_FILE: TEST})
    new = fixed.commit({SOURCE: FIXED.replace("pages", "count"), TEST_FILE: TEST.replace("pages", "count")})
    refreshed = refresh(fixed.project, *ledger.load(fixed.project), old_tree=old, new_tree=new)
    assert replay(fixed.project, [refreshed], new)[0].ok
