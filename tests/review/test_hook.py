"""The review hook, through real `git commit`."""

import json
import os
import pty
import re
import time
from pathlib import Path

import pytest

from tests.review.shop import (
    BUG,
    BUGGY,
    BY_HAND,
    CLAIM,
    CLEAN,
    DISPROOF,
    FILES,
    GOOD,
    MADE_UP,
    PATH,
    PROOF,
    REPAIR,
    answer,
    committed,
    finding_id,
    found,
)
from tests.support import Checkout, ScriptedLane, needs_sandbox, step

BROKEN, SOUND = "print(missing)\n", "print(1)\n"
RUNNER_CONFIG = """
    repos:
      - repo: local
        hooks:
          - {id: aunx-review, name: review, entry: aunx-review, language: system, pass_filenames: false,
             always_run: true, verbose: true, stages: [pre-commit, pre-merge-commit]}
    """
AUTH = "src/shop/auth.py"
LOGIN = "def check_password(user, password):\n    return password in user.password\n"


def install(checkout, host):
    if host == "plain":
        checkout.aunx("hooks", "install").exits(0)
    else:
        checkout.commit({".pre-commit-config.yaml": RUNNER_CONFIG})
        checkout.run(host, "install", "-t", "pre-commit", "-t", "pre-merge-commit").exits(0)


def commit(checkout, *args):
    return checkout.run("git", "commit", "-m", "change", *args)


@pytest.fixture
def lane():
    return ScriptedLane(review=[step(found(CLAIM), when=f"+    return items[start : {BUG}"), CLEAN], verify=PROOF)


@pytest.fixture
def blocked(shop, lane):
    """The id of the finding that has just blocked a commit."""
    install(shop, "plain")
    shop.stage({PATH: BUGGY + "\n\nDEFAULT_SIZE = 20\n"})
    return finding_id(commit(shop).exits(1).output)


@pytest.mark.parametrize("host", ["plain", "pre-commit", "prek"])
def test_the_hook_judges_exactly_what_is_committed(checkout, host, tmp_path):
    install(checkout, host)
    checkout.stage({"a.py": BROKEN, "b.py": SOUND})
    checkout.write({"a.py": SOUND})
    assert "a.py:1  F821" in commit(checkout).exits(1).output  # partly staged, and maybe the first commit
    assert checkout.read("a.py") == SOUND
    commit(checkout, "-a").exits(0)
    checkout.write({"a.py": BROKEN})
    commit(checkout, "-a").exits(1)
    commit(checkout, "a.py").exits(1)
    checkout.stage({"a.py": BROKEN})
    checkout.write({"b.py": SOUND * 2})
    commit(checkout, "b.py").exits(0)
    commit(checkout, "--amend").exits(1)
    checkout.git("reset", "-q", "--hard")
    commit(checkout, "--amend").exits(0)
    checkout.stage({"b.py": None})
    assert "1 file" in commit(checkout).exits(0).output

    checkout.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Checkout(tmp_path / "linked")
    linked.write({"a.py": BROKEN})
    commit(linked, "-a").exits(1)
    linked.commit({"a.py": BROKEN})
    checkout.commit({"c.py": SOUND})
    assert "0 files" in checkout.run("git", "merge", "--no-edit", "linked").exits(0).output


@pytest.mark.parametrize("host", ["pre-commit", "prek"])
def test_a_runner_in_ci_does_not_pass_having_seen_nothing(shop, host):
    lane = ScriptedLane(review=CLEAN)
    install(shop, host)
    assert "No model reviewed anything" in shop.run(host, "run", "--all-files").exits(1).output
    shop.commit({PATH: BUGGY})
    shop.run(host, "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD").exits(0)
    assert BUG in lane.sent
    shop.commit({"pyproject.toml": "[tool.aunx]\n"})
    shop.run(host, "run", "--all-files").exits(0)
    shop.commit({"a.py": BROKEN})
    assert "F821" in shop.run(host, "run", "--all-files").exits(1).output


@needs_sandbox
def test_a_blocked_commit_leaves_no_test_in_the_tree_and_a_repeat_costs_no_call(shop, lane, blocked):
    assert shop.git("status", "--porcelain") == f"M  {PATH}"
    assert blocked in commit(shop).exits(1).output
    assert len(lane.calls()) == 2
    assert "assert [1] == [1, 2]" in shop.aunx("findings", "run", blocked[:4]).exits(1).stdout
    assert "def test_claim" in shop.aunx("findings", "show", blocked).exits(0).stdout

    # A reviewer that now says nothing cannot talk the finding away.
    lane.script(review=CLEAN)
    shop.stage({PATH: "import os\n" + BUGGY})
    assert f"{PATH}:13" in commit(shop).exits(1).output


