"""Each way that a test can fail, pass or mislead."""

import socket

from aunx.cli.main import main
from aunx.proof import report
from aunx.proof.prove import Proof, TestVerdict
from aunx.proof.trial import run_trials
from tests.proof.conftest import BUGGY, FIXED, SOURCE, TEST, TEST_FILE, TEST_ID, prove, verdicts

OLD = """
    import ctypes, os, sys
    LIMIT = 1
    def pages(items, size): return items // size
    def first(items): return items[1]
    def find(name): return None
    def quit(): sys.exit(3)
    def leave(): os._exit(0)
    def crash(): ctypes.string_at(0)
    def spin():
        while True: pass
    def slip(): return pages(1, 1, round=True)
    def forward(**options): return pages(1, 1, **options)
    def lazy(): import pager.nowhere
    class Book:
        def __init__(self, titled=False):
            if titled: self.title = "a"
        def size(self): return self.length
"""
NEW = """
    LIMIT = 2
    def pages(items, size, round=True): return -(-items // size)
    def first(items): return items[0]
    def find(name): return Book()
    def quit(): pass
    def leave(): pass
    def crash(): pass
    def spin(): pass
    def slip(): return pages(1, 1, round=True)
    def forward(**options): return pages(1, 1, **options)
    def lazy(): pass
    def brand_new(): pass
    class Book:
        def __init__(self, titled=False):
            self.title, self.length = "a", 1
            self.author = "b"
        def size(self): return self.length
        def open(self): pass
"""
TESTS = """
    import dis, inspect, pathlib, subprocess, sys, time, unittest
    from unittest import mock
    import pytest
    import pager

    def test_real_assertion(): assert pager.pages(5, 2) == 3
    def test_real_exception(): pager.first([1])
    def test_real_constant(): assert pager.LIMIT == 2
    def test_real_none(): pager.find("a").title
    def test_real_system_exit(): pager.quit()
    def test_real_crash(): pager.crash()
    def test_real_hang(): pager.spin()
    def test_real_wrong_keyword_inside(): pager.slip()
    def test_real_wrong_import_inside(): pager.lazy()
    def test_real_attribute_inside(): pager.Book().size()
    def test_real_attribute_left_unset(): pager.Book().title
    @pytest.mark.parametrize("now", [time.time_ns()])
    def test_real_clock_in_id(now): assert pager.pages(5, 2) == 3
    class Cases(unittest.TestCase):
        def test_real_subtest(self):
            for items in (5, 6):
                with self.subTest(items): self.assertEqual(pager.pages(items, 2), 3)

    def test_same(): assert pager.pages(4, 2) == 2

    def test_api_function(): pager.brand_new()
    def test_api_method(): pager.Book().open()
    def test_api_attribute(): pager.Book().author
    def test_api_import(): from pager import brand_new
    def test_api_keyword(): pager.pages(1, 1, round=True)
    def test_api_keyword_passed_on(): pager.forward(round=True)
    def test_api_positional(): pager.pages(1, 1, True)
    def test_api_hasattr(): assert hasattr(pager, "brand_new")
    def test_api_monkeypatch(monkeypatch): monkeypatch.setattr(pager, "brand_new", None)
    def test_api_mock():
        with mock.patch("pager.brand_new"): pass

    def test_text_file(): assert "-(-" in pathlib.Path(pager.__file__).read_text()
    def test_text_inspect(): pager.pages(1, 1); assert "-(-" in inspect.getsource(pager.pages)
    def test_text_code(): assert "round" in pager.pages.__code__.co_varnames
    def test_text_bytecode(): assert "NEGATIVE" in dis.Bytecode(pager.pages).dis()
    def test_text_grep(): subprocess.run(["grep", "-q", "brand_new", pager.__file__], check=True)

    def test_exit_project(): pager.leave()
    def test_exit_test(): pager.LIMIT == 2 or sys.exit(1)
    def test_exit_pytest(): pager.LIMIT == 2 or pytest.exit("enough", returncode=0)

    @pytest.fixture
    def book(): return pager.first([1])
    def test_fixture_function(book): pass
    class Prepared(unittest.TestCase):
        def setUp(self): pager.first([1])
        def test_fixture_method(self): pass

    @pytest.mark.skipif(pager.LIMIT == 1, reason="old")
    def test_skipped_before(): pass
    @pytest.mark.xfail
    def test_skipped_xfail(): assert False
"""
REASONS = {"api": "missing API", "text": "source text", "exit": "early exit", "fixture": "fixture", "skipped": "skip"}


