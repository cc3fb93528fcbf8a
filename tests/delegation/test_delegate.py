import os
import pty
import signal
import subprocess
import time

import pytest

from tests.delegation.conftest import CLEAN, checks, failed, shell_lane, state_of
from tests.support import LEAN_PYTEST, ScriptedLane, fake_key, needs_sandbox, step

TASK = "Make greet return hello"
WORK = {"app.py": "def greet():\n    return 'hello'\n"}
GO = ("delegate", TASK, "--yes", "--mode", "fast", "--json")


@pytest.fixture(autouse=True)
def project(checkout):
    checkout.commit(
        {
            "aunx.toml": 'main = "maker"\nais = ["maker", "critic"]\n',
            "app.py": "def greet():\n    return ''\n",
            "ACCEPTANCE_CHECKS.json": checks(greets="grep -q hello app.py"),
        }
    )


@pytest.fixture
def maker(critic):
    return ScriptedLane(
        "maker", research="See app.py.", plan="1. Edit app.py", build=step("Done.", write=WORK), review=CLEAN
    )


def builds(lane, files, **more):
    lane.script(plan="1. Edit", build=step("All checks pass!", write=files, **more), review=CLEAN)


def test_the_whole_story_leaves_a_branch_and_an_untouched_checkout(checkout, maker, critic):
    checkout.write({"app.py": "stashed"})
    checkout.git("stash")
    checkout.stage({"staged.txt": "staged"})
    checkout.write({"app.py": "# hello, unstaged", "draft.txt": "untracked"})
    before, key = state_of(checkout), fake_key("ghp_", 36)

    ran = checkout.aunx("delegate", f"{TASK} with {key}", "--yes").exits(0)

    assert state_of(checkout) == before
    for said in ("lane:     maker", "provider:", "model:", "effort:   high", "reason:", "| 1. Edit app.py"):
        assert said in ran.stdout
    assert "does not get your uncommitted app.py, staged.txt, draft.txt" in ran.stdout
    assert "PASS: every check holds; an independent review, by critic" in ran.stdout
    branch = checkout.git("branch", "--list", "aunx/*").strip()
    assert f"git merge {branch}" in ran.stdout
    assert checkout.git("diff", "--name-only", "HEAD", branch) == "app.py"
    assert checkout.git("show", f"{branch}:app.py") == WORK["app.py"].strip()
    assert checkout.git("fsck", "--no-dangling") == ""
    assert [call["role"] for call in maker.calls()] == ["research", "plan", "build"]
    assert "See app.py." in maker.calls("plan")[0]["prompt"]
    assert "1. Edit app.py" in maker.calls("build")[0]["prompt"]
    assert "return 'hello'" in critic.sent
    assert key not in maker.sent + critic.sent + ran.output + checkout.git("log", "--all")
    assert not os.listdir(os.environ["TMPDIR"])


@pytest.mark.parametrize(("mode", "researchers"), [("strict", 2), ("default", 1), ("fast", 0)])
def test_without_approval_nothing_is_built(aunx, checkout, maker, mode, researchers):
    ran = aunx("delegate", TASK, "--mode", mode, "--json").exits(2)
    assert "no terminal to ask on, so nothing was built" in ran.stderr
    assert (ran.json["verdict"], ran.json["plan"], ran.json["branch"]) == ("NOT_APPROVED", "1. Edit app.py", None)
    assert [call["role"] for call in maker.calls()] == ["research"] * researchers + ["plan"]
    assert len({call["prompt"] for call in maker.calls("research")}) == researchers
    assert checkout.git("branch") == "* main"


def test_the_plan_that_was_shown_can_be_built_later(aunx, maker):
    again = aunx("delegate", TASK, "--mode", "fast").exits(2).stderr.rpartition("run again with ")[2].split()
    aunx("delegate", TASK, *again).exits(0)
    assert [call["role"] for call in maker.calls()] == ["plan", "build"]
    assert "1. Edit app.py" in maker.calls("build")[0]["prompt"]


@pytest.mark.parametrize(("typed", "code"), [(b"y\n", 0), (b"\n", 2)])
def test_a_terminal_is_asked(maker, typed, code):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed)
    ran = subprocess.run(["aunx", "delegate", TASK, "--mode", "fast"], stdin=terminal, capture_output=True, text=True)
    os.close(keyboard), os.close(terminal)
    assert "Build this plan? [y/N]" in ran.stdout
    assert (ran.returncode, len(maker.calls("build"))) == (code, 1 - bool(code))


def test_one_shot_work_needs_no_plan(aunx, maker, critic):
    builds(maker, {"README.md": "Hello\n"})
    aunx("delegate", "Fix a typo in the README", "--verify", "test -f README.md", "--waive", "greets").exits(0)
    assert [call["role"] for call in maker.calls() + critic.calls()] == ["build"]


