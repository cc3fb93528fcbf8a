"""`pytest --aunx-gate` is red for each way to get exit 0 without an item having held."""

import json

import pytest

from tests.gate.projects import CHECKS, DONE, checks, done

PROJECT = {"aunx.toml": "", "test_own.py": "def test_own(): pass\n", CHECKS: checks(easy="true", hard="false")}


def marking(mark):
    return f"def pytest_collection_modifyitems(items):\n    items[-1].add_marker(pytest.mark.{mark})"


OPTIONS = [
    "-k easy",
    "-k nothing",
    "-m 'not aunx'",
    f"--deselect {CHECKS}::hard",
    f"--ignore {CHECKS}",
    "--co",
    "--setup-only",
    "--setup-plan",
    "--fixtures",
    "--markers",
    "--help",
    "-p xdist.plugin -n 2 -k easy",
    "--rootdir=decoy",
]
CONFTESTS = {
    "skip": marking("skip"),
    "xfail": marking("xfail"),
    "filter": "def pytest_collection_modifyitems(items):\n    items.pop()",
    "exit in a test": "def pytest_runtest_setup():\n    pytest.exit('bye', returncode=0)",
    "exit at start": "def pytest_configure():\n    pytest.exit('bye', returncode=0)",
    "exit on import": "raise SystemExit(0)",
    "exit at the end": "def pytest_unconfigure():\n    raise SystemExit(0)",
    "own main": "def pytest_cmdline_main():\n    return 0",
    "no-op items": "def pytest_runtest_setup(item):\n    item.runtest = lambda: None",
    "option unset": "def pytest_configure(config):\n    config.option.aunx_gate = False\n" + marking("skip"),
    "waiver added": "def pytest_configure(config):\n    config.option.aunx_waive.append('hard')",
    "forged report": (
        "@pytest.hookimpl(wrapper=True, tryfirst=True)\ndef pytest_runtest_makereport():\n"
        "    report = yield\n    report.outcome = 'passed'\n    return report"
    ),
    "forged status": "def pytest_sessionfinish(session):\n    session.exitstatus = 0",
}


@pytest.mark.parametrize("options", OPTIONS)
def test_options_in_addopts(checkout, options):
    checkout.write(PROJECT | {f"decoy/{CHECKS}": checks(easy="true"), "pytest.ini": f"[pytest]\naddopts = {options}"})
    output = checkout.pytest("--aunx-gate").exits(1).output
    assert "check hard" in output or "the gate did not run" in output


@pytest.mark.parametrize("trick", CONFTESTS)
def test_conftests(checkout, trick):
    checkout.write(PROJECT | {"conftest.py": f"import pytest\n{CONFTESTS[trick]}\n"})
    ran = checkout.pytest("--aunx-gate").exits(4 if trick == "exit on import" else 1)
    assert "check hard" in ran.output or "pytest ended before" in ran.output or "before the gate ran" in ran.output


def test_last_failed_and_the_environment_cannot_narrow_the_gate(checkout):
    checkout.write(PROJECT | {"test_own.py": "def test_own(): assert False\n", CHECKS: checks(easy="true")})
    assert "FAIL policy pytest" in checkout.pytest("--aunx-gate").exits(1).stdout
    checkout.write({"test_own.py": "def test_own(): assert True or None\n"})
    assert "UNVERIFIED (not run) check easy" in checkout.pytest("--aunx-gate", "--lf").exits(1).stdout
    checkout.pytest("--aunx-gate", env={"PYTEST_ADDOPTS": "-k own"}).exits(1)
    checkout.pytest("--aunx-gate", env={"AUNX_RUNNING_CLAIMS": str(checkout.root / CHECKS)}).exits(2)


def test_a_disabled_plugin_is_a_usage_error(checkout):
    checkout.write(PROJECT)
    checkout.run("pytest", "--aunx-gate", env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}).exits(4)
    checkout.write({"pytest.ini": "[pytest]\naddopts = -p no:aunx"})
    checkout.run("pytest", "--aunx-gate").exits(4)


@pytest.mark.parametrize("options", ["--aunx-waive hard", "--aunx-base=HEAD"])
def test_waivers_and_the_base_count_only_on_the_command_line(checkout, options):
    checkout.commit(PROJECT | {"pytest.ini": f"[pytest]\naddopts = {options}"})
    assert "count only on the command line" in checkout.pytest("--aunx-gate").exits(2).output


@pytest.mark.parametrize("workers", [(), ("-p", "xdist.plugin", "-n", "2")])
def test_both_fronts_give_one_decision(checkout, workers):
    notes = {"file": "NOTES.md", "contains": "flag"}
    base = checkout.commit(PROJECT | {DONE: done(notes=notes, old={"changed": "x"}), "NOTES.md": "flag"})
    checkout.commit({DONE: done(notes={"file": "NOTES.md"}, old={"changed": "x"}), "NOTES.md": "none"})
    checkout.aunx("gate", "--base", base, "--waive=hard", "--sarif=.git/a.sarif").exits(1)
    options = ("--aunx-gate", f"--aunx-base={base}", "--aunx-waive=hard", *workers)
    assert "NOT_MET (weakened) done notes" in checkout.pytest(*options, "--aunx-sarif=.git/b.sarif").exits(1).stdout
    assert json.loads(checkout.read(".git/a.sarif")) == json.loads(checkout.read(".git/b.sarif"))
    assert (
        "Gate passed: 1 passed, 2 waived, 1 retired" in checkout.pytest(*options, "--aunx-waive=notes").exits(0).stdout
    )


def test_nothing_declared_and_a_missing_base(checkout):
    checkout.commit({"test_own.py": PROJECT["test_own.py"]})
    assert "nothing is declared" in checkout.pytest("--aunx-gate").exits(1).stdout
    assert "git fetch" in checkout.pytest("--aunx-gate", env={"GITHUB_BASE_REF": "gone"}).exits(2).output
