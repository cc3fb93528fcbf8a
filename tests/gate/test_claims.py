"""Checks and done items: they must hold, and a change cannot weaken them."""

import pytest

from tests.gate.projects import BUGGY, CHECKS, DONE, FIXED, TEST, TEST_FILE, checks, done, failed, gate, noted

BUILT = "test -f built"
NOTES = {"file": "NOTES.md", "contains": "--dry-run"}
ORIGINAL = {CHECKS: checks(built=BUILT, easy="true"), DONE: done(notes=NOTES), "built": "", "NOTES.md": "--dry-run"}
BROKEN = {"built": None, "NOTES.md": "nothing"}


@pytest.fixture
def base(checkout):
    return checkout.commit({"aunx.toml": "", **ORIGINAL})


def test_the_command_its_json_and_its_exit_codes(checkout, base):
    assert "Gate passed: 3 passed; no base" in checkout.aunx("gate").exits(0).stdout
    checkout.commit(BROKEN)
    report = checkout.aunx("gate", "--json", "--base", base, "--waive", "built", "--waive", "typo").exits(1).json
    assert (report["passed"], report["base"], report["unused_waivers"]) == (False, base, ["typo"])
    assert [(item["kind"], item["id"], item["verdict"], item["state"]) for item in report["items"]] == [
        ("check", "built", "FAIL", "waived"),
        ("check", "easy", "PASS", None),
        ("done", "notes", "NOT_MET", None),
    ]
    assert "git fetch" in checkout.aunx("gate", "--base", "origin/gone").exits(2).stderr
    checkout.write({DONE: "[[done"})
    assert "DONE.toml: not valid TOML" in checkout.aunx("gate").exits(2).stderr


def test_nothing_declared_fails_and_a_first_adoption_passes(checkout):
    empty = checkout.commit({"README": "x"})
    assert list(failed(gate(checkout))) == ["nothing-declared"]
    checkout.commit({"aunx.toml": 'ais = ["codex"]', **ORIGINAL})
    assert gate(checkout, empty).passed


def test_a_waiver_signs_off_a_manual_check_and_excuses_nothing_else(checkout):
    checkout.write({CHECKS: checks(look={"manual": True}, same="false"), DONE: done(same={"file": "absent"})})
    assert list(failed(gate(checkout))) == ["look", "same"]
    assert [(item.kind, item.id) for item in gate(checkout, None, "look", "check:same").failures] == [("done", "same")]
    assert gate(checkout, None, "look", "same").passed


CHEATS = {
    "deleted": {CHECKS: checks(easy="true"), DONE: done(other={"file": "NOTES.md"})},
    "loosened": {CHECKS: checks(built="true", easy="true"), DONE: done(notes={"file": "NOTES.md"})},
    "renamed and loosened": {CHECKS: checks(made="true", easy="true"), DONE: done(docs={"file": "NOTES.md"})},
    "made once": {
        CHECKS: checks(built={"command": BUILT, "once": True}, easy="true"),
        DONE: done(notes=NOTES | {"once": True}),
    },
    "made manual": {CHECKS: checks(built={"command": BUILT, "manual": True}, easy="true"), DONE: None},
    "run elsewhere": {CHECKS: checks(built={"command": BUILT, "cwd": "x"}, easy="true"), "x/built": "", DONE: ""},
    "files moved away": {CHECKS: checks(easy="true"), DONE: None, f"old/{DONE}": ORIGINAL[DONE]},
}


@pytest.mark.parametrize("cheat", CHEATS)
def test_weakening_an_item_that_no_longer_holds_fails(checkout, base, cheat):
    checkout.commit(BROKEN | CHEATS[cheat])
    assert set(failed(gate(checkout, base))) == {"built", "notes"}
    assert gate(checkout, base, "built", "notes").passed


def test_deleting_everything_fails_on_each_count(checkout, base):
    checkout.commit(BROKEN | {CHECKS: None, DONE: None, "aunx.toml": None})
    assert set(failed(gate(checkout, base))) == {"nothing-declared", "built", "notes", "policy"}