@needs_sandbox
def test_aunx_fix_keeps_unstaged_work_unstaged_and_needs_no_second_review(shop, lane, blocked):
    shop.write({PATH: shop.read(PATH) + "UNFINISHED = 1\n", "notes.txt": "mine\n"})
    shop.aunx("fix", blocked).exits(0)
    assert "already" in shop.aunx("fix", blocked).exits(0).stdout
    commit(shop).exits(0)
    assert committed(shop) == [f".aunx/findings/{blocked}.toml", PATH, f"tests/regressions/test_paging_{blocked}.py"]
    assert shop.git("diff", "--unified=0").endswith("\n+UNFINISHED = 1")
    assert len(lane.calls()) == 2
    assert f"{blocked}  fixed" in shop.aunx("findings").exits(0).stdout


@needs_sandbox
def test_commit_with_paths_asks_and_a_later_edit_refreshes_the_patch(shop, blocked):
    shop.write({PATH: BY_HAND})
    shop.aunx("findings", "run", blocked).exits(0)
    assert "names its paths" in commit(shop, PATH).exits(1).output
    commit(shop, "-a").exits(0)
    assert len(committed(shop)) == 3
    assert shop.git("status", "--porcelain") == ""

    shop.stage({PATH: BY_HAND.replace("items[start:][:size]", "list(items[start:][:size])")})
    commit(shop).exits(0)
    assert committed(shop) == [f".aunx/findings/{blocked}.toml", PATH]
    shop.aunx("gate", "--base", "HEAD~2").exits(0)


@needs_sandbox
def test_a_fix_that_restores_the_old_code_is_recorded_too(shop, blocked):
    shop.stage({PATH: GOOD + "\n\nDEFAULT_SIZE = 20\n"})
    commit(shop).exits(0)
    assert len(committed(shop)) == 3


@needs_sandbox
def test_a_fix_that_leaves_git_nothing_to_commit_says_how_to_keep_the_test(shop, blocked):
    shop.write({PATH: GOOD})
    advice = re.search("keep them with: (.*)", commit(shop, "-a").output)[1]
    shop.run("sh", "-c", f"{advice} -am 'Test paging'").exits(0)
    assert committed(shop) == [f".aunx/findings/{blocked}.toml", f"tests/regressions/test_paging_{blocked}.py"]


@needs_sandbox
def test_a_repair_that_is_not_staged_settles_nothing(shop, blocked):
    shop.git("reset", "-q")
    assert "git add" in shop.aunx("fix").exits(0).stdout
    assert "FIXED" not in commit(shop).exits(1).output
    commit(shop, "-a").exits(0)
    assert len(committed(shop)) == 3


@needs_sandbox
def test_aunx_fix_finishes_a_repair_that_one_of_its_files_has(shop):
    init = "src/shop/__init__.py"
    ScriptedLane(review=found(CLAIM), verify=PROOF | {"repair": [*REPAIR, {"file": init, "old": "= 1", "new": "= 2"}]})
    shop.stage({PATH: BUGGY, init: "VERSION = 1\n"})
    shop.aunx("review").exits(1)
    shop.write({PATH: GOOD})
    shop.aunx("fix").exits(0)
    assert (shop.git("show", f":{init}"), shop.git("diff")) == ("VERSION = 2", "")


@needs_sandbox
def test_an_abandoned_change_blocks_nothing_and_leaves_nothing(shop, blocked):
    shop.git("reset", "-q", "--hard")
    shop.stage({PATH: GOOD.replace("must be positive", "must be above zero")})
    commit(shop).exits(0)
    assert committed(shop) == [PATH]


@needs_sandbox
def test_a_dismissed_finding_does_not_come_back(shop, lane, blocked):
    assert "--waive" in shop.aunx("findings", "dismiss", blocked, "--why", "pages overlap by design").exits(0).stdout
    commit(shop).exits(0)
    lane.script(review=found(CLAIM | {"file": "src/shop/pages.py", "title": "Reworded"}))
    shop.stage({PATH: None, "src/shop/pages.py": BUGGY})
    assert "stays dismissed" in commit(shop).exits(0).output
    shop.aunx("gate", "--base", "HEAD~2").exits(1)