def test_only_a_failure_of_behaviour_is_confirmed(buggy):
    buggy.commit({SOURCE: OLD, "aunx.toml": "test_timeout = 3"})
    buggy.write({SOURCE: NEW, TEST_FILE: TESTS})
    verdict, tests = prove(buggy, exits=0)
    assert verdict == "CONFIRMED"
    assert len(tests) == TESTS.count("def test_")
    expected = {"real": "CONFIRMED", "same": "NOT_REPRODUCED"}
    assert verdicts(tests) == {name: expected.get(name.split("_")[1], "INCONCLUSIVE") for name in tests}
    assert [name for name, test in tests.items() if REASONS.get(name.split("_")[1], "") not in test["reason"]] == []
    assert (tests["test_real_hang"]["failure"], tests["test_real_crash"]["failure"]) == ("hang", "crash")


def test_a_test_that_still_fails_spoils_the_proof(fixed):
    fixed.write(
        {
            TEST_FILE: TEST + "def test_more():\n    assert pages(1, 1) == 7\n",
            "tests/test_new.py": "from pager.extra import X\ndef test_new(): pass\n",
            "src/pager/extra.py": "X = 1\n",
        }
    )
    verdict, tests = prove(fixed, exits=1)
    assert verdict == "INCONCLUSIVE"
    assert [(test["verdict"], test["before"], test["after"]) for test in tests.values()] == [
        ("INCONCLUSIVE", "error", "passed"),
        ("CONFIRMED", "failed", "passed"),
        ("INCONCLUSIVE", "failed", "failed"),
    ]
    assert "collection error: ModuleNotFoundError" in tests["test_new"]["reason"]


def test_a_test_module_that_cannot_be_collected_spoils_the_proof(fixed):
    fixed.write({"tests/test_broken.py": "def test_it(:\n"})
    verdict, tests = prove(fixed, exits=1)
    assert (verdict, tests["tests/test_broken.py"]["after"]) == ("INCONCLUSIVE", "error")


def test_flakiness_in_a_call_or_an_import_is_not_proof(fixed):
    flaky = """
        import os, pathlib, pager
        def turn(name):
            with open(os.path.join(os.environ["TMPDIR"], name), "a") as file:
                return file.tell() + 0 * file.write("x")
        AT_IMPORT = turn("import")
        def test_call(): assert turn("call") % 2 or pager.pages(5, 2) == 3
        def test_import(): assert AT_IMPORT % 2 or pager.pages(5, 2) == 3
    """
    fixed.write({TEST_FILE: flaky})
    verdict, tests = prove(fixed, exits=1)
    assert verdict == "INCONCLUSIVE"
    assert ["flaky" in test["reason"] for test in tests.values()] == [True, True]


def test_state_made_at_import_does_not_look_flaky(fixed):
    seeded = """
        import os, random, tempfile, pager
        random.seed(1)
        FOLDER = tempfile.mkdtemp()
        def test_it():
            os.mkdir(FOLDER + "/once")
            assert random.randrange(10**9) == random.Random(1).randrange(10**9)
            assert pager.pages(5, 2) == 3
    """
    fixed.write({TEST_FILE: seeded})
    assert prove(fixed, exits=0)[0] == "CONFIRMED"


def test_the_two_sides_do_not_fail_each_other_over_a_port(fixed):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    serving = f"""
        import socket, time, pager
        def test_it():
            with socket.create_server(("127.0.0.1", {port})):
                time.sleep(0.3)
    """
    fixed.write({TEST_FILE: serving})
    assert prove(fixed, exits=1)[0] == "NOT_REPRODUCED"


def test_a_bug_that_needs_a_hash_seed_is_found_and_the_seed_is_kept(buggy):
    listing = "def names():\n    return {}({{'a', 'b'}})\n"
    lucky = buggy.run("python", "-c", "print(list({'a', 'b'}))", env={"PYTHONHASHSEED": "0"}).stdout.strip()
    fix = listing.format("sorted") if lucky == "['a', 'b']" else "def names():\n    return sorted('ab')[::-1]\n"
    buggy.commit({SOURCE: listing.format("list")})
    buggy.write({SOURCE: fix, TEST_FILE: f"import pager\ndef test_order():\n    assert pager.names() == {lucky}\n"})
    assert prove(buggy, "--seed", "0", exits=1)[0] == "NOT_REPRODUCED"
    seed = prove(buggy, "--record", exits=0)[1]["test_order"]["seed"]
    assert seed != 0
    assert f"seed = {seed}\n" in next(buggy.root.glob(".aunx/findings/*.toml")).read_text()


