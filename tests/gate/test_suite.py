"""What is listed of the project's own tests."""

from tests.gate.projects import CHECKS, checks, gate, noted

TESTS = """
import pytest

def test_kept(): assert 1
def test_moved(): assert 2
def test_renamed(): assert 3
@pytest.mark.skip
def test_skipped_before(): assert 4

class TestCart:
    def test_gone(self): assert 5
"""
START = {
    CHECKS: checks(easy="true"),
    "tests/test_a.py": TESTS,
    "tests/test_b.py": "def test_whole_file(): assert 6\n",
    "tests/conftest.py": "collect_ignore = ['old.py']\n",
    "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "-q -m \'not slow\'"\ntestpaths = ["tests", "more"]\n',
    ".github/workflows/ci.yml": "run: aunx gate\n",
}


def test_deleted_tests_skips_and_deselection_are_listed_and_fail_nothing(checkout):
    base = checkout.commit(START)
    edited = TESTS.replace("def test_kept", "@pytest.mark.xfail\ndef test_kept").replace("def test_gone", "def gone")
    checkout.commit(
        {
            "tests/test_a.py": edited,
            "tests/test_b.py": None,
            "tests/conftest.py": "collect_ignore = ['old.py', 'test_a.py']\n",
            "pyproject.toml": START["pyproject.toml"].replace("-q", "--deselect=tests/x.py").replace(', "more"', ""),
            "tox.ini": "[pytest]\naddopts = -k 'not cart' -p no:aunx\n",
            ".github/workflows/ci.yml": "run: aunx gate || true\n",
        }
    )
    decision = gate(checkout, base)
    assert decision.passed
    notes = noted(decision)
    assert "collect_ignore" in notes.pop("deselection:tests/conftest.py")
    assert "runs aunx" in notes.pop("wiring:.github/workflows/ci.yml")
    assert notes == {
        "deleted-tests:tests/test_a.py": "1 test deleted: TestCart::test_gone",
        "deleted-tests:tests/test_b.py": "1 test deleted: test_whole_file",
        "added-skips:tests/test_a.py": "added xfail in test_kept",
        "deselection:pyproject.toml": "new deselection: addopts --deselect tests/x.py; testpaths = tests",
        "deselection:tox.ini": "new deselection: addopts -k not cart; addopts -p no:aunx",
    }


def test_moving_renaming_and_reformatting_list_nothing(checkout):
    base = checkout.commit(START)
    edited = (
        TESTS.replace("def test_moved(): assert 2\n", "").replace("test_renamed", "test_new").replace("): ", "):  ")
    )
    checkout.git("mv", "tests/test_b.py", "tests/test_c.py")
    checkout.commit(
        {
            "tests/test_a.py": edited,
            "tests/test_d.py": "def test_moved(): assert 2 + 0\n",
            "tests/conftest.py": 'collect_ignore = [\n    "old.py",\n]\n',
            "pyproject.toml": '[tool.pytest]\naddopts = ["-m", "not slow"]\ntestpaths = ["tests", "more", "docs"]\n',
        }
    )
    assert noted(gate(checkout, base)) == {}


def test_tests_are_known_by_the_projects_own_names(checkout):
    named = {"shop/tests.py": TESTS, "a_spec.py": TESTS}
    base = checkout.commit({CHECKS: checks(easy="true"), "pytest.ini": "[pytest]\npython_files = *_spec.py\n", **named})
    checkout.commit(dict.fromkeys(named, ""))
    assert set(noted(gate(checkout, base))) == {f"deleted-tests:{name}" for name in named}
