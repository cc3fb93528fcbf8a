"""What reviewers are sent, what is cached, and what happens when they fail."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aunx import change
from aunx.review import excerpt, verifier
from aunx.review.outline import Outline
from aunx.review.run import review
from tests.review.shop import BUGGY, CLAIM, CLEAN, GOOD, PATH, found
from tests.support import ScriptedLane, add_personal_config, step

UNSURE = {"unsure": "more"}
AUTH = {"src/shop/auth.py": "def check_password(user, password):\n    return user.password == password\n"}


def reviewed(checkout):
    project = checkout.project
    result = review(project, change.staged(project.repo))
    paths = [*result.reviewed, *(entry.file for entry in result.unreviewed)]
    assert sorted(paths) == sorted(file.path for file in change.staged(project.repo).files)
    return result


def select(shop, *lanes):
    shop.commit({"pyproject.toml": f"[tool.aunx]\nais = {json.dumps(lanes)}\n"})


def test_docs_cost_no_call(shop):
    lane = ScriptedLane(review=CLEAN)
    shop.stage({"README.md": "# Shop\n", PATH: GOOD.replace("Splitting", "Cutting")})
    result = reviewed(shop)
    assert (result.route.stakes, result.exit_code, lane.calls()) == ("low", 0, [])


def test_with_no_lane_the_scan_decides_and_says_so(shop):
    select(shop)
    shop.stage(AUTH)
    assert "the scan alone decides" in shop.aunx("review").exits(0).stdout
    shop.stage({"src/shop/new.py": "print(missing)\n"})
    (finding,) = shop.aunx("review", "--json").exits(1).json["findings"]
    assert (finding["file"], finding["line"], finding["verdict"]) == ("src/shop/new.py", 1, "CONFIRMED")


def test_only_what_changed_again_is_sent_again(shop):
    lane = ScriptedLane(review=CLEAN)
    shop.stage({f"src/shop/m{n:02}.py": f"def f{n}():\n    return 'first {n}'\n" for n in range(20)})
    assert (reviewed(shop).work.calls, reviewed(shop).work.calls) == (1, 0)
    shop.stage({"src/shop/m07.py": "def f7():\n    return 'second'\n"})
    assert len(reviewed(shop).reviewed) == 20
    assert [n for n in range(20) if f"m{n:02}.py" in lane.calls()[-1]["prompt"]] == [7]


def test_worktrees_share_the_cache_but_a_new_model_or_a_damaged_entry_does_not(shop, tmp_path):
    lane = ScriptedLane(review=CLEAN)
    shop.git("worktree", "add", "-q", tmp_path / "linked")
    for checkout in (shop, type(shop)(tmp_path / "linked")):
        checkout.stage({PATH: BUGGY})
        assert reviewed(checkout).reviewed == [PATH]
    assert len(lane.calls()) == 1
    for entry in (shop.root / ".git/aunx/cache").iterdir():
        entry.write_text("\n[]")
    assert reviewed(shop).work.calls == 1
    add_personal_config('model = "bigger"')
    assert reviewed(shop).work.calls == 1


def test_one_line_of_a_long_file_sends_little_but_its_caller_and_the_rules(shop):
    lane = ScriptedLane(review=CLEAN)
    source = "".join(f"def step_{n}(x):\n    y = x + {n}\n    return y\n\n\n" for n in range(400))
    caller = "from shop.long import step_200\n\n\ndef run():\n    return step_200(1) + 41\n"
    shop.commit({"src/shop/long.py": source, "src/shop/run.py": caller, "AGENTS.md": "Money is in cents.\n"})
    shop.stage({"src/shop/long.py": source.replace("x + 200\n", "x - 200\n")})
    shop.write({"src/shop/long.py": "unstaged = 1\n"})
    reviewed(shop)
    assert len(lane.sent.encode()) <= 8000
    for text in ("def step_200(x):", "-    y = x + 200", "1002 +    y = x - 200", "step_200(1) + 41", "in cents"):
        assert text in lane.sent
    assert "unstaged" not in lane.sent


def test_a_large_change_is_split_and_nothing_is_cut(shop):
    lane = ScriptedLane(review=CLEAN)
    add_personal_config("prompt_limit = 20000")
    lines = [f"value_{n} = {n}" for n in range(4000)]
    shop.stage({"src/shop/big.py": "\n".join(lines) + "\n", "src/shop/wide.js": "é" * 30_000 + "\n"})
    assert len(reviewed(shop).reviewed) == 2
    sent = lane.sent
    assert all(f"+{line}\n" in sent for line in lines)
    assert sent.count("é") == 30_000
    assert max(len(call["prompt"].encode()) for call in lane.calls()) <= 20_000


def test_a_file_with_one_failed_part_is_not_reviewed(shop):
    ScriptedLane(review=[step("", when="value_3999 ", exit=1), CLEAN])
    add_personal_config("prompt_limit = 40000")
    shop.stage({"src/shop/big.py": "".join(f"value_{n} = {n}\n" for n in range(4000))})
    assert [entry.file for entry in reviewed(shop).missed] == ["src/shop/big.py"]


def test_renames_deletions_odd_names_and_binaries_are_all_accounted_for(shop):
    lane = ScriptedLane(review=CLEAN)
    odd = ["src/shop/café.py", "src/shop/a b\n::c.py", "src/shop/*.py", "src/shop/\udcff.py"]
    moved = {PATH: None, "src/shop/pages.py": BUGGY, "tests/test_paging.py": None, "logo.bin": b"\0\1\2\0"}
    shop.stage(moved | {name: f"x = {number}\n" for number, name in enumerate(odd)})
    result = shop.aunx("review", "--json").exits(0).json
    assert sorted(result["reviewed"]) == sorted([*odd, "src/shop/pages.py", "tests/test_paging.py"])
    assert [(entry["file"], entry["reason"]) for entry in result["unreviewed"]] == [("logo.bin", "binary")]
    assert f"renamed from {PATH}" in lane.sent
    assert "-def test_count():" in lane.sent


@pytest.mark.parametrize(
    "nonsense", ["Looks good!", "{}", '{"findings": "none"}', {"need": ["a.py"]}, step(CLEAN, exit=1), step("")]
)
def test_a_failed_review_is_never_clean_nor_cached(shop, nonsense):
    lane = ScriptedLane(review=nonsense)
    shop.stage({PATH: BUGGY})
    assert (reviewed(shop).exit_code, reviewed(shop).reviewed) == (0, [])
    shop.stage(AUTH)
    assert reviewed(shop).exit_code == 3
    lane.script(review=CLEAN)
    assert len(reviewed(shop).reviewed) == 2


def test_a_lane_that_echoes_its_prompt_has_reviewed_nothing(shop):
    add_personal_config('[lanes.scripted]\ncommand = ["cat"]')
    shop.stage(AUTH)
    assert reviewed(shop).exit_code == 3


def test_a_range_needs_its_review_and_its_base(shop, tmp_path):
    select(shop, "codex")
    shop.git("checkout", "-qb", "topic")
    shop.commit({PATH: BUGGY})
    ran = shop.aunx("review", "--base", "main", "--sarif", tmp_path / "out.sarif").exits(3)
    assert f"NOT REVIEWED {PATH} (codex:" in ran.stdout
    assert PATH in (tmp_path / "out.sarif").read_text()
    shallow = shop.clone(tmp_path / "ci", "--depth=1")
    assert "git fetch --unshallow" in shallow.aunx("review", "--base", "origin/main").exits(2).stderr


def test_the_next_lane_stands_in_and_high_stakes_get_two_families(shop):
    down = ScriptedLane("down", review=step(exit=1))
    same, other = ScriptedLane("same", review=CLEAN), ScriptedLane("other", family="globex", review=CLEAN)
    select(shop, "down", "same", "other")
    shop.stage({PATH: BUGGY})
    assert reviewed(shop).work.reviewers == ["same"]
    assert (len(down.calls()), len(other.calls())) == (1, 0)
    shop.stage(AUTH)
    assert reviewed(shop).work.reviewers == ["same", "other"]
    assert "check_password" in same.sent
    assert "check_password" in other.sent


def test_the_authors_own_family_is_a_self_check(shop):
    ScriptedLane(review=CLEAN)
    shop.stage({PATH: BUGGY})
    assert "self-check" in shop.aunx("review", env={"AUNX_MAIN": "scripted"}).exits(0).stdout


def test_a_reviewer_may_ask_once_for_more(shop):
    lane = ScriptedLane(review=[{"need": ["src/shop/extra.py", "../outside", "/etc/passwd"]}, CLEAN])
    shop.commit({"src/shop/extra.py": "EXTRA = 1\n"})
    shop.stage({PATH: BUGGY})
    assert reviewed(shop).reviewed == [PATH]
    assert "EXTRA = 1" in lane.calls()[1]["prompt"]
    assert "2 of the files you asked for cannot be shown" in lane.calls()[1]["prompt"]


def test_duplicates_merge_and_false_citations_are_counted(shop):
    claims = [CLAIM, CLAIM | {"file": f"./{PATH}"}, CLAIM | {"line": 99}, CLAIM | {"file": "src/none.py"}]
    lane = ScriptedLane(review=found(*claims), verify=UNSURE)
    shop.stage({PATH: BUGGY})
    result = reviewed(shop)
    assert (len(result.findings), result.work.dropped, len(lane.calls("verify"))) == (1, 2, 1)


def test_an_id_outlasts_rewording_and_moving(shop):
    lane = ScriptedLane(review=found(CLAIM), verify=UNSURE)
    shop.stage({PATH: BUGGY})
    (first,) = reviewed(shop).findings
    lane.script(review=found(CLAIM | {"line": 13, "title": "Off by one"}), verify=UNSURE)
    shop.stage({PATH: "import os\n" + BUGGY})
    assert [finding.id for finding in reviewed(shop).findings] == [first.id]


def test_a_brief_gets_a_reviewer_and_a_companion(shop):
    gap = {
        "file": "BRIEF.md",
        "line": 2,
        "severity": "high",
        "title": "The scope leaves out sorting",
        "trigger": "sort",
    }
    lane = ScriptedLane(review=[step(found(gap), when="You check a task brief"), CLEAN])
    shop.stage({PATH: BUGGY})
    shop.write({"BRIEF.md": "## The user's ask\nPage and sort.\n## Scope of build\nPaging.\n"})
    (finding,) = shop.aunx("review", "--brief", "BRIEF.md", "--json").exits(0).json["findings"]
    assert (finding["title"], finding["verdict"]) == (gap["title"], "INCONCLUSIVE")
    assert [("Page and sort." in call["prompt"], "size - 1" in call["prompt"]) for call in lane.calls()] == [
        (True, True),
        (True, False),
    ]


def test_a_models_words_stay_text(shop):
    hostile = "\x1b[2J\n::error::forged ##[group]"
    ScriptedLane(review=found(CLAIM | {"title": hostile, "trigger": hostile}), verify={"unsure": hostile})
    shop.stage({PATH: BUGGY})
    output = shop.aunx("review", env={"GITHUB_ACTIONS": "true"}).exits(0).output
    assert "forged" in output
    assert not any(mark in output for mark in ("\x1b", "\n::error::forged", "##[group]"))


def test_the_outline_follows_nesting_long_signatures_and_braces():
    source = "@a\nclass A:\n    def f(\n        x,\n    ):\n# note\n        pass\n\nx = 1\nfunction g() {\n  y\n}\n"
    outline = Outline(source.split("\n"))
    names = [".".join(outline.names_at(line)) for line in range(1, 13)]
    assert names == ["A", "A", "A.f", "A.f", "A.f", "A.f", "A.f", "", "", "g", "g", "g"]


@given(st.lists(st.text("aé😀", max_size=300), max_size=20), st.integers(8, 200))
def test_splitting_loses_nothing_and_keeps_the_budget(rows, budget):
    parts = excerpt.split(rows, budget)
    assert "".join(parts).replace("\n", "") == "".join(rows)
    assert all(len(part.encode()) <= budget for part in parts)


def test_waiving_a_scan_hit_does_not_waive_the_review(shop):
    lane = ScriptedLane(review=step(exit=1))
    shop.commit({PATH: BUGGY + "print(missing)\n"})
    id = shop.aunx("review", "--base", "HEAD~").exits(1).stdout.split("CONFIRMED ")[1][:10]
    assert not lane.calls()
    assert "NOT REVIEWED" in shop.aunx("review", "--base", "HEAD~", "--waive", id).exits(3).stdout


def test_a_lanes_name_given_to_another_program_has_no_cache(shop, home):
    shop.stage({PATH: BUGGY})
    for program, expected in (("echo '{\"findings\": []}'", [PATH]), ("exit 1", [])):
        (home / ".config/aunx/config.toml").unlink(missing_ok=True)
        add_personal_config(f"[lanes.scripted]\ncommand = {json.dumps(['sh', '-c', program])}")
        assert reviewed(shop).reviewed == expected


def test_callers_are_code_and_rules_are_found_past_a_link(shop):
    lane = ScriptedLane(review=CLEAN)
    prose = ["# page them all", 'HELP = "next, page it"', "from shop.paging import page", "def page(): ..."]
    uses = ["first = page([], 1, 2)", "most = paging.SIZE * 2"]
    (shop.root / "AGENTS.md").symlink_to("CLAUDE.md")
    shop.git("add", "AGENTS.md")
    user = ("\n" * 12).join([*prose, *uses])
    shop.commit({"src/shop/list.py": user, "CLAUDE.md": "Pages count from one.", PATH: GOOD + "SIZE = 2\n"})
    shop.stage({PATH: BUGGY + "SIZE = 3\n"})
    reviewed(shop)
    assert [text for text in (*prose, *uses) if f"{text}\n" in lane.sent] == uses
    assert "Pages count from one." in lane.sent


@pytest.mark.parametrize(
    "odd",
    [
        {"line": 10**400},
        {"line": -1},
        {"file": "\0"},
        {"file": "/"},
        {"file": ""},
        {"file": "src"},
        {"file": "a" * 9000},
    ],
    ids=range(7),
)
def test_an_impossible_citation_hides_no_other(shop, odd):
    ScriptedLane(review=found(CLAIM | odd, CLAIM), verify={"refuted": {"file": "\0", "line": 10**400, "quote": "x"}})
    shop.commit({"pyproject.toml": '[tool.aunx]\nais = ["scripted"]\nprivate = ["customers/"]\n'})
    shop.stage({PATH: BUGGY})
    result = reviewed(shop)
    assert (len(result.findings), result.work.dropped) == (1, 1)


def test_a_flood_of_findings_is_bounded_and_is_no_pass(shop, monkeypatch):
    monkeypatch.setattr(verifier, "MAX_FINDINGS", 2)
    on_one_line = [CLAIM | {"title": f"a{n} b{n}", "trigger": ""} for n in range(5000)]
    elsewhere = [CLAIM | {"line": n, "severity": "low"} for n in range(1, 12)]
    lane = ScriptedLane(review=found(*elsewhere, *on_one_line), verify=UNSURE)
    shop.stage({PATH: BUGGY})
    result = reviewed(shop)
    assert ([finding.claim.line for finding in result.findings], len(lane.calls("verify"))) == ([1, 12], 4)
    assert [(entry.file, "10 more" in entry.reason) for entry in result.missed] == [(PATH, True)]


def test_an_empty_brief_is_refused(shop):
    shop.write({"BRIEF.md": b"\xef\xbb\xbf\r\n"})
    assert "BRIEF.md: is empty" in shop.aunx("review", "--brief", "BRIEF.md").exits(2).stderr


def test_a_lane_runs_away_from_the_checkout_and_its_index(shop):
    lane = ScriptedLane(review=step(f"Sure!\n```json\n{json.dumps(CLEAN)}\n```\nDone.", write={PATH: "ruined"}))
    shop.commit({"aunx.toml": b'\xef\xbb\xbfais = ["scripted"]\r\n', "pyproject.toml": None})
    shop.aunx("hooks", "install").exits(0)
    shop.write({PATH: BUGGY})
    assert "reviewed by scripted" in shop.run("git", "commit", "-am", "change").exits(0).output
    (call,) = lane.calls()
    assert not [name for name in call["env"] if name in ("GIT_INDEX_FILE", "GIT_DIR")]
    assert (shop.git("show", f"HEAD:{PATH}"), shop.git("status", "--porcelain")) == (BUGGY.strip(), "")
