"""Each starter check is watched passing and failing."""

import pytest

from aunx.install.starter import starter_checks
from tests.install.support import aunx, program
from tests.support import LEAN_PYTEST

TEST = "from app import x\n\n\ndef test_x():\n    assert x == 1\n"


@pytest.mark.parametrize(
    ("id", "files", "breakage"),
    [
        ("tests", {"app.py": "x = 1\n", "tests/test_app.py": TEST}, {"app.py": "x = 2\n"}),
        ("lint", {"ruff.toml": "fix = true\n", "app.py": "x = 1\n"}, {"app.py": "import os\n"}),
        ("syntax", {"pkg/app.py": "x = 1\n", ".venv/test_other.py": "("}, {"pkg/app.py": "def (\n"}),
        ("no-conflict-markers", {"notes.txt": "Title\n=======\n"}, {"new.txt": "<" * 7 + " HEAD\n"}),
    ],
)
def test_the_first_gate_passes_and_can_fail(checkout, id, files, breakage):
    checkout.write(files)
    aunx("init", "--yes")
    items = checkout.aunx("gate", "--json", env=LEAN_PYTEST).exits(0).json["items"]
    assert [(item["id"], item["verdict"]) for item in items if item["kind"] == "check"] == [(id, "PASS")]
    checkout.write({name: text + "# longer\n" for name, text in breakage.items()})
    assert f"FAIL {id}" in checkout.aunx("checks", "run", env=LEAN_PYTEST).exits(1).stdout


def test_the_projects_own_venv_runs_its_tests_and_what_init_wrote_can_be_committed(checkout):
    checkout.write({"src/app.py": "x = 1\n", "tests/test_app.py": TEST})
    checkout.make_venv()
    aunx("init", "--yes", "--primary", "claude-code")
    assert str(checkout.root) not in checkout.read("ACCEPTANCE_CHECKS.json")
    checkout.aunx("gate").exits(0)
    checkout.git("add", "-A")
    checkout.git("commit", "-m", "Set up aunx")


def test_other_tools_are_used_only_where_the_project_and_the_machine_have_them(checkout, home):
    checkout.write(
        {
            "package.json": '{"scripts": {"test": "vitest"}}',
            "go.mod": "",
            "Cargo.toml": "",
            "manage.py": "",
            "shop/tests.py": "",
            "pyproject.toml": '[tool.mypy]\nfiles = ["shop"]\n',
        }
    )
    for name in ("npm", "go", "mypy"):
        program(home / "bin" / name, "")
    commands = [check["command"] for check in starter_checks(checkout.root)]
    assert commands == ["python3 manage.py test", "mypy", ["go", "test", "./..."], ["npm", "test"]]


def test_a_project_with_its_own_claims_gets_no_starter(checkout):
    checkout.write({"DONE.toml": ""})
    aunx("init", "--yes")
    assert not (checkout.root / "ACCEPTANCE_CHECKS.json").exists()


@pytest.mark.parametrize(
    ("settings", "command"),
    [("python_files = tests.py", "pytest -q"), ("addopts = -q", "manage.py test")],
)
def test_djangos_tests_py_is_always_run_by_something(checkout, settings, command):
    checkout.write({"manage.py": "", "shop/tests.py": "", "tox.ini": f"[pytest]\n{settings}\n"})
    (check,) = starter_checks(checkout.root)
    assert check["command"].endswith(command)
