"""A small project with one bug to stage, and what a reviewer and a verifier say of it."""

import re
from pathlib import Path

import pytest

from tests.support import dedent

PATH = "src/shop/paging.py"
GOOD = dedent('''
    """Splitting a list into pages."""


    def page_count(total, size):
        if size <= 0:
            raise ValueError("size must be positive")
        return -(-total // size)


    def page(items, number, size):
        start = (number - 1) * size
        return items[start : start + size]
    ''')
BUG, FIX = "start + size - 1]", "start + size]"
BUGGY = GOOD.replace(FIX, BUG)
BY_HAND = GOOD.replace("items[start : start + size]", "items[start:][:size]")
FILES = {
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n\n[tool.aunx]\nais = ["scripted"]\n',
    "src/shop/__init__.py": "",
    PATH: GOOD,
    "tests/test_paging.py": dedent("""
        from shop.paging import page, page_count


        def test_count():
            assert page_count(5, 2) == 3


        def test_last_page():
            assert page([1, 2, 3, 4], 2, 3) == [4]
        """),
}

CLAIM = {
    "file": PATH,
    "line": 12,
    "severity": "high",
    "title": "A page loses its last item",
    "trigger": "page([1, 2], 1, 2)",
}
MADE_UP = {
    "file": PATH,
    "line": 7,
    "severity": "medium",
    "title": "Zero items give one page",
    "trigger": "page_count(0, 2)",
}
CLEAN = {"findings": []}
REPAIR = [{"file": PATH, "old": BUG, "new": FIX}]


def found(*claims):
    return {"findings": list(claims)}


def answer(body, repair=REPAIR, imports="from shop.paging import *"):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return {"test": f"{imports}\n\n\ndef test_claim():\n{lines}", "repair": repair}


PROOF = answer("assert page([1, 2, 3], 1, 2) == [1, 2]", imports="from shop.paging import page")
DISPROOF = answer("assert page_count(0, 2) == 0", repair=[])


@pytest.fixture
def shop(checkout):
    checkout.commit(FILES)
    checkout.make_venv()
    return checkout


def finding_id(output):
    return re.search(r"aunx fix (\w+)", output)[1]


def committed(checkout, revision="HEAD"):
    return sorted(checkout.git("show", "--name-only", "--format=", revision).split("\n"))


def stored(checkout):
    """All that aunx has written down, outside the work tree."""
    folders = (checkout.root / ".git/aunx", Path.home() / ".ai-orchestrator")
    return "\n".join(path.read_text() for folder in folders for path in folder.rglob("*") if path.is_file())
