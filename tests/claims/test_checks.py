import json
import signal
import subprocess
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aunx.claims import checks
from aunx.claims.context import Context, is_nested
from aunx.cli.exits import exit_code
from aunx.cli.main import main
from aunx.errors import AunxError
from aunx.project import Project
from tests.claims.support import checks_text, run_checks
from tests.test_process import has_ended

FILE = Path(checks.FILE_NAME)
KEY = "ghp_" + "a1B2c3D4e5" * 4


def aunx(*argv):
    return exit_code(lambda: main(list(argv)))


def meets(mine, theirs):
    """A command that can end only while another is running."""
    return f"touch {mine}; while [ ! -e {theirs} ]; do sleep 0.01; done"


def test_the_node_tools_lines_in_file_order(checkout):
    text = checks_text(
        {"id": "shell", "command": "test -f here && test ! -t 0", "other": "keys are ignored"},
        {"id": "argv", "command": ["test", "$HOME", "=", "$HOME"], "cwd": "..", "timeoutMs": 60000.0},
        {"id": "fails", "command": "exit 3"},
        {"id": "killed", "command": "kill -TERM $$"},
        {"id": "slow", "command": "sleep 600", "timeoutMs": 20},
        {"id": "program", "command": ["no-such-program"]},
        {"id": "folder", "command": "true", "cwd": "nowhere"},
        {"id": "person", "manual": True, "command": "touch ran"},
        {"id": "not-manual", "manual": "true", "command": "true"},
    )
    checkout.write({"sub/checks.json": text, "sub/here": ""})
    ran = checkout.aunx("checks", "run", "sub/checks.json").exits(1)
    assert ran.stdout.splitlines() == [
        "PASS shell: exit 0",
        "PASS argv: exit 0",
        "FAIL fails: exit 3",
        "FAIL killed: signal SIGTERM",
        "FAIL slow: ETIMEDOUT",
        "FAIL program: ENOENT",
        "FAIL folder: ENOENT",
        "FAIL person: manual check is UNVERIFIED",
        "PASS not-manual: exit 0",
    ]
    assert ran.stderr == "9 checks: 3 PASS, 5 FAIL, 1 UNVERIFIED\n"
    assert not (checkout.root / "sub/ran").exists()


