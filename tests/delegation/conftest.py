import json
import sys
from pathlib import Path

import pytest

from aunx.cli.exits import INTERNAL_ERROR, exit_code
from aunx.cli.main import main
from tests.support import Ran, ScriptedLane, add_personal_config, dedent

CLEAN = {"findings": []}


def checks(**commands):
    return json.dumps({"version": 1, "checks": [{"id": id, "command": one} for id, one in commands.items()]})


def shell_lane(script, name="maker", family="acme", local=False):
    """A lane whose build is a shell script. `$OUT` is a folder for what it wants to tell the test."""
    path = Path.home() / f"{name}.sh"
    start = f'OUT={Path.home()}; cat > "$OUT/prompt-$AUNX_ROLE"\n'
    others = """case $AUNX_ROLE in build) ;; review) echo '{"findings": []}'; exit;; *) echo Plan.; exit;; esac\n"""
    path.write_text(f"{start}{others}{dedent(script)}\necho Done.\n")
    add_personal_config(f'[lanes.{name}]\ncommand = ["sh", "{path}"]\nfamily = "{family}"\nlocal = {json.dumps(local)}')


def state_of(checkout):
    """All of the user's that a delegation must leave alone."""
    files = {
        path: path.read_bytes() for path in checkout.root.rglob("*") if path.is_file() and ".git" not in path.parts
    }
    kept = [(checkout.root / ".git" / name).read_bytes() for name in ("index", "HEAD", "config")]
    return (
        files,
        kept,
        checkout.git("rev-parse", "HEAD"),
        checkout.git("stash", "list"),
        checkout.git("worktree", "list"),
    )


def failed(result):
    return [item["id"] for item in result["items"] if not item["passed"]]


@pytest.fixture
def aunx(capsys, monkeypatch):
    """The command, in this process, with no terminal."""
    monkeypatch.setattr(sys.stdin, "isatty", lambda: False, raising=False)

    def run(*args):
        capsys.readouterr()
        code = exit_code(lambda: main([str(word) for word in args]))
        ran = Ran(args, code, *capsys.readouterr())
        assert code != INTERNAL_ERROR, (Path.home() / ".local/state/aunx/last-error.log").read_text()[-1500:]
        return ran

    return run


@pytest.fixture
def critic():
    return ScriptedLane("critic", "other", review=CLEAN, research="Look at app.py.")
