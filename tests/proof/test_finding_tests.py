"""Which files are tests, and which tests a change touches."""

import pytest

from aunx import change
from aunx.proof.edited import edited_definitions
from aunx.proof.ids import pair_ids
from aunx.proof.layout import Layout
from aunx.proof.seeds import may_fix_an_order
from tests.proof.conftest import FIXED, SOURCE, TEST_FILE, prove, verdicts
from tests.support import dedent

MODULE = dedent('''
    CASES = [1]

    def helper():
        return 1

    @fixture
    def value():
        return helper()

    @parametrize("n", CASES)
    def test_table(n):
        assert n

    def test_fixture(value):
        assert value

    def test_text():
        run("""

    def test_inner():
        assert 5

    def test_other(): pass
    """)

    class TestGroup:
        def test_one(self):
            assert 1 + 1

        @slow
        def test_two(self):
            assert 2
''')


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("assert 1 + 1", "assert 1 + 2", ["TestGroup::test_one"]),
        ("assert 1 + 1", "'Why.'\n        assert (1+1)  # so", []),
        ("    @slow\n", "", ["TestGroup::test_two"]),
        ("class TestGroup:", "@slow\nclass TestGroup:", ["TestGroup"]),
        ("assert 2\n", "assert 2\n\nasync def test_new(): pass\n", ["test_new"]),
        ("def test_fixture(value):\n    assert value\n", "", []),
        ("CASES = [1]", "CASES = [1, 2]", ["test_table"]),
        ("return 1", "return 2", ["helper", "value", "test_fixture"]),
        ("assert 5", "assert 6", ["test_text"]),
    ],
)
def test_edited_definitions(checkout, old, new, found):
    trees = [checkout.commit({TEST_FILE: text}) for text in (MODULE, MODULE.replace(old, new))]
    assert edited_definitions(change.between(checkout.project.repo, *trees).files[0]) == found


def test_pytest_decides_what_is_a_test(fixed):
    module = """
        import pager
        def helper(): pass
        class Shared:
            def check_pages(self): assert pager.pages({}, 2) == 3
            def check_untouched(self): assert False
        class TestOne(Shared): pass
    """
    fixed.commit({"pytest.ini": "[pytest]\npython_files = *_spec.py\npython_functions = check_\n", TEST_FILE: ""})
    fixed.commit({"pager_spec.py": module.format(6)})
    fixed.write({"pager_spec.py": module.format(5).replace("helper(): pass", "helper(): return")})
    assert [test["id"] for test in prove(fixed, exits=0)[1].values()] == ["pager_spec.py::TestOne::check_pages"]


def test_test_side_and_source(checkout):
    tests = "conftest.py tests/data/a.json pkg/test_a.py testing/test_b.py testing/util.py qa/test_c.py qa/util.py"
    source = "pkg/__init__.py pkg/a.py pkg/test/client.py pkg/testing.py pkg/unit/metre.py latest/a.py src/unit/a.py"
    files = dict.fromkeys([*tests.split(), *source.split(), "pkg/unit/test_metre.py", "src/unit/test_a.py"], "")
    settings = '[tool.pytest]\ntestpaths = [\n  "qa",  # slow\n  "pkg",\n]\n[tool.other]\npython_files = ["a.py"]\n'
    tree = checkout.commit(files | {"pyproject.toml": settings})
    layout = Layout(checkout.project, tree)
    assert [
        path for path in files if path in (tests + " " + source).split() and layout.is_test_side(path)
    ] == tests.split()


def test_ids_pair_up_across_a_clock_but_not_across_values():
    pairs = pair_ids(["t[1]", "t[at 10:01]", "t[new]", "u[1]"], ["t[at 10:02]", "t[1]", "t[old]", "u[2]", "u[3]"])
    assert pairs == {"t[1]": "t[1]", "t[at 10:01]": "t[at 10:02]"}


@pytest.mark.parametrize(
    ("old", "new", "suspect"),
    [
        ("return list(names())", "return sorted(names())", True),
        ("return list(set(a))", "return unique(a)", True),
        ("return [x for x in {'a', 'b'}]", "return ['a', 'b']", True),
        ("return TAGS.pop()", "return FIRST", True),
        ("return a in {1, 2}", "return a in {1, 3}", False),
        ("return f'{a} {b}'.format({})", "return {'a': 1}", False),
        ("return f'a={a.b!r}'", "return a", False),
        ("return sorted(a)[1]", "return sorted(a)[0]", False),
    ],
)
def test_which_changes_get_more_hash_seeds(checkout, old, new, suspect):
    trees = [checkout.commit({"a.py": f"TAGS = {{'a', 'b'}}\ndef f(a):\n    {line}\n"}) for line in (old, new)]
    assert may_fix_an_order(change.between(checkout.project.repo, *trees).files[0]) == suspect


@pytest.mark.parametrize("test", ["backend/tests/test_other.py", "backend/app/test_core.py"])
def test_testpaths_does_not_turn_source_into_tests(checkout, test):
    files = {"pytest.ini": "[pytest]\ntestpaths = backend\n", "backend/app/core.py": "", test: ""}
    assert Layout(checkout.project, checkout.commit(files)).is_source("backend/app/core.py")


def test_plugins_data_belongs_to_the_tests_wherever_it_is(checkout):
    layout = Layout(checkout.project, checkout.commit({"app.py": ""}))
    assert all(map(layout.is_test_side, [".env.test", "features/pay.feature", ".inline-snapshot/external/a.txt"]))
    assert not any(map(layout.is_test_side, [".env.example", "features/flags.py"]))


def test_a_new_case_in_a_data_file_is_a_new_test(buggy):
    reading = """
        import pathlib, pytest, pager
        CASES = pathlib.Path(__file__).parent / "cases"
        @pytest.mark.parametrize("case", sorted(CASES.iterdir()), ids=lambda case: case.stem)
        def test_case(case): assert pager.pages(int(case.stem), 2) == int(case.read_text())
    """
    buggy.commit({TEST_FILE: reading, "tests/cases/4.txt": "2", "tests/test_other.py": "def test_other(): pass\n"})
    buggy.write({SOURCE: FIXED, "tests/cases/5.txt": "3"})
    assert verdicts(prove(buggy, exits=0)[1]) == {"test_case[4]": "NOT_REPRODUCED", "test_case[5]": "CONFIRMED"}


def test_a_helper_with_a_test_of_its_own_is_still_a_helper(checkout):
    files = {"pytest.ini": "[pytest]\ntestpaths = suite\n", "suite/utils.py": "", "suite/test_utils.py": ""}
    assert Layout(checkout.project, checkout.commit(files)).is_test_side("suite/utils.py")


@pytest.mark.parametrize(
    "paths",
    [
        ["qa/models.py", "qa/__init__.py", "qa/tests/test_models.py"],
        ["app/core.py", "app/test_core.py", "app/test_smoke.py", "app/test_flows.py"],
    ],
)
def test_source_among_its_tests_is_source(checkout, paths):
    files = {"pytest.ini": "[pytest]\ntestpaths = app\n"} | dict.fromkeys(paths, "")
    assert Layout(checkout.project, checkout.commit(files)).is_source(paths[0])
