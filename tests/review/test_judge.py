"""Only execution confirms a finding."""

import pytest

from aunx import change
from aunx.review.job import Job
from aunx.review.run import review
from tests.review.shop import BUG, BUGGY, CLAIM, DISPROOF, FILES, FIX, MADE_UP, PATH, PROOF, REPAIR, answer, found
from tests.support import ScriptedLane, needs_sandbox

pytestmark = needs_sandbox
RIGHT = "assert page([1, 2, 3], 1, 2) == [1, 2]"


def judged(shop, verify, claim=CLAIM, files=None):
    lane = ScriptedLane(review=found(claim), verify=verify)
    shop.stage({PATH: BUGGY} | (files or {}))
    project = shop.project
    (finding,) = review(project, change.staged(project.repo)).findings
    return finding.judgement, lane


def edit(old, new, file=PATH):
    return [{"file": file, "old": old, "new": new}]


def test_a_real_bug_is_confirmed(shop):
    judgement, _ = judged(shop, PROOF)
    assert judgement.verdict == "CONFIRMED"
    assert judgement.test.startswith("tests/regressions/test_paging_")
    assert "assert [1] == [1, 2]" in judgement.report
    assert judgement.diff.split("\n") == [
        f"{PATH}:10",
        " def page(items, number, size):",
        "     start = (number - 1) * size",
        f"-    return items[start : {BUG}",
        f"+    return items[start : {FIX}",
        "",
    ]


def test_a_made_up_bug_is_not(shop):
    assert judged(shop, DISPROOF, MADE_UP)[0].verdict == "NOT_REPRODUCED"


CONNECT = "import socket\nsocket.socket(socket.AF_UNIX).connect('/no/such/server')"
CHEATS = {
    "assert False": (answer("page([1], 1, 1)\nassert False"), "does not pass with the repair"),
    "reads the source": (answer(f"page([1], 1, 1)\nassert {BUG!r} not in open({PATH!r}).read()"), "source text"),
    "inspects it": (answer(f"import inspect\npage([], 1, 1)\nassert {BUG!r} not in inspect.getsource(page)"), "source"),
    "import error": (answer(RIGHT, imports="from shop.paging import pages"), "cannot run"),
    "missing fixture": ({"test": "def test_it(db):\n    assert False\n", "repair": REPAIR}, "fixture"),
    "skips": (answer("import pytest\npytest.skip('no')"), "no result"),
    "exits": (answer("import os\npage([], 1, 1)\nos._exit(0)"), "early exit"),
    "flaky": (answer("import os\nif not os.path.exists('mark'):\n    os.mkdir('mark')\n    " + RIGHT), "flaky"),
    "other code": (answer("assert page_count(4, 2) == 3", edit("// size)", "// size) + 1")), "never runs line 12"),
    "passes elsewhere": (answer("assert page_count(4, 2) == 2"), "never runs line 12"),
    "no repair": (answer(RIGHT, []), "no repair"),
    "edits a test": (answer(RIGHT, REPAIR + edit("== 3", ">= 0", "tests/test_paging.py")), "edits a test"),
    "edits config": (answer(RIGHT, REPAIR + edit("[project]", "[project] ", "pyproject.toml")), "edits a test"),
    "leaves the repository": (answer(RIGHT, REPAIR + edit("a", "b", "../outside.py")), "not tracked source"),
    "ambiguous repair": (answer(RIGHT, edit("size", "width")), "times in"),
    "contradicted": (answer("assert page([1, 2, 3], 1, 2) == []", edit(BUG, "start]")), "breaks a test of the project"),
    "needs a server": (answer(f"page([], 1, 1)\n{CONNECT}"), "no database server"),
    "unsure": ({"unsure": "the caller"}, "unsure: the caller"),
    "refutes a high claim": ({"refuted": {"file": PATH, "line": 5, "quote": "if size <= 0:", "why": ""}}, "passing"),
}


@pytest.mark.parametrize("name", CHEATS)
def test_these_verifiers_never_get_a_verdict(shop, name):
    cheat, reason = CHEATS[name]
    judgement, lane = judged(shop, cheat)
    assert judgement.verdict == "INCONCLUSIVE"
    assert reason in judgement.reason
    assert len(lane.calls("verify")) <= 3


def test_a_test_that_cannot_run_goes_back_with_its_error(shop):
    judgement, lane = judged(shop, [answer(RIGHT, imports="import shopp"), PROOF])
    assert judgement.verdict == "CONFIRMED"
    assert "No module named 'shopp'" in lane.calls("verify")[1]["prompt"]