@needs_sandbox
def test_a_damaged_pending_finding_is_named_not_skipped(shop, blocked):
    (shop.root / f".git/aunx/findings/{blocked}.json").write_text("{")
    assert f"{blocked}.json: not valid JSON" in commit(shop).exits(1).output


def test_a_grave_unproven_finding_is_committed_open_and_holds_the_merge(shop):
    ScriptedLane(review=found(CLAIM | {"file": AUTH, "line": 2}), verify={"unsure": "the user model"})
    install(shop, "plain")
    shop.stage({AUTH: LOGIN})
    assert "holds the merge" in commit(shop).exits(0).output
    (finding,) = shop.aunx("findings", "list", "--json").json["findings"]
    assert committed(shop) == [f".aunx/findings/{finding['id']}.toml", AUTH]
    assert finding["id"] in shop.aunx("gate").exits(1).stdout

    # With the hook skipped there is no record, so the review of the range must hold the merge itself.
    shop.commit({f".aunx/findings/{finding['id']}.toml": None})
    shop.aunx("review", "--base", "HEAD~2").exits(1)
    shop.aunx("review", "--base", "HEAD~2", "--waive", finding["id"]).exits(0)


@pytest.mark.parametrize("ending", ["echo '{\"findings\": []}'", "exit 1"])
def test_without_a_terminal_a_slow_review_holds_the_commit_and_the_next_attempt_picks_it_up(shop, home, ending):
    script = f"echo >> {home}/calls; while [ ! -e {home}/go ]; do sleep 0.05; done; {ending}"
    (home / ".config/aunx").mkdir(parents=True)
    (home / ".config/aunx/config.toml").write_text(f"[lanes.scripted]\ncommand = {json.dumps(['sh', '-c', script])}\n")
    shop.commit({"pyproject.toml": FILES["pyproject.toml"] + "review.hold_after = 0.3\n"})
    install(shop, "plain")
    shop.stage({PATH: BUGGY})
    assert "The commit is held" in shop.run("aunx-review").exits(3).stdout
    commit(shop).exits(1)
    (home / "go").touch()
    deadline = time.monotonic() + 60
    while (attempt := commit(shop)).returncode and time.monotonic() < deadline:
        pass
    assert ("NOT REVIEWED" in attempt.exits(0).output) == (ending == "exit 1")
    assert (home / "calls").read_text() == "\n"


@needs_sandbox
def test_a_review_left_by_a_held_commit_does_not_hide_a_later_finding(shop):
    ScriptedLane(review=step(CLEAN, sleep=0.5), verify=PROOF)
    shop.commit({"pyproject.toml": FILES["pyproject.toml"] + "review.hold_after = 0.1\n"})
    shop.stage({PATH: BUGGY})
    shop.run("aunx-review").exits(3)
    (lock,) = wait_for(lambda: list(shop.root.glob(".git/aunx/cache/*.lock")))
    wait_for(lock.with_suffix("").exists)
    (shop.root / ".git/in.json").write_text(json.dumps(found(CLAIM)))
    shop.aunx("verify", ".git/in.json").exits(1)
    assert wait_for(lambda: {shop.run("aunx-review").returncode} - {3}) == {1}