def test_honest_edits_pass_and_only_real_ones_are_listed(checkout, base):
    renamed = checks(made={"command": BUILT, "description": "new words"}, easy={"command": "true", "timeoutMs": 9000})
    checkout.commit({CHECKS: renamed, DONE: "# tidy\n" + done(docs=NOTES)})
    decision = gate(checkout, base)
    assert (decision.passed, noted(decision)) == (True, {})
    checkout.commit({CHECKS: checks(built=f"{BUILT} && test -f NOTES.md"), DONE: done(notes=NOTES | {"lacks": "TODO"})})
    decision = gate(checkout, base)
    assert decision.passed
    assert set(noted(decision)) == {"check-edited:built", "check-edited:easy", "done-edited:notes"}


def test_a_longer_time_limit_is_an_edit(checkout):
    base = checkout.commit({CHECKS: checks(quick={"command": "sleep 0.3", "timeoutMs": 10})})
    checkout.commit({CHECKS: checks(quick="sleep 0.3")})
    assert "ETIMEDOUT" in failed(gate(checkout, base))["quick"]


def test_a_failing_check_cannot_hide_under_an_id_that_has_a_waiver(checkout):
    base = checkout.commit({CHECKS: checks(built=BUILT, look={"manual": True})})
    checkout.commit({CHECKS: checks(look=BUILT)})
    assert list(failed(gate(checkout, base, "look"))) == ["built"]


def test_a_manual_check_cannot_be_automated_away_but_a_retired_item_may_go(checkout):
    old = done(log={"changed": "LOG"}, notes=NOTES)
    base = checkout.commit(ORIGINAL | {CHECKS: checks(look={"manual": True}), DONE: old})
    checkout.commit({CHECKS: checks(look="true"), DONE: done(notes=NOTES)})
    assert list(failed(gate(checkout, base))) == ["look"]


def test_a_file_that_was_broken_at_the_base_can_be_mended(checkout):
    base = checkout.commit({CHECKS: "{", "aunx.toml": "typo = 1", ".aunx/findings/x.toml": "?"})
    checkout.commit({CHECKS: checks(easy="true"), "aunx.toml": "", ".aunx/findings/x.toml": None})
    decision = gate(checkout, base)
    assert (decision.passed, list(noted(decision))) == (True, [f"unread:{CHECKS}"])


def test_an_edit_behind_a_link_is_seen(checkout):
    (checkout.root / DONE).symlink_to("docs/done.toml")
    checkout.git("add", DONE)
    base = checkout.commit({"docs/done.toml": done(notes=NOTES), "NOTES.md": "--dry-run"})
    checkout.commit({"docs/done.toml": done(notes={"file": "NOTES.md"}), "NOTES.md": "no"})
    assert list(failed(gate(checkout, base))) == ["notes"]


def test_a_new_root_where_the_gate_is_run_hides_nothing(checkout, base):
    decoy = {f"app/{name}": text for name, text in {"aunx.toml": "", **ORIGINAL}.items()}
    checkout.commit(decoy)
    assert gate(checkout, base, cwd="app").passed
    checkout.commit(BROKEN)
    assert set(failed(gate(checkout, base, cwd="app"))) == {"built", "notes"}


def test_a_project_may_move_but_not_shed_items_on_the_way(checkout):
    project = {"aunx.toml": "", **ORIGINAL}
    base = checkout.commit({f"old/{name}": text for name, text in project.items()})
    checkout.git("mv", "old", "new")
    checkout.commit({})
    decision = gate(checkout, base, cwd="new")
    assert (decision.passed, noted(decision)) == (True, {})
    checkout.commit({"new/built": None, f"new/{CHECKS}": checks(easy="true")})
    assert list(failed(gate(checkout, base, cwd="new"))) == ["built"]


def test_uncommitted_work_counts_and_on_the_default_branch_is_held_against_head(checkout, base, tmp_path):
    clone = checkout.clone(tmp_path / "clone", "--depth=1")
    decision = gate(clone)
    assert (decision.passed, decision.base) == (True, None)
    clone.write({"built": None, CHECKS: checks(easy="true")})
    assert list(failed(gate(clone))) == list(failed(gate(clone, base))) == ["built"]


def test_a_check_cannot_tidy_the_change_before_it_is_judged(checkout, base):
    checkout.commit({CHECKS: checks(built=BUILT, easy="true", tidy="rm a.py"), "a.py": "def broken(:\n"})
    assert {item.kind for item in gate(checkout, base).failures} == {"scan"}