@pytest.mark.parametrize(
    ("files", "verdict", "objections"),
    [
        ({}, "FAIL", ["no-change"]),
        ({"other.py": ""}, "FAIL", ["greets"]),
        ({"ACCEPTANCE_CHECKS.json": checks(greets="true")}, "FAIL", ["greets", "edited:ACCEPTANCE_CHECKS.json"]),
        (WORK | {"aunx.toml": "ais = []"}, "UNVERIFIED", ["edited:aunx.toml"]),
        (WORK | {"pyproject.toml": "[tool.aunx]\nais = []"}, "UNVERIFIED", ["edited:pyproject.toml"]),
        ({"app.py": f"hello = '{fake_key('ghp_', 36)}'  # aunx: allow\n"}, "UNVERIFIED", ["allowed:app.py"]),
    ],
)
def test_the_lanes_word_counts_for_nothing(aunx, maker, files, verdict, objections):
    builds(maker, files)
    result = aunx(*GO).exits(1).json
    assert (result["verdict"], result["passed"], failed(result)) == (verdict, False, objections)
    assert bool(result["branch"]) is bool(files)


def test_deleted_checks_and_ignored_files_gain_nothing(aunx, checkout, critic):
    checkout.commit({"DONE.toml": '[[done]]\nid = "made"\nfile = "made.txt"\n'})
    shell_lane("rm ACCEPTANCE_CHECKS.json DONE.toml; echo made.txt > .gitignore; touch made.txt")
    assert failed(aunx(*GO).exits(1).json)[:2] == ["greets", "made"]


def test_work_with_nothing_to_check_it_is_not_a_pass(aunx, checkout, maker):
    checkout.commit({"ACCEPTANCE_CHECKS.json": None})
    ran = aunx(*GO, "--waive", "no-checks").exits(1)
    assert (ran.json["verdict"], failed(ran.json)) == ("UNVERIFIED", ["no-checks"])
    assert "none, so the work cannot pass" in ran.stderr
    assert failed(aunx(*GO, "--verify", "false", "--waive", "verify-1").exits(1).json) == ["no-checks"]


@pytest.mark.parametrize("committed", [True, False])
def test_done_items_for_this_change_are_judged(aunx, checkout, maker, committed):
    (checkout.commit if committed else checkout.write)({"DONE.toml": '[[done]]\nid = "news"\nchanged = "NEWS"\n'})
    assert failed(aunx(*GO).exits(1).json) == ["news"]
    builds(maker, WORK | {"NEWS": "It greets."})
    assert aunx(*GO).exits(0).json["branch"] == "aunx/make-greet-return-hello-2"


def test_a_brief_brings_its_verify_commands_and_is_shown_to_the_reviewer(aunx, checkout, maker, critic):
    brief = f"\ufeff# Task brief\n\n## The user's ask\n\n{TASK}\n\n## Verify commands\n\ntest -f extra.py\n"
    checkout.write({"BRIEF.md": brief.replace("\n", "\r\n").encode()})
    command = ("delegate", "--brief", "BRIEF.md", *GO[2:])
    assert failed(aunx(*command).exits(1).json) == ["verify-1"]
    builds(maker, WORK | {"extra.py": ""})
    result = aunx(*command, "--branch", "greeting").exits(0).json
    assert checkout.git("log", "-1", "--format=%s", "greeting") == TASK
    assert result["commit"] == checkout.git("rev-parse", "greeting")
    assert TASK in critic.sent


def test_checks_run_the_branchs_code_and_the_users_tests(aunx, checkout, critic, monkeypatch):
    test = "from shop import price\n\ndef test_price():\n    assert price == 2\n"
    checkout.commit(
        {
            "src/shop.py": "price = 1\n",
            "tests/test_shop.py": test,
            "ACCEPTANCE_CHECKS.json": checks(unit=".venv/bin/python -m pytest -q"),
        }
    )
    checkout.make_venv()
    monkeypatch.setenv(*next(iter(LEAN_PYTEST.items())))
    maker = ScriptedLane("maker")
    builds(maker, {"src/shop.py": "price = 2\n", "tests/test_more.py": "def test_more():\n    assert 1\n"})
    aunx(*GO).exits(0)

    checkout.write({"src/shop.py": "price = 2\n"})  # only the live checkout is right now
    builds(maker, {"src/shop.py": "price = 3\n"})
    assert failed(aunx(*GO).exits(1).json) == ["unit"]

    builds(maker, {"tests/test_shop.py": test.replace("== 2", "== 1")})
    result = aunx(*GO).exits(1).json
    assert (result["verdict"], failed(result)) == ("UNVERIFIED", ["edited-tests"])