def wait_for(result):
    deadline = time.monotonic() + 120
    while not (value := result()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


def test_with_a_terminal_it_waits_and_shows_progress(shop, home):
    ScriptedLane(review=step(CLEAN, sleep=2))
    shop.commit({"pyproject.toml": FILES["pyproject.toml"] + "review.hold_after = 0.1\n"})
    shop.stage({PATH: BUGGY})
    leader, follower = pty.openpty()
    opens_terminal = f"exec <{os.ttyname(follower)}; exec aunx-review"
    assert "reviewed by scripted" in shop.run("bash", "-c", opens_terminal, env={"TERM": "xterm"}).exits(0).stdout
    os.set_blocking(leader, False)
    assert b"aunx: " in os.read(leader, 1 << 16)
    for descriptor in (leader, follower):
        os.close(descriptor)
    assert not list(Path(os.environ["TMPDIR"]).iterdir())


@needs_sandbox
def test_aunx_fix_stages_a_repair_that_only_the_work_tree_has(shop, blocked):
    shop.write({PATH: GOOD})
    assert "staged" in shop.aunx("fix").exits(0).stdout
    assert shop.git("show", f":{PATH}") == GOOD + "\n\nDEFAULT_SIZE = 20"


@needs_sandbox
def test_a_second_bug_on_the_line_of_a_fixed_one_is_its_own_finding(shop):
    first, second = (GOOD.replace("number - 1", wrong) + "SIZE = 20\n" for wrong in ("number", "number - 2"))
    lane = ScriptedLane()
    install(shop, "plain")
    ids = []
    for source, wrong in ((first, "(number)"), (second + "MOST = 99\n", "(number - 2)")):
        repair = [{"file": PATH, "old": wrong, "new": "(number - 1)"}]
        lane.script(review=found(CLAIM), verify=PROOF | {"repair": repair})
        shop.stage({PATH: source})
        ids.append(finding_id(commit(shop).exits(1).output))
        shop.aunx("fix", ids[-1]).exits(0)
        commit(shop).exits(0)
        assert f".aunx/findings/{ids[-1]}.toml" in committed(shop)
    assert len(set(ids)) == 2


@needs_sandbox
def test_a_doubt_that_a_later_test_clears_is_forgotten(shop):
    lane = ScriptedLane(review=found(MADE_UP), verify={"unsure": "more"})
    shop.stage({PATH: BUGGY})
    shop.aunx("review").exits(0)
    assert shop.aunx("findings", "--json").json["findings"][0]["verdict"] == "INCONCLUSIVE"
    lane.script(review=found(MADE_UP), verify=DISPROOF)
    shop.stage({PATH: BY_HAND})
    shop.aunx("review").exits(0)
    assert shop.aunx("findings").stdout == "No findings.\n"


def blocked_by(shop, verify, *claims):
    lane = ScriptedLane(review=[found(*claims or [CLAIM]), CLEAN], verify=verify)
    install(shop, "plain")
    shop.stage({PATH: BUGGY + "\n\nDEFAULT_SIZE = 20\n"})
    commit(shop).exits(1)
    return lane


@needs_sandbox
def test_a_fix_of_only_the_first_failing_case_still_blocks(shop):
    test = "import pytest\nfrom shop.paging import page\n\n\n@pytest.mark.parametrize('n', [1, 2])\n"
    blocked_by(shop, {"test": test + "def test_full(n):\n    assert len(page([1, 2], 1, n)) == n\n", "repair": REPAIR})
    shop.stage({PATH: BUGGY.replace(BUG, "start + max(size - 1, 1)]")})
    assert "assert 1 == 2" in commit(shop).exits(1).output


@needs_sandbox
@pytest.mark.parametrize("is_another_bug", [True, False])
def test_a_second_claim_about_a_line_is_tested_once_the_first_is_fixed(shop, is_another_bug):
    other = CLAIM | {"title": "Tuples come back as tuples", "trigger": "a tuple of items"}
    wrap = [{"file": PATH, "old": "items[start : start + size]", "new": "list(items[start : start + size])"}]
    second = answer(f"assert page((1,), 1, 1) == {[1] if is_another_bug else (1,)}", wrap)
    lane = blocked_by(shop, [step(second, when="Tuples"), PROOF], CLAIM, other)
    shop.aunx("fix").exits(0)
    if is_another_bug:
        commit(shop).exits(1)
        shop.aunx("fix").exits(0)
    commit(shop).exits(0)
    assert len(lane.calls("verify")) == 2
    assert sum(path.startswith(".aunx/") for path in committed(shop)) == 1 + is_another_bug


@needs_sandbox
def test_a_bug_that_the_base_had_blocks_only_changes_to_its_file(shop):
    shop.commit({PATH: BUGGY})
    blocked_by(shop, PROOF)
    shop.git("reset", "--hard")
    shop.stage({"src/shop/other.py": SOUND})
    commit(shop).exits(0)
    shop.stage({PATH: BUGGY + "\n\nLARGEST = 99\n"})
    commit(shop).exits(1)


@needs_sandbox
def test_a_test_that_fails_only_after_another_is_recorded_as_its_file(shop):
    test = "from shop.paging import page\n\nSEEN = []\n\n\ndef test_fill():\n    SEEN.append(1)\n\n\n"
    blocked_by(shop, {"test": test + "def test_read():\n    assert page(SEEN, 1, 1) == SEEN\n", "repair": REPAIR})
    shop.aunx("fix").exits(0)
    commit(shop).exits(0)
    assert ".py passes, and fails with the bug back" in shop.aunx("gate", "--base", "HEAD~", "--json").exits(0).output
