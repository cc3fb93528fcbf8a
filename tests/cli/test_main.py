import contextlib
import os
import pty
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

import aunx
from aunx.cli import exits
from aunx.cli.main import COMMANDS, parser_for
from tests.reference import helps


def test_version_help_and_a_misspelt_command(checkout):
    assert checkout.aunx("--version").exits(0).stdout == f"aunx {aunx.__version__}\n"
    assert all(name in checkout.aunx("--help").exits(0).stdout for name in ("review", "gate"))
    assert "did you mean `aunx review`?" in checkout.aunx("reveiw").exits(2).stderr
    assert checkout.aunx("review", "--nope").exits(2).stderr.startswith("aunx: unrecognized arguments: --nope")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_argument_has_help(name):
    parser = parser_for(name)
    assert parser.description
    assert all(action.help for action in parser._actions if not isinstance(action.choices, dict))
    assert all(helps(parser))


def test_outside_a_repository_the_error_says_so(checkout, tmp_path):
    error = checkout.aunx("-C", tmp_path, "review").exits(2).stderr
    assert error == f"aunx: {tmp_path} is not in a usable git work tree; go to your project, or run `git init`\n"


@pytest.mark.parametrize(
    ("typed", "code", "said"),
    [
        ("gate --bsae main", 2, "--bsae main; did you mean `--base`? (see `aunx gate --help`)"),
        ("init --ai=codex", 2, "did you mean `--ais`?"),
        ("init --tool x", 2, "--tool x (see"),  # --tools is only there to be refused
        ("findings list --jsn", 2, "did you mean `--json`?"),
        ("gate -C .", 2, "`-C DIR` goes first"),
        ("help gate", 0, "usage: aunx gate"),
        ("hooks", 0, "not installed"),
        ("gate", 1, "start with `aunx init`"),
    ],
)
def test_a_first_try_is_told_what_to_do(checkout, typed, code, said):
    assert said in checkout.aunx(*typed.split()).exits(code).output


@pytest.mark.parametrize("command", ["checks", "done"])
def test_a_bare_command_over_an_existing_file_says_that_nothing_ran(checkout, command):
    assert checkout.aunx(command).exits(0).stderr == ""
    assert f"Nothing was run; `aunx {command} run`" in checkout.aunx(command).exits(0).stderr


def test_above_a_project_commands_point_to_it_and_do_not_go_there(checkout):
    checks = '{"version": 1, "checks": [{"id": "ok", "description": "ok", "command": "true"}]}'
    checkout.commit(
        {
            "my api/pyproject.toml": "[tool.aunx]\n",
            "my api/ACCEPTANCE_CHECKS.json": checks,
            "web/pyproject.toml": "[project]\n",
            "web/samples/aunx.toml": "[broken",
        }
    )
    ran = checkout.aunx("gate", "--json").exits(1)
    assert not ran.json["passed"]
    assert ran.stderr.endswith("For that: aunx -C 'my api' gate --json\n")
    assert ran.stderr.count("\n") == 1
    assert "aunx -C 'my api' fix 12ab" in checkout.aunx("fix", "12ab").exits(2).stderr
    assert checkout.aunx("-C", "my api", "gate").exits(0).stderr == ""
    assert checkout.aunx("hooks", cwd="web").exits(0).stderr == ""
    checkout.write({"aunx.toml": ""})
    assert checkout.aunx("hooks").exits(0).stderr == ""


@pytest.mark.skipif(not shutil.which("setsid"), reason="needs util-linux")
def test_on_a_terminal_a_slow_gate_shows_life_and_ctrl_c_ends_the_line(checkout):
    checkout.write({"DONE.toml": '[[done]]\nid = "slow"\nclaim = "slow"\ncommand = "sleep 30"\n'})
    leader, follower = pty.openpty()
    streams = {"stdin": follower, "stdout": follower, "stderr": follower}
    with subprocess.Popen(["setsid", "--ctty", "aunx", "gate"], env=os.environ | {"TERM": "xterm"}, **streams) as gate:
        os.close(follower)
        seen = b""
        while b"running DONE.toml" not in seen:
            seen += os.read(leader, 4096)  # raises once the process has ended
        os.write(leader, b"\x03")
        with contextlib.suppress(OSError):
            while more := os.read(leader, 4096):
                seen += more
    os.close(leader)
    assert gate.returncode == 130
    assert seen.endswith(b"\r\n")


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
def test_colour_only_on_a_terminal_that_wants_it(env, coloured):
    leader, follower = pty.openpty()
    subprocess.run(["aunx", "nonsense"], stderr=follower, env=os.environ | env, check=False)
    assert (b"\x1b[" in os.read(leader, 4096)) == coloured
    for descriptor in (leader, follower):
        os.close(descriptor)


def test_a_bug_of_ours_is_logged_and_is_no_pass(capsys, home):
    assert exits.exit_code(lambda: {}["key"]) == exits.INTERNAL_ERROR
    assert "Traceback" not in capsys.readouterr().err
    assert "Traceback" in (home / ".local/state/aunx/last-error.log").read_text()


def test_sigterm_during_a_held_review_ends_the_worker_and_its_lane(checkout, home):
    from tests.support import add_personal_config
    from tests.test_process import has_ended

    add_personal_config(
        f'[lanes.slow]\ncommand = ["sh", "-c", "echo $$ > {home}/p; mv {home}/p {home}/pid; sleep 600"]'
    )
    checkout.stage({"aunx.toml": 'ais = ["slow"]\n', "a.py": "x = 1\n"})
    with subprocess.Popen(["aunx-review"], start_new_session=True) as hook:
        while not (home / "pid").exists():
            assert hook.poll() is None
            time.sleep(0.02)
        hook.terminate()
    assert hook.returncode == 128 + signal.SIGTERM
    assert has_ended(int((home / "pid").read_text()))
    assert not list(Path(os.environ["TMPDIR"]).iterdir())


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("aunx re", "review read"), ("aunx findings di", "dismiss"), ("aunx findings dismiss x --w", "--why")],
)
def test_bash_completion(checkout, typed, offered):
    words = f"COMP_WORDS=({typed}); COMP_CWORD={typed.count(' ')}"
    script = f'eval "$(aunx completion bash)"; {words}; _aunx; echo ${{COMPREPLY[*]}}'
    assert checkout.run("bash", "-c", script).exits(0).stdout == f"{offered}\n"


@pytest.mark.parametrize("command", ["gate", "review", "prove"])
def test_an_empty_base_is_an_error_and_not_no_base(checkout, command):
    checkout.commit({"ACCEPTANCE_CHECKS.json": '{"version": 1, "checks": [{"id": "a", "command": "true"}]}'})
    assert "the base is empty" in checkout.aunx(command, "--base", "").exits(2).stderr
