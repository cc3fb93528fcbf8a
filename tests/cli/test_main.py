import os
import pty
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
    assert "not in a usable git work tree" in checkout.aunx("-C", tmp_path, "review").exits(2).stderr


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
    script = f'eval "$(aunx completion bash)"; COMP_WORDS=({typed}); COMP_CWORD={typed.count(" ")}; _aunx; echo ${{COMPREPLY[*]}}'
    assert checkout.run("bash", "-c", script).exits(0).stdout == f"{offered}\n"