def test_a_timeout_close_to_the_time_with_the_fix_is_no_hang(fixed):
    slow = "import time, pager\ndef test_it():\n    time.sleep(1 if pager.pages(5, 2) == 3 else 600)\n"
    fixed.write({TEST_FILE: slow, "aunx.toml": "test_timeout = 2"})
    assert prove(fixed, exits=1)[0] == "INCONCLUSIVE"


def test_a_change_in_compiled_code_cannot_be_told(fixed):
    fixed.write({"src/pager/speed.c": "int x;\n"})
    assert "compiled code (src/pager/speed.c)" in prove(fixed, exits=1)[1]["test_last_page"]["reason"]


def test_a_changed_test_helper_is_not_a_fix(buggy):
    buggy.commit({"tests/helper.py": "WANTED = 9\n"})
    test = "import helper, pager\ndef test_it():\n    assert pager.pages(4, 2) == helper.WANTED\n"
    buggy.write({SOURCE: BUGGY + "# a remark\n", "tests/helper.py": "WANTED = 2\n", TEST_FILE: test})
    assert prove(buggy, exits=1)[0] == "NOT_REPRODUCED"


def test_a_tests_input_outside_the_test_folders_is_not_a_fix(buggy):
    reader = "def load(path): return open(path).read()\ndef page(): return load(__path__[0] + '/page.html')\n"
    buggy.commit({SOURCE: reader, "src/pager/page.html": "old", "notes/wanted.txt": "1", "fixtures/a.txt": "1"})
    tests = """
        import pager
        def test_edited(): assert pager.page() and open("notes/wanted.txt").read() == "2"
        def test_added(): pager.load("samples/new.txt")
        def test_fixture(): assert pager.load("fixtures/a.txt") == "2"
        def test_template(): assert pager.page() == "new", "page.html"
    """
    buggy.write(dict.fromkeys(["notes/wanted.txt", "samples/new.txt", "fixtures/a.txt"], "2"))
    buggy.write({"src/pager/page.html": "new", TEST_FILE: tests})
    found = list(verdicts(prove(buggy, exits=0)[1]).values())
    assert found == ["INCONCLUSIVE", "INCONCLUSIVE", "NOT_REPRODUCED", "CONFIRMED"]


def test_named_tests_a_base_and_the_report(fixed):
    fixed.write({TEST_FILE: TEST + "def test_other():\n    assert False\n"})
    fixed.commit({SOURCE: FIXED})
    fixed.git("add", "-A")
    fixed.commit({})
    assert "name its parent with --base" in fixed.aunx("prove", TEST_ID).exits(1).stdout
    assert "name its parent with --base" in fixed.aunx("prove").exits(1).stdout
    shown = fixed.aunx("prove", "test_pager.py::test_last_page", "--base", "HEAD~2", cwd="tests").exits(0).stdout
    assert shown.startswith("CONFIRMED: 1 of 1 failed without the change and passed with it")
    assert f"- CONFIRMED `{TEST_ID}` (before: failed, after: passed)" in shown
    assert "```text\ntests/test_pager.py:5: in test_last_page\n    assert pages(5, 2) == 3\nE   " in shown


def test_a_long_report_keeps_the_test_that_spoils_the_proof(capsys):
    alike = {"verdict": "INCONCLUSIVE", "before": "error", "after": "passed", "reason": "the same"}
    tests = [TestVerdict(id=f"test_{number}", **alike) for number in range(300)]
    tests.append(TestVerdict(id="test_`red`\n", **alike | {"after": "failed"}))
    report.show(Proof(verdict="INCONCLUSIVE", reason="why", base="abc", tests=tests))
    lines = capsys.readouterr().out.splitlines()
    assert lines[2] == "- INCONCLUSIVE `` test_`red`\\x0a `` (before: error, after: failed)"
    assert lines[8:] == ["- INCONCLUSIVE 298 more tests; `--json` lists all"]


