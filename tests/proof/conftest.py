import pytest

BUGGY = "def pages(items, size):\n    return items // size\n"
FIXED = "def pages(items, size):\n    return -(-items // size)\n"
TEST = "from pager import pages\n\n\ndef test_last_page():\n    assert pages(5, 2) == 3\n"
SOURCE, TEST_FILE, TEST_ID = "src/pager/__init__.py", "tests/test_pager.py", "tests/test_pager.py::test_last_page"


@pytest.fixture
def buggy(checkout):
    """A `src/` project with an editable install in its own venv, and a committed bug."""
    checkout.commit({SOURCE: BUGGY})
    checkout.make_venv()
    return checkout


@pytest.fixture
def fixed(buggy):
    """The same, with the fix and its test in the work tree."""
    buggy.write({SOURCE: FIXED, TEST_FILE: TEST})
    return buggy


def prove(checkout, *args, exits, **options):
    """The overall verdict, and each test's entry by the last part of its id."""
    proof = checkout.aunx("prove", "--json", *args, **options).exits(exits).json
    return proof["verdict"], {test["id"].rpartition("::")[2]: test for test in proof["tests"]}


def verdicts(tests):
    return {name: test["verdict"] for name, test in tests.items()}


def site_packages(checkout):
    return next((checkout.root / ".venv/lib").glob("python*/site-packages"))