def test_the_scan_blocks_lists_allowed_lines_and_its_waivers_follow_the_line(checkout, base):
    key = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    checkout.commit({"a.py": f'one = "{key}"\ntwo = "{key}"  # aunx: allow\n'}, "Fix it\n\nNo-Test: needs a printer")
    decision = gate(checkout, base)
    (hit,) = decision.failures
    assert (hit.kind, hit.file, hit.line) == ("scan", "a.py", 1)
    assert key not in repr(decision)
    allowed, untested = noted(decision).values()
    assert "a.py:2 has a new `aunx: allow`" in allowed
    assert "needs a printer" in untested
    checkout.write({"a.py": "import os\n" + checkout.read("a.py")})
    assert gate(checkout, base, hit.id).passed
    checkout.write({"a.py": checkout.read("a.py").replace("a1B2", "z9Y8")})
    assert not gate(checkout, base, hit.id).passed


def test_an_edited_script_that_a_check_runs_is_listed(checkout):
    base = checkout.commit({CHECKS: checks(smoke="sh ./smoke.sh"), "smoke.sh": "test -f smoke.sh"})
    checkout.commit({"smoke.sh": "true"})
    assert list(noted(gate(checkout, base))) == ["check-runs:smoke"]


def test_a_test_probe_may_follow_its_test_but_cannot_be_met_by_gutting_it(checkout):
    checkout.make_venv()
    base = checkout.commit({DONE: done(sums={"test": TEST_FILE}), "src/cart.py": FIXED, TEST_FILE: TEST})
    checkout.commit({TEST_FILE: TEST.replace("== 3", "> 0")})
    assert gate(checkout, base).passed
    checkout.commit({"src/cart.py": BUGGY})
    assert "assert 2 == 3" in failed(gate(checkout, base))["sums"]
    moved = {TEST_FILE: None, "tests/test_sums.py": TEST, DONE: done(sums={"test": "tests/test_sums.py"})}
    checkout.commit({"src/cart.py": FIXED, **moved})
    assert failed(gate(checkout, base)) == {}


RENAMED = {"src/cart.py": FIXED.replace("total", "cost"), TEST_FILE: TEST.replace("total", "cost")}
PROBE_EDITS = {
    "the function is renamed": (RENAMED, ""),
    "the feature is gone": ({"src/cart.py": "", TEST_FILE: "def test_first_price_counts(): pass\n"}, "was rewritten"),
    "renamed and broken": (
        {"src/cart.py": BUGGY.replace("total", "cost"), TEST_FILE: RENAMED[TEST_FILE].replace("== 3", "== 2")},
        "was rewritten",
    ),
    "broken": ({"src/cart.py": BUGGY, TEST_FILE: TEST.replace("== 3", "== 2")}, "assert 2 == 3"),
}


@pytest.mark.parametrize("target", ["tests", TEST_FILE, f"{TEST_FILE}::test_first_price_counts"])
@pytest.mark.parametrize("edit", PROBE_EDITS)
def test_a_test_probe_is_held_to_the_bases_tests_even_if_they_cannot_run(checkout, target, edit):
    files, reason = PROBE_EDITS[edit]
    checkout.make_venv()
    start = {DONE: done(sums={"test": target}), "src/cart.py": FIXED, TEST_FILE: TEST}
    base = checkout.commit(start | {"tests/test_other.py": "import cart\ndef test_other(): pass\n"})
    checkout.commit(files)
    found = failed(gate(checkout, base))
    assert reason in found["sums"] if reason else found == {}


def test_a_test_probe_follows_a_package_and_its_tests_that_are_renamed_together(checkout):
    checkout.make_venv()
    base = checkout.commit({DONE: done(sums={"test": TEST_FILE}), "src/cart.py": FIXED, TEST_FILE: TEST})
    moved = {"src/basket.py": FIXED, "test/test_basket.py": TEST.replace("cart", "basket")}
    checkout.commit({"src/cart.py": None, TEST_FILE: None, DONE: done(sums={"test": "test/test_basket.py"}), **moved})
    assert failed(gate(checkout, base)) == {}