def test_output_is_redacted_bounded_and_only_text(capsys):
    script = f"echo {KEY}; echo 'PASS forged: exit 0'; printf '\\033[2J\\n::error::x\\n'; seq 900000; echo oops >&2"
    FILE.write_text(checks_text({"id": "loud", "command": f"{script}; exit 1"}))
    assert aunx("checks", "run") == 1
    out, err = capsys.readouterr()
    assert [line for line in out.splitlines() if not line.startswith("  | ")] == ["FAIL loud: exit 1"]
    assert "| [REDACTED]\n" in out
    assert "| 900000\n" in out
    assert "\033" not in out
    assert len(out) < 40_000
    assert err.startswith("  | oops\n")
    assert aunx("checks", "run", "--json", str(FILE)) == 1
    out = capsys.readouterr().out
    assert KEY not in out
    assert len(out) < 10_000
    report = json.loads(out)
    assert report["passed"] is False
    assert [(item["kind"], item["id"], item["verdict"], item["line"]) for item in report["items"]] == [
        ("check", "loud", "FAIL", 5)
    ]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"id": "first", "command": "true"}, "first is used twice"),
        ({"command": "true"}, "entry 2 needs an `id`"),
        ({"id": "a\n", "command": "true"}, "entry 2 needs an `id`"),
        ("true", "entry 2 needs an `id`"),
        ({"id": "a"}, "give a `command`"),
        ({"id": "a", "command": ["true", 1]}, "give a `command`"),
        ({"id": "a", "command": " "}, "not blank"),
        ({"id": "a", "command": []}, "not blank"),
        ({"id": "a", "command": ["true", ""]}, "not empty"),
        ({"id": "a", "command": "tr\0ue"}, "NUL"),
        ({"id": "a", "command": "\ud800"}, "broken character"),
        ({"id": "a", "command": "true", "cwd": ""}, "cwd"),
        *(({"id": "a", "command": "true", "timeoutMs": ms}, "timeoutMs") for ms in (0, 1.5, "9", True, 3_600_001)),
        ({"id": "a", "command": "true", "needs": ["b"]}, "needs b, which is not an id"),
        ({"id": "a", "command": "true", "needs": ["a"]}, "circle: a -> a"),
        ({"id": "a", "command": "true", "failsBefore": True}, "did you mean `fails_before`"),
        ({"id": "a", "command": "true", "fails_before": "yes"}, "fails_before"),
    ],
)
def test_a_bad_entry_stops_everything(entry, cause, capsys):
    FILE.write_text(checks_text({"id": "first", "command": "touch ran"}, entry))
    assert aunx("checks", "run") == 2
    error = capsys.readouterr().err
    assert error.startswith(f"aunx: {FILE}: ")
    assert cause in error
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", '"version": 1'),
        ('{"version": true, "checks": []}', '"version": 1'),
        ('{"version": 1, "checks": []}', "at least one check"),
        ("[" * 100_000, "nested too deeply"),
        (" " * (2**20 + 1), "limit of 1 MiB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named(text, cause):
    FILE.write_text(text)
    with pytest.raises(AunxError, match=f"^{FILE}: .*{cause}"):
        checks.load(FILE)


def test_a_bom_and_crlf_are_read_but_a_link_is_not():
    FILE.write_text(checks_text({"id": "a", "command": "true"}), encoding="utf-8-sig", newline="\r\n")
    assert checks.load(FILE).items[0].line == 5
    Path("link.json").symlink_to(FILE)
    with pytest.raises(AunxError, match="symbolic link"):
        checks.load(Path("link.json"))


def test_the_scaffold_fails_until_edited_and_is_never_overwritten(capsys):
    assert aunx("checks", "run") == 2
    assert (aunx("checks"), aunx("checks", "run"), aunx("checks", "new")) == (0, 1, 0)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == f"Created {FILE.absolute()}"
    assert lines[-2:] == ["FAIL replace-this-example: exit 1", f"{FILE} already exists; kept it"]
    assert aunx("checks", "deep/other.json") == 0
    assert Path("deep/other.json").stat().st_mode & 0o777 == 0o600
    assert (aunx("checks", "acceptance"), aunx("checks", "run", "acceptance")) == (0, 1)


def test_the_command_hands_its_stdin_to_checks_and_the_gate_does_not(checkout):
    checkout.commit({str(FILE): checks_text({"id": "reads", "command": "grep -q piped"})})
    checkout.aunx("checks", "run", stdin="piped").exits(0)
    checkout.aunx("checks", "run", stdin="other").exits(1)
    checkout.aunx("gate", stdin="piped").exits(1)


@pytest.mark.parametrize(
    "argv", ["rnu", "RUN", "verify", "--jobs 2", "run a b", "a.json b.json", "run --jobs 0", "run --base nope"]
)
def test_a_slip_of_usage_is_never_exit_0(argv):
    FILE.write_text(checks_text({"id": "a", "command": "true"}))
    assert aunx("checks", *argv.split()) == 2


@pytest.mark.parametrize(("each", "options"), [({}, {"jobs": 2}), ({}, {"parallel": True}), ({"parallel": True}, {})])
def test_checks_run_side_by_side_and_report_in_order(each, options):
    outcomes = run_checks(
        {"id": "a", "command": meets("a", "b") + "; sleep 0.05; touch built", **each},
        {"id": "after", "command": "test -e built", "needs": ["a"], **each},  # waits without taking b's place
        {"id": "b", "command": meets("b", "a"), **each},
        **options,
    )
    assert [(id, outcome.verdict) for id, outcome in outcomes.items()] == [(id, "PASS") for id in ("a", "after", "b")]


@pytest.mark.parametrize(
    ("middle", "options"), [({}, {}), ({}, {"parallel": True, "jobs": 1}), ({"parallel": False}, {"jobs": 9})]
)
def test_a_check_that_is_not_parallel_runs_alone(middle, options):
    run_checks(
        {"id": "a", "command": "sleep 0.06; echo a >> log"},
        {"id": "b", "command": "sleep 0.03; echo b >> log", **middle},
        {"id": "c", "command": "echo c >> log"},
        **options,
    )
    assert Path("log").read_text().split() == ["a", "b", "c"]


@pytest.mark.parametrize("jobs", [1, 4])
def test_what_needs_a_failed_check_does_not_run(jobs):
    outcomes = run_checks(
        {"id": "last", "command": "touch ran", "needs": ["middle"]},
        {"id": "middle", "command": "touch ran", "needs": ["fine", "broken"]},
        {"id": "broken", "command": "false"},
        {"id": "fine", "command": "true"},
        jobs=jobs,
    )
    assert [id for id, outcome in outcomes.items() if outcome.passed] == ["fine"]
    assert outcomes["last"].state == "not run"
    assert outcomes["middle"].evidence == "not run, as it needs broken, which did not pass"
    assert not Path("ran").exists()


def test_one_check_runs_its_needs_once():
    entries = [
        {"id": id, "command": f"echo {id} >> log", "needs": needs}
        for id, needs in (("a", []), ("b", ["a"]), ("c", ["a"]))
    ]
    file, context = checks.parse(checks_text(*entries), FILE), Context(Project.find())
    assert all(checks.run_check(file, file.by_id[id], context).passed for id in "cb")
    assert Path("log").read_text().split() == ["a", "c", "b"]


@given(st.lists(st.lists(st.integers(0, 7), max_size=3), min_size=8, max_size=8), st.permutations(range(8)))
def test_any_order_without_a_circle_puts_needs_first(needs, order):
    entries = [{"id": str(n), "command": "true", "needs": [str(need) for need in needs[n] if need < n]} for n in order]
    items = checks.parse(checks_text(*entries), FILE).items
    ids = [item.id for item in items]
    assert sorted(ids) == list("01234567")
    assert all(ids.index(need) < ids.index(item.id) for item in items for need in item.needs)


def test_a_long_chain_of_needs_is_no_recursion():
    entries = [{"id": str(n), "command": "true", "needs": [str(n + 1)] * (n < 4999)} for n in range(5000)]
    assert checks.parse(checks_text(*entries), FILE).items[0].id == "4999"


@pytest.mark.parametrize(("number", "jobs"), [(signal.SIGINT, "1"), (signal.SIGTERM, "1"), (signal.SIGTERM, "2")])
def test_a_signal_ends_the_check_and_the_run(number, jobs):
    FILE.write_text(
        checks_text(
            {"id": "long", "command": "echo $$ > p; mv p pid; exec sleep 600", "timeoutMs": 600_000},
            {"id": "next", "command": "touch ran", "needs": ["long"]},
        )
    )
    with subprocess.Popen(
        ["aunx", "checks", "run", "--jobs", jobs],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        while not Path("pid").exists() and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(number)
        assert run.communicate()[0] == "FAIL long: signal SIGKILL\n"
    assert run.returncode == 128 + number
    assert has_ended(int(Path("pid").read_text()))
    assert not Path("ran").exists()


def test_a_check_cannot_run_its_own_file_again(monkeypatch):
    outcomes = run_checks(
        {"id": "again", "command": "aunx checks run"}, {"id": "env", "command": "echo $AUNX_RUNNING_CLAIMS"}
    )
    assert outcomes["again"].evidence.startswith(f"exit 2\naunx: {FILE} is already running")
    assert not is_nested(Path())
    monkeypatch.setenv("AUNX_RUNNING_CLAIMS", outcomes["env"].evidence.splitlines()[1])
    assert is_nested(Path())
    assert not is_nested(Path("another-project"))


def test_32_slow_checks_fit_the_smallest_usual_limit_on_open_files(checkout):
    slow = [{"id": f"c{number}", "command": "sleep 0.5"} for number in range(64)]
    checkout.write({"ACCEPTANCE_CHECKS.json": checks_text(*slow)})
    checkout.run("sh", "-c", "ulimit -n 256; aunx checks run --jobs 32").exits(0)