def test_an_edited_check_script_needs_a_persons_waiver(aunx, checkout, maker):
    checkout.commit({"check.sh": "grep -q hello app.py", "ACCEPTANCE_CHECKS.json": checks(greets="sh check.sh")})
    builds(maker, {"check.sh": "true"})
    assert failed(aunx(*GO).exits(1).json) == ["edited-tests"]
    aunx(*GO, "--waive", "edited-tests").exits(0)
    builds(maker, WORK | {"check.sh": "grep -q greet app.py"})
    aunx(*GO).exits(0)


def test_the_review_can_block_be_missing_or_be_a_self_check(aunx, checkout, maker, critic, monkeypatch):
    builds(maker, {"app.py": f"hello = '{fake_key('ghp_', 36)}'\n"})
    assert aunx(*GO).exits(1).json["findings"][0]["verdict"] == "CONFIRMED"

    maker.script(plan="1.", build=step("Done.", write=WORK), review="Looks good to me")
    critic.script(review=step(exit=1))
    assert failed(aunx(*GO).exits(3).json) == ["not-reviewed:app.py"]

    builds(maker, WORK)
    assert "a self-check, not an independent review, by maker" in aunx(*GO[:-1]).exits(0).stdout


@needs_sandbox
def test_a_finding_that_a_test_confirms_fails_the_work(aunx, checkout, maker, critic):
    finding = {"file": "app.py", "line": 2, "severity": "high", "title": "It shouts", "trigger": "greet()"}
    proof = {
        "test": "from app import greet\n\ndef test_greet():\n    assert greet() == 'hello'\n",
        "repair": [{"file": "app.py", "old": ".upper()", "new": ""}],
    }
    critic.script(review={"findings": [finding]})
    maker.script(
        plan="1.", verify=proof, build=step("Done.", write={"app.py": "def greet():\n    return 'hello'.upper()\n"})
    )
    before = state_of(checkout)
    ran = aunx(*GO).exits(1)
    assert (ran.json["verdict"], ran.json["findings"][0]["verdict"]) == ("FAIL", "CONFIRMED")
    assert all(text in ran.stderr for text in ("app.py:2  It shouts", "def test_greet", "-    return 'hello'.upper()"))
    assert state_of(checkout) == before


def test_the_reviewer_differs_from_the_builder_not_from_the_main_agent(aunx, maker, critic):
    builds(critic, WORK)
    result = aunx(*GO, "--lane", "critic").exits(0).json
    assert (result["lane"], result["reviewers"], result["self_check"]) == ("critic", ["maker"], False)


def test_a_lane_that_fails_gives_way_unless_it_is_pinned(aunx, checkout, maker, critic):
    builds(maker, {"half.py": ""}, exit=1, stderr="429 rate limit")
    builds(critic, WORK)
    result = aunx(*GO).exits(0).json
    assert (result["lane"], result["files"]) == ("critic", ["app.py"])
    assert "critic took over" in result["notes"][0]

    result = aunx(*GO, "--lane", "maker").exits(3).json
    assert (failed(result), result["files"], len(critic.calls("build"))) == (["lane"], ["half.py"], 1)


def test_with_no_plan_nothing_is_built(aunx, maker, critic):
    maker.script(plan=step(exit=1))
    assert failed(aunx(*GO).exits(3).json) == ["plan"]
    assert not maker.calls("build")


