from pathlib import Path

import pytest

from tests.claims.support import assert_verdicts
from tests.support import LEAN_PYTEST


@pytest.fixture(autouse=True)
def lean(home, monkeypatch):
    for name, value in LEAN_PYTEST.items():
        monkeypatch.setenv(name, value)


def test_only_a_test_that_ran_and_passed_is_met(checkout, tmp_path):
    checkout.make_venv()
    checkout.write(
        {
            "conftest.py": f"open({str(tmp_path / 'sessions')!r}, 'a').write('x')",
            "tests/test_broken.py": "import absent",
            "tests/test_empty.py": "",
            "tests/test_off.py": "import pytest\npytest.importorskip('absent')\ndef test_a(): pass",
            "tests/test_a.py": """
                import pytest
                def test_good(): pass
                def test_good_not(): assert 1 == 2
                @pytest.mark.skip(reason="later")
                def test_skipped(): pass
                @pytest.mark.xfail
                def test_expected(): assert False
                @pytest.mark.parametrize("n", [1, pytest.param(2, marks=pytest.mark.skip)])
                def test_some(n): pass
                def test_fixture(unknown): pass
                class TestAll:
                    def test_one(self): pass
                    def test_two(self): pass
                """,
        }
    )
    cases = [
        ("MET", "1 test passed", "./tests/test_a.py::test_good"),
        ("MET", "2 tests passed", "tests/test_a.py::TestAll"),
        ("MET", "1 test passed", "tests/test_a.py::test_some[1]"),
        ("NOT_MET", "assert 1 == 2", "tests/test_a.py::test_good_not"),
        ("NOT_MET", "test_good_not failed", "tests/test_a.py"),
        ("NOT_MET", "no such test", "tests/test_a.py::test_goo"),
        ("NOT_MET", "no such", "tests/test_absent.py::test_a"),
        ("NOT_MET", "no such test", "tests/test_empty.py"),
        ("UNVERIFIABLE", "later", "tests/test_a.py::test_skipped"),
        ("UNVERIFIABLE", "skipped", "tests/test_a.py::test_expected"),
        ("UNVERIFIABLE", "test_some[2] was skipped", "tests/test_a.py::test_some"),
        ("UNVERIFIABLE", "fixture", "tests/test_a.py::test_fixture"),
        ("UNVERIFIABLE", "collection error", "tests/test_broken.py::test_a"),
        ("UNVERIFIABLE", "skipped", "tests/test_off.py::test_a"),
    ]
    assert_verdicts([(verdict, words, {"test": id}) for verdict, words, id in cases])
    assert (tmp_path / "sessions").read_text() == "x"


def test_fails_before_runs_todays_tests_on_the_old_source(checkout):
    base = checkout.commit({"src/shop.py": "def total(): return 1\n"})
    checkout.make_venv()
    checkout.write(
        {
            "src/shop.py": "def total(): return 2\ndef added(): return 3\n",
            "tests/test_a.py": "import shop\ndef test_real(): assert shop.total() == 2\ndef test_idle(): shop.total()",
            "tests/test_b.py": "from shop import added\ndef test_new(): assert added() == 3",
        }
    )
    cases = [
        ("MET", "assert 1 == 2", "tests/test_a.py::test_real"),
        ("NOT_MET", "already held", "tests/test_a.py::test_idle"),
        ("MET", "cannot import name 'added'", "tests/test_b.py::test_new"),
    ]
    assert_verdicts([(verdict, words, {"test": id, "fails_before": True}) for verdict, words, id in cases], base)


def test_outside_git_and_a_test_that_ends_the_run():
    Path("plain").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir("plain")
        Path("test_a.py").write_text("import os\ndef test_good(): pass\ndef test_leaves(): os._exit(0)")
        assert_verdicts(
            [
                ("MET", "passed", {"test": "test_a.py::test_good"}),
                ("UNVERIFIABLE", "early exit", {"test": "test_a.py::test_leaves"}),
            ]
        )
        assert sorted(path.name for path in Path().iterdir()) == ["DONE.toml", "test_a.py"]