def test_a_repository_with_no_commit(checkout):
    assert "no commit yet" in checkout.aunx("prove").exits(2).stderr


def test_nothing_to_run_and_bad_arguments(buggy):
    assert prove(buggy, exits=1) == ("INCONCLUSIVE", {})
    buggy.write({TEST_FILE: TEST})
    assert prove(buggy, f"{TEST_FILE}::test_typo", exits=1)[1]["test_typo"]["reason"] == "no such test"
    assert "no such file" in buggy.aunx("prove", "tests/nope.py").exits(2).stderr
    assert "git fetch" in buggy.aunx("prove", "--base", "nope").exits(2).stderr
    assert "--python names nope" in buggy.aunx("prove", "--python", "nope").exits(2).stderr
    assert "did not run as Python" in buggy.aunx("prove", "--python", "true").exits(2).stderr


def test_the_two_sides_do_not_fail_each_other_over_a_database(fixed, tmp_path):
    sharing = f"""
        import sqlite3, time, pager, pytest
        @pytest.fixture
        def database():
            connection = sqlite3.connect({str(tmp_path / "shared.db")!r}, timeout=0)
            connection.execute("begin exclusive")
            yield
            connection.close()
        def test_it(database):
            time.sleep(0.3)
            assert pager.pages(5, 2) == 3
    """
    fixed.write({TEST_FILE: sharing})
    assert prove(fixed, exits=0)[0] == "CONFIRMED"


def test_a_missing_name_in_a_task_group_is_still_a_missing_name(fixed):
    grouped = """
        import asyncio, pager
        def run(work):
            async def task(): work()
            async def main():
                async with asyncio.TaskGroup() as group:
                    group.create_task(task())
            asyncio.run(main())
        def test_new(): run(lambda: pager.first())
        def test_old(): run(lambda: 1 / (pager.pages(5, 2) - 2))
    """
    fixed.write({SOURCE: f"{FIXED}def first(): pass\n", TEST_FILE: grouped})
    assert verdicts(prove(fixed, exits=0)[1]) == {"test_new": "INCONCLUSIVE", "test_old": "CONFIRMED"}


def test_a_doctest_in_the_source_proves_a_fix_only_if_it_was_there_before(buggy):
    def documented(source, result):
        return source.replace(":\n", f':\n    """\n    >>> pages(5, 2)\n    {result}\n    """\n', 1)

    buggy.commit({"pytest.ini": "[pytest]\naddopts = --doctest-modules\n", SOURCE: documented(BUGGY, 3)})
    buggy.write({SOURCE: documented(FIXED, 3)})
    assert prove(buggy, SOURCE, exits=0)[0] == "CONFIRMED"
    buggy.write({SOURCE: documented(f"{BUGGY}A = 1\n", 2)})
    assert "its own version" in prove(buggy, SOURCE, exits=1)[1]["pager.pages"]["reason"]


def test_a_test_that_needs_an_ignored_dotenv_is_told_so(fixed):
    fixed.write({".gitignore": ".env\n", ".env": "A=1\n", TEST_FILE: f"open('.env').close()\n{TEST}"})
    assert "no untracked .env" in prove(fixed, exits=1)[1]["test_last_page"]["reason"]


def test_a_source_file_is_not_taken_for_the_ledger_by_its_name(checkout):
    source = "app.aunx/findings/pager.py"
    checkout.commit({source: BUGGY})
    checkout.make_venv("app.aunx/findings")
    checkout.write({source: FIXED, TEST_FILE: TEST})
    assert prove(checkout, "--record", exits=0)[0] == "CONFIRMED"


def test_every_run_without_the_change_keeps_to_a_short_test_timeout(buggy, monkeypatch):
    def note_and_run(project, trials, **options):
        timeouts.extend(trial.timeout for trial in trials if trial.seed)
        return run_trials(project, trials, **options)

    timeouts = []
    monkeypatch.setattr("aunx.proof.prove.run_trials", note_and_run)
    monkeypatch.setattr("aunx.proof.prove._OTHER_SEEDS", 1)
    buggy.commit({"aunx.toml": "test_timeout = 9\n", SOURCE: FIXED})
    buggy.write({SOURCE: f"{FIXED}A = sorted([])\n", TEST_FILE: TEST})
    assert (main(["prove"]), timeouts) == (1, [9])