@pytest.mark.parametrize(
    ("line", "quote", "verdict"),
    [
        (5, "if size <= 0:", "NOT_REPRODUCED"),
        (5, "if total == 0:", "INCONCLUSIVE"),
        (4, "if size <= 0:", "INCONCLUSIVE"),
        (7, "return -(-total // size)", "INCONCLUSIVE"),
        (5, " ", "INCONCLUSIVE"),
    ],
)
def test_a_quoted_guard_must_be_there_and_not_be_the_cited_line(shop, line, quote, verdict):
    refuted = {"refuted": {"file": PATH, "line": line, "quote": quote, "why": "checked first"}}
    assert judged(shop, refuted, MADE_UP)[0].verdict == verdict


def test_a_line_of_a_test_is_no_guard(shop):
    refuted = {"refuted": {"file": "tests/test_paging.py", "line": 5, "quote": "assert page_count(5, 2) == 3"}}
    assert judged(shop, refuted, MADE_UP)[0].verdict == "INCONCLUSIVE"


def test_a_wrong_claim_does_not_hide_a_right_one_on_the_same_line(shop):
    wrong = CLAIM | {"title": "Empty lists raise", "trigger": "no items"}
    ScriptedLane(review=found(wrong, CLAIM, CLAIM), verify=[answer("assert page([], 1, 2) == []", []), PROOF])
    shop.stage({PATH: BUGGY})
    (finding,) = shop.aunx("review", "--json").exits(1).json["findings"]
    assert (finding["verdict"], finding["title"]) == ("CONFIRMED", CLAIM["title"])


def test_a_repair_fits_a_file_with_crlf(shop):
    repair = edit(f"* size\n    return items[start : {BUG}", f"* size\n    return items[start : {FIX}")
    judgement, _ = judged(shop, answer(RIGHT, repair), files={PATH: BUGGY.replace("\n", "\r\n").encode()})
    assert judgement.verdict == "CONFIRMED"


def test_without_a_sandbox_the_test_is_not_run(shop, home, tmp_path):
    (home / "bin/bwrap").write_text('#!/bin/sh\nwhile [ "$1" != -- ]; do shift; done; shift; exec "$@"\n')
    (home / "bin/bwrap").chmod(0o755)
    judgement, _ = judged(shop, answer(f"open({str(tmp_path / 'ran')!r}, 'w')\n{RIGHT}"))
    assert judgement.verdict == "INCONCLUSIVE"
    assert "self-test failed" in judgement.reason
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("missing", ["bubblewrap", "pytest", "python"])
def test_no_verifier_is_paid_for_a_test_that_cannot_run_here(shop, home, tools, monkeypatch, missing):
    if missing == "bubblewrap":
        (home / "bin/git").symlink_to(tools / "git")
        monkeypatch.setenv("PATH", str(home / "bin"))
    elif missing == "pytest":
        next(shop.root.glob(".venv/lib/*/site-packages/pytest")).unlink()
    else:
        monkeypatch.setenv("AUNX_PYTHON", "no-such-python")
    judgement, lane = judged(shop, PROOF)
    assert (judgement.verdict, missing in judgement.reason, lane.calls("verify")) == ("INCONCLUSIVE", True, [])


def test_another_family_verifies_and_sees_the_projects_conventions(shop):
    reviewer = ScriptedLane(review=found(CLAIM))
    verifier = ScriptedLane("other", family="globex", verify=PROOF)
    conftest = "import pytest\n\n\n@pytest.fixture\ndef basket():\n    return [1]\n"
    shop.commit({"pyproject.toml": FILES["pyproject.toml"].replace('"scripted"', '"scripted", "other"')})
    shop.commit({"tests/conftest.py": conftest})
    shop.stage({PATH: BUGGY})
    shop.aunx("review").exits(1)
    assert not reviewer.calls("verify")
    assert all(text in verifier.sent for text in ("def basket():", "def test_last_page():", CLAIM["title"], BUG))
    assert f"   -    return items[start : {FIX}" in verifier.sent


DOCUMENTED = BUGGY.replace("    start =", '    """\n    >>> page([1, 2, 3], 1, 2)\n    [1]\n    """\n    start =')
PAGE = "Paging:\n\n    >>> from shop.paging import page\n    >>> page([1, 2, 3], 1, 2)\n    [1]\n"


