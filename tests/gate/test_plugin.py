"""Checks, done items and findings as pytest items."""

import os
import re
import shutil
import signal
import subprocess
import time
from xml.etree import ElementTree

import pytest

from tests.gate.projects import CHECKS, DONE, cart, checks, done, unproven
from tests.support import LEAN_PYTEST

PROJECT = {
    "pyproject.toml": '[tool.aunx]\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\naddopts = "--strict-markers"\n',
    "tests/test_own.py": "def test_own(): pass\n",
    CHECKS: checks(easy="true", hard={"command": "echo 'went wrong'; exit 3", "description": "It builds"}),
    DONE: done(notes={"claim": "The notes name the flag", "file": "NOTES.md", "contains": "--dry-run"}),
    "NOTES.md": "--dry-run",
    f"examples/{DONE}": done(example={"file": "absent"}),
}
OWN, EASY, HARD, NOTES = "tests/test_own.py::test_own", f"{CHECKS}::easy", f"{CHECKS}::hard", f"{DONE}::notes"
XDIST = ("-p", "xdist.plugin", "-n", "2")


def collected(checkout, *args, **options):
    return re.findall(r"(?m)^\S+::\S+$", checkout.pytest("--co", "-q", *args, **options).stdout)


def test_an_idle_plugin_imports_nothing_of_aunx(checkout):
    modules = (
        "import sys\ndef test_idle(): assert [m for m in sys.modules if 'aunx' in m or m == 'git'] == ['pytest_aunx']"
    )
    checkout.write({"pyproject.toml": '[project]\ndependencies = ["pytest-aunx"]', "test_a.py": modules, DONE: "?"})
    assert "1 passed" in checkout.pytest().exits(0).stdout


@pytest.mark.parametrize(
    ("args", "cwd", "ids"),
    [
        ([], ".", [OWN, EASY, HARD, NOTES]),
        ([], "tests", [OWN, EASY, HARD, NOTES]),
        ([".", DONE, "-m", "aunx and not aunx_check"], ".", [NOTES]),
        (["tests"], ".", [OWN]),
        (["tests", "--aunx", "-k", "not easy", f"--ignore={DONE}"], ".", [OWN, HARD]),
        ([HARD, f"examples/{DONE}"], ".", [HARD, f"examples/{DONE}::example"]),
        (["--rootdir=.", "-c", "/dev/null", "-k", "notes"], "tests", [NOTES]),
    ],
)
def test_what_is_collected(checkout, args, cwd, ids):
    checkout.write(PROJECT)
    assert collected(checkout, *args, cwd=cwd) == ids


def test_a_named_file_wakes_the_plugin_with_no_policy(checkout):
    checkout.write({DONE: PROJECT[DONE]})
    assert "1 failed" in checkout.pytest(DONE).exits(1).stdout


def test_a_failure_reads_as_claim_expected_found_and_is_remembered(checkout):
    checkout.write(PROJECT)
    output = checkout.pytest("--junitxml=out.xml").exits(1).stdout
    assert (
        "claim:    It builds\nexpected: `echo 'went wrong'; exit 3` exits 0\nfound:    exit 3\n          went wrong"
        in output
    )
    assert "1 failed, 3 passed" in output
    assert ".py:" not in output
    cases = ElementTree.parse(checkout.root / "out.xml").findall(".//testcase")
    assert [case.get("name") for case in cases if case.find("failure") is not None] == ["hard"]
    assert collected(checkout, "--lf") == [HARD]


def test_a_bad_file_is_a_collection_error_without_a_traceback(checkout):
    checkout.write(PROJECT | {DONE: "[[done]]\nid = 'a'\nfiel = 'x'"})
    output = checkout.pytest().exits(2).output
    assert "did you mean `file`?" in output
    assert ".py:" not in output
    checkout.write({"pyproject.toml": "[tool.aunx]\ntypo = 1"})
    assert "unknown field `typo`" in checkout.pytest().exits(2).output