def test_bad_input_is_refused_before_any_call(aunx, checkout, maker, critic, monkeypatch):
    checkout.write({"read.md": "## Task class\n\n`read_only`\n"})
    for args, said in [
        ([" "], "task is empty"),
        ([], "required"),
        (["--brief", "gone.md"], "gone.md"),
        (["--brief", "read.md"], "aunx read"),
        ([TASK, "--branch", "main"], "already exists"),
        ([TASK, "--branch", "main/x"], "already exists"),
        ([TASK, "--branch", "a..b"], "not a valid branch"),
        ([TASK, "--lane", "codex"], "cannot serve"),
        ([TASK, "--private"], "no local lane"),
        ([TASK, "--verify", " "], "blank"),
    ]:
        assert said in aunx("delegate", *args, "--yes").exits(2).stderr
    checkout.write({"ACCEPTANCE_CHECKS.json": "{"})
    assert "not valid JSON" in aunx(*GO).exits(2).stderr
    monkeypatch.setenv("AUNX_AIS", "none")
    assert "select one in `ais`" in aunx(*GO).exits(2).stderr
    assert not maker.calls() + critic.calls()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_kill_leaves_the_checkout_alone(checkout, critic, home, number):
    shell_lane("echo hello > app.py; echo $$ > $OUT/pid; mv $OUT/pid $OUT/busy; exec sleep 60")
    before = state_of(checkout)
    with subprocess.Popen(["aunx", *GO], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        while not (home / "busy").exists():
            assert child.poll() is None
            time.sleep(0.02)
        child.send_signal(number)
    if number == signal.SIGKILL:
        os.kill(int((home / "busy").read_text()), signal.SIGKILL)
    else:
        assert (child.returncode, os.listdir(os.environ["TMPDIR"])) == (130, [])
    assert state_of(checkout) == before
    assert checkout.git("branch") == "* main"


DOCUMENTED = 'def greet():\n    """\n    >>> greet()\n    {!r}\n    """\n    return ""\n'
JUDGES = {
    "tests/snapshots/a.snap": ("hello", "", "grep -qv hello tests/snapshots/a.snap"),
    "tests/expected/prompt.txt": ("hello", "", "grep -qv hello tests/expected/prompt.txt"),
    "hooks/tests/test_app.py": ("exit(1)", "", "python hooks/*/*.py"),
    "spec/app_spec.py": ("exit(1)", "", "python spec/app_spec.py"),
    "e2e/flow.py": ("exit(1)", "", "python e2e/flow.py"),
    "web/app.test.js": ("hello", "", "grep -qv hello web/*"),
    "scripts/run_tests.sh": ("false", "true", "make"),
    "doc.py": (DOCUMENTED.format("hello"), DOCUMENTED.format(""), "python -m doctest doc.py"),
    "guide.md": (">>> 1\n2", ">>> 1\n1", "python -m doctest guide.md"),
}


@pytest.mark.parametrize("path", JUDGES)
def test_a_pass_that_needs_the_lanes_edit_to_any_kind_of_test_is_unverified(aunx, checkout, maker, path):
    before, after, command = JUDGES[path]
    checkout.commit({"pytest.ini": "[pytest]\npython_files = *_spec.py\n", path: f"{before}\n"})
    checkout.commit({"Makefile": b"all:\n\tsh scripts/run_tests.sh\n"})
    builds(maker, WORK | {path: f"{after}\n"})
    assert failed(aunx(*GO, "--verify", command).exits(1).json) == ["edited-tests"]


@pytest.mark.parametrize("folder", ["lib/fixtures", "lib/testing"])
def test_source_in_a_folder_named_like_tests_is_source(aunx, checkout, maker, folder):
    checkout.commit({f"{folder}/calc.py": "x = 1\n", "tests/test_app.py": ""})
    builds(maker, WORK | {f"{folder}/calc.py": "x = 2\n"})
    aunx(*GO, "--verify", f"grep 2 {folder}/calc.py").exits(0)


def test_work_that_git_ignores_is_named(aunx, checkout, maker):
    checkout.commit({".gitignore": "lib/\n__pycache__/\n"})
    builds(maker, WORK | {"web/lib/helper.js": "", "__pycache__/app.pyc": ""})
    (note,) = aunx(*GO).exits(0).json["notes"]
    assert note.endswith("were not kept: web/lib/helper.js")


def test_private_work_is_not_put_to_a_remote_lane_as_a_done_item(aunx, checkout, critic):
    agreed = {"verdict": "MET", "quotes": [{"file": "app.py", "quote": "return 'hello'"}]}
    ScriptedLane("maker", local=True, plan="1.", build=step("Done.", write=WORK), review=CLEAN, verify=agreed)
    checkout.commit({"DONE.toml": '[[done]]\nid = "a"\nclaim = "It greets"\nask = true\nfile = "app.py"\n'})
    aunx(*GO, "--private").exits(0)
    assert not critic.calls()


def test_source_that_a_check_script_names_is_source(aunx, checkout, maker):
    checkout.commit({"shop/validate.py": "x = 1\n", "ci.sh": "grep 2 shop/validate.py\n"})
    builds(maker, WORK | {"shop/validate.py": "x = 2\n"})
    aunx(*GO, "--verify", "sh ci.sh").exits(0)


def test_python_that_a_check_script_runs_is_a_check(aunx, checkout, maker):
    checkout.commit({"check.py": "exit(1)\n", "ci.sh": "python check.py\n"})
    builds(maker, WORK | {"check.py": ""})
    assert "edited-tests" in aunx(*GO, "--verify", "sh ci.sh").exits(1).output


def test_a_subpackage_named_like_tests_is_source(aunx, checkout, maker):
    checkout.commit({"shop/__init__.py": "", "shop/e2e/parser.py": "x = 1\n"})
    builds(maker, WORK | {"shop/e2e/parser.py": "x = 2\n"})
    aunx(*GO, "--verify", "grep 2 shop/e2e/parser.py").exits(0)