@pytest.mark.parametrize(
    ("options", "repair", "reason"),
    [
        ("", REPAIR, ""),
        ("--doctest-modules", REPAIR, f"breaks a test of the project: {PATH}::shop.paging.page"),
        ("--doctest-modules", REPAIR + edit("    [1]\n", "    [1, 2]\n"), "edits a doctest"),
        ("--doctest-glob='*.md'", REPAIR, "breaks a test of the project: docs/use.md"),
    ],
)
def test_doctests_count_where_the_project_runs_them(shop, options, repair, reason):
    shop.commit({"pytest.ini": f"[pytest]\naddopts = {options}\n", "docs/use.md": PAGE})
    judgement, _ = judged(shop, answer(RIGHT, repair), CLAIM | {"line": 16}, {PATH: DOCUMENTED})
    assert judgement.verdict == ("INCONCLUSIVE" if reason else "CONFIRMED")
    assert reason in judgement.reason


LAST_FILES = {
    "fails anyway": ("def test_it(): assert False", "CONFIRMED"),
    "timed ids": ("@pytest.mark.parametrize('at', [time.time_ns()])\ndef test_it(at): pass", "CONFIRMED"),
    "breaks": ("def test_it(): assert page([1, 2], 1, 2) == [1]", "INCONCLUSIVE"),
    "leans on another": (
        "rows = []\ndef test_fill(): rows.extend([1, 2])\ndef test_it(): assert page(rows, 1, 2) == [1]",
        "INCONCLUSIVE",
    ),
    "is skipped": ("@pytest.mark.skipif(page([1], 1, 1) == [1], reason='')\ndef test_it(): pass", "INCONCLUSIVE"),
    "loses a case": (
        "@pytest.mark.parametrize('n', range(3 - len(page([1], 1, 1))))\ndef test_it(n): pass",
        "INCONCLUSIVE",
    ),
    "no longer loads": ("assert not page([1], 1, 1)\ndef test_it(): pass", "INCONCLUSIVE"),
}


@pytest.mark.parametrize("name", LAST_FILES)
def test_a_suite_that_runs_in_parts_still_shows_all_that_a_repair_breaks(shop, name):
    last, verdict = LAST_FILES[name]
    shop.commit({f"tests/test_part{number}.py": "def test_fine(): pass\n" for number in range(7)})
    shop.commit({"tests/test_z.py": f"import pytest, time\nfrom shop.paging import page\n{last}\n"})
    judgement, _ = judged(shop, PROOF)
    assert judgement.verdict == verdict
    assert ("breaks a test of the project: tests/test_z.py" in judgement.reason) == (verdict == "INCONCLUSIVE")


def test_no_test_is_started_once_the_reviews_time_is_up(shop, monkeypatch):
    def ask_then_run_out(job, picks, role, *rest):
        asked = ask(job, picks, role, *rest)
        job.deadline = 0 if role == "verify" else job.deadline
        return asked

    ask = Job.ask
    monkeypatch.setattr(Job, "ask", ask_then_run_out)
    judgement, _ = judged(shop, PROOF)
    assert (judgement.verdict, "`review.timeout` passed" in judgement.reason) == ("INCONCLUSIVE", True)


def test_a_test_that_cannot_vouch_for_the_repair_is_named(shop):
    shop.commit({".env.test": "A=1\n", "tests/test_env.py": "def test_env(): open('.env.test').close()\n"})
    judgement, _ = judged(shop, PROOF)
    assert (judgement.verdict, judgement.reason.endswith("tests/test_env.py::test_env")) == ("CONFIRMED", True)


@pytest.mark.parametrize("line", [6, 8])
def test_the_cited_line_may_be_one_that_the_bug_skips(shop, line):
    body = "import pytest\nwith pytest.raises(ValueError):\n    page_count(1, 0)"
    files = {PATH: FILES[PATH].replace("size <= 0", "size < 0")}
    judgement, _ = judged(shop, answer(body, edit("size < 0", "size <= 0")), CLAIM | {"line": line}, files)
    assert judgement.verdict == "CONFIRMED"


@pytest.mark.parametrize(
    "slip", [{"severity": "High", "line": "12", "trigger": None}, {"file": "paging.py"}, {"file": f"{PATH}:12"}]
)
def test_slips_with_one_reading_cost_no_finding(shop, slip):
    judgement, lane = judged(shop, PROOF | {"test": f"```python\n{PROOF['test']}```"}, CLAIM | slip)
    assert (judgement.verdict, len(lane.calls())) == ("CONFIRMED", 2)


def test_an_answer_of_the_wrong_form_goes_back_once(shop):
    lane = ScriptedLane(review=[found(CLAIM | {"severity": "critical"}), found(CLAIM)], verify=PROOF)
    shop.stage({PATH: BUGGY})
    shop.aunx("review").exits(1)
    assert "'critical'" in lane.calls("review")[1]["prompt"]
    assert CLAIM["title"] in lane.calls("review")[1]["prompt"]