def test_a_check_that_runs_pytest_does_not_recurse(checkout):
    settings = PROJECT["pyproject.toml"].replace("--strict-markers", "--aunx-gate")
    checkout.write(PROJECT | {"pyproject.toml": settings, CHECKS: checks(unit="pytest -p aunx -q | grep '^1 passed'")})
    assert "Gate passed: 2 passed" in checkout.pytest().exits(0).stdout


def test_findings_are_items_and_the_gate_replays_them_in_a_shallow_clone(checkout, tmp_path):
    cart(checkout)
    checkout.commit({"pytest.ini": "[pytest]\npythonpath = src\n", **unproven(state="dismissed", why="by design")})
    clone = checkout.clone(tmp_path / "clone", "--depth=1")
    clone.make_venv()
    output = clone.pytest("--aunx-gate", "-v").exits(0).stdout
    assert "Gate passed: 1 passed, 1 dismissed" in clone.pytest("--aunx-gate", *XDIST).exits(0).stdout
    assert ".aunx/findings/f1.toml::f1 PASSED" in output
    assert ".aunx/findings/f2.toml::f2 SKIPPED (dismissed: by design)" in output
    clone.write({"tests/test_cart.py": clone.read("tests/test_cart.py").replace("== 3", "> 0")})
    assert "passes with the bug back" in clone.pytest(".aunx/findings").exits(1).stdout


@pytest.mark.parametrize("mode", ["load", "worksteal", "loadgroup"])
def test_an_ordered_file_keeps_its_order_under_xdist_and_shuffling(checkout, mode):
    steps = {f"step{n}": f"echo {n} $PYTEST_XDIST_WORKER >> log" for n in range(12)}
    probes = {f"probe{n}": {"command": "echo $PYTEST_XDIST_WORKER >> spread"} for n in range(8)}
    shuffle = "def pytest_collection_modifyitems(items):\n    items.sort(key=lambda item: item.name[::-1])\n"
    checkout.write({CHECKS: checks(**steps), DONE: done(**probes), "conftest.py": shuffle})
    assert "Gate passed: 20 passed" in checkout.pytest("--aunx-gate", *XDIST, "--dist", mode).exits(0).stdout
    numbers, workers = zip(*(line.split() for line in checkout.read("log").splitlines()), strict=True)
    assert (list(map(int, numbers)), len(set(workers))) == (list(range(12)), 1)
    assert set(checkout.read("spread").split()) | set(workers) == {"gw0", "gw1"}


def test_sigterm_ends_the_running_check_too(checkout):
    checkout.write({CHECKS: checks(slow="echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 100")})
    with subprocess.Popen(["pytest", "-p", "aunx", "-q", CHECKS], env=os.environ | LEAN_PYTEST) as running:
        while running.poll() is None and not (checkout.root / "pid").exists():
            time.sleep(0.02)
        running.send_signal(signal.SIGTERM)
    assert running.returncode == pytest.ExitCode.INTERRUPTED
    with pytest.raises(ProcessLookupError):
        os.kill(int(checkout.read("pid")), 0)


def test_the_check_that_is_the_suite_runs_only_when_asked_for(checkout):
    checkout.write(PROJECT | {CHECKS: checks(easy={"command": "pytest", "suite": True})})
    assert collected(checkout) == [OWN, NOTES]
    assert collected(checkout, "--aunx") == [OWN, EASY, NOTES]


def test_a_copy_without_git_passes_plain_pytest_but_no_gate(checkout):
    cart(checkout)
    checkout.commit({"pytest.ini": "[pytest]\npythonpath = src\n", "aunx.toml": ""})
    shutil.rmtree(checkout.root / ".git")
    assert "f1.toml::f1 SKIPPED" in checkout.pytest("-v").exits(0).stdout
    for asked in ("--aunx", "--aunx-gate", ".aunx/findings"):
        ran = checkout.pytest(asked)
        assert ran.returncode in (1, 2)
        assert "not in a usable git work tree" in ran.output
