"""A true bug is CONFIRMED, whatever the shape of its code and the layout of its project."""

import pytest

from aunx import change
from aunx.review import judge
from aunx.review.run import review
from tests.review.shop import BUG, BUGGY, CLAIM, FILES, FIX, GOOD, PATH, PROOF, answer, committed, finding_id, found
from tests.support import ScriptedLane, dedent, needs_sandbox, step

pytestmark = needs_sandbox
SHAPES = "src/shop/shapes.py"
SOURCE = dedent("""
    import dataclasses
    import functools
    from urllib.parse import urlsplit

    LIMIT = 1  # constant
    HANDLERS = {}


    def register(function):
        HANDLERS[function.__name__.upper()] = function  # decorator's body
        return function


    @register
    def refund():
        return 1


    @dataclasses.dataclass
    class Basket:
        discount: int = 5  # field

        def __post_init__(self):
            self.items = [None]  # under a fixture

        @functools.cache  # decorator
        def total(self):
            return 0


    def evens(numbers):
        for number in numbers:
            if number % 2 == 1:  # generator
                yield number


    async def fetch(amount):
        return sum(
            [
                amount,
                -1,  # async
            ]
        )


    def parse(text, seen=[]):  # default
        seen.append(text)
        try:
            return int(text), len(seen)
        except KeyError:  # exception
            return None


    def password_of(url):
        return urlsplit(url).username  # made-up password
    """)
FIXTURE = "import pytest\nfrom shop.shapes import *\n\n\n@pytest.fixture\ndef basket():\n    return Basket()\n\n\n"
# By the comment on the cited line: a test, and the repair's old and new text.
BUGS = {
    "constant": ("assert LIMIT == 10", "LIMIT = 1", "LIMIT = 10"),
    "decorator's body": ("assert 'refund' in HANDLERS", ".upper()", ""),
    "field": ("assert Basket().discount == 0", "int = 5", "int = 0"),
    "under a fixture": ("assert basket.items == []", "[None]", "[]"),
    "decorator": ("assert Basket().total == 0", "@functools.cache", "@property"),
    "generator": ("assert list(evens([1, 2])) == [2]", "% 2 == 1", "% 2 == 0"),
    "async": ("import asyncio; assert asyncio.run(fetch(1)) == 2", "-1,", "1,"),
    "default": ("parse('1'); assert parse('1') == (1, 1)", "seen=[]):", "seen=()):\n    seen = list(seen)"),
    "exception": ("assert parse('x') is None", "KeyError", "ValueError"),
    "made-up password": ("assert password_of('ftp://me:hunter2@host') == 'hunter2'", ".username", ".password"),
}


def claim(name):
    line = next(number for number, row in enumerate(SOURCE.split("\n"), 1) if row.endswith(f"# {name}"))
    return CLAIM | {"file": SHAPES, "line": line, "title": f"<{name}>"}


def reply(body, old, new):
    test = f"{FIXTURE}def test_claim({'basket' * ('basket' in body)}):\n    {body}\n"
    return {"test": test, "repair": [{"file": f"./{SHAPES}", "old": old, "new": new}]}


def verdicts(checkout):
    project = checkout.project
    findings = review(project, change.staged(project.repo)).findings
    return {finding.claim.title: finding.judgement.reason or finding.judgement.verdict for finding in findings}


def test_each_shape_of_code(shop):
    replies = [step(reply(*bug), when=f"<{name}>") for name, bug in BUGS.items()]
    ScriptedLane(review=found(*map(claim, BUGS)), verify=replies)
    shop.commit({"tests/test_paging.py": None})
    shop.stage({SHAPES: SOURCE})
    assert verdicts(shop) == {f"<{name}>": "CONFIRMED" for name in BUGS}


def test_code_that_only_ran_on_import_is_not_blamed_for_another_bug(shop):
    ScriptedLane(review=found(claim("decorator's body"), claim("decorator")), verify=reply(*BUGS["generator"]))
    shop.stage({SHAPES: SOURCE})
    assert ["never runs line" in reason for reason in verdicts(shop).values()] == [True, True]


def test_a_repair_that_breaks_a_test_goes_back(shop):
    sloppy = PROOF | {"repair": [{"file": PATH, "old": f"[start : {BUG}", "new": "[:size]"}]}
    lane = ScriptedLane(review=found(CLAIM), verify=[sloppy, PROOF])
    shop.stage({PATH: BUGGY})
    assert verdicts(shop) == {CLAIM["title"]: "CONFIRMED"}
    assert "test_last_page" in lane.calls("verify")[1]["prompt"].partition("what happened")[2]


def test_a_test_of_the_project_that_fails_by_chance_stops_no_verdict(shop, monkeypatch):
    def run_trials(project, trials):
        results = real(project, trials)
        if trials[0].discover and not trials[0].repeat:
            results[1].tests["tests/test_paging.py::test_count"].outcome = "failed"
        return results

    real = judge.run_trials
    monkeypatch.setattr(judge, "run_trials", run_trials)
    ScriptedLane(review=found(CLAIM), verify=PROOF)
    shop.stage({PATH: BUGGY})
    assert verdicts(shop) == {CLAIM["title"]: "CONFIRMED"}


POLICY = FILES["pyproject.toml"]
SUITE = "from {} import page\n\n\ndef test_last():\n    assert page([1], 1, 5) == [1]\n"
BY_SUFFIX = "[pytest]\npython_files = *_test.py\n"
# The project's folder, its module, that module's name, and its other files.
LAYOUTS = {
    "flat, tests beside": ("", "paging.py", "paging", {"test_paging.py": SUITE}),
    "tests in a package": ("", "shop/paging.py", "shop.paging", {"tests/__init__.py": "", "tests/test_a.py": SUITE}),
    "named by suffix": ("", "paging.py", "paging", {"a_test.py": SUITE, "pytest.ini": BY_SUFFIX}),
    "no tests yet": ("", "shop/paging.py", "shop.paging", {}),
    "subfolder": ("api/", "src/shop/paging.py", "shop.paging", {"test/test_a.py": SUITE, "src/shop/__init__.py": ""}),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_from_the_block_to_a_test_that_plain_pytest_runs(checkout, name):
    folder, path, module, others = LAYOUTS[name]
    files = {"pyproject.toml": POLICY, path: GOOD} | {other: text.format(module) for other, text in others.items()}
    checkout.commit({folder + name: text for name, text in files.items()})
    python = checkout.make_venv(folder + "src")
    proof = answer(
        "assert page([1, 2], 1, 2) == [1, 2]", [{"file": path, "old": BUG, "new": FIX}], f"from {module} import page"
    )
    ScriptedLane(review=found(CLAIM | {"file": path}), verify=proof)
    checkout.aunx("hooks", "install", cwd=folder).exits(0)
    checkout.stage({folder + path: BUGGY + "SIZE = 20\n"})
    id = finding_id(checkout.run("git", "commit", "-m", "Add a size").exits(1).output)
    checkout.aunx("fix", id, cwd=folder).exits(0)
    checkout.git("commit", "-m", "Add a size")
    assert f"{folder}.aunx/findings/{id}.toml" in committed(checkout)
    # Without `-P`, Python would put the current folder on the path, which the `pytest` command does not.
    options = ["-P"] * bool(others)
    assert "1 passed" in checkout.run(python, *options, "-m", "pytest", "-k", "claim", cwd=folder).exits(0).stdout
