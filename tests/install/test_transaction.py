"""Set-up is stopped before each of its writes in turn."""

import errno
import itertools
import os
import signal
import sys

import pytest

from aunx.cli.exits import exit_code
from aunx.cli.main import main
from aunx.install.plan import Content
from aunx.install.transaction import Transaction
from tests.install.support import aunx, program, snapshot

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
INIT = ["init", "--yes", "--ais", "codex,grok", "--apply-snippets", "--claude-hooks", "stop"]
UNINSTALL = ["init", "--uninstall"]


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def cut_short(argv, point, fault, events=("os.rename", "os.remove")):
    """The exit code of a child that meets `fault` before its nth change to a file."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    try:
        count = itertools.count()
        sys.addaudithook(lambda event, _: event in events and next(count) == point and fault())
        os._exit(exit_code(lambda: main(argv)))
    finally:
        os._exit(99)


@pytest.fixture
def states(checkout):
    """The project before set-up, where it is left, and after."""
    checkout.write({"pyproject.toml": "# mine\n", "AGENTS.md": "Mine.\n"})
    program(checkout.root / "my-hook", "#!/bin/sh\necho my hook ran\nexit 1\n")
    (checkout.root / ".git/hooks/pre-commit").symlink_to("../../my-hook")
    before = snapshot(checkout.root)
    aunx(*INIT)
    after = snapshot(checkout.root)
    aunx(*UNINSTALL)
    assert snapshot(checkout.root) == before
    return before, after


def test_a_kill_at_any_point_loses_nothing_and_the_next_run_recovers(checkout, states):
    points = 0
    for point in itertools.count():
        codes = []
        for argv, state in ((INIT, states[1]), (UNINSTALL, states[0])):
            codes.append(cut_short(argv, point, kill))
            assert checkout.run(".git/hooks/pre-commit").exits(1).stdout == "my hook ran\n"
            if codes[-1]:
                aunx(*argv)
            assert snapshot(checkout.root) == state
        points += codes.count(-signal.SIGKILL)
        if codes == [0, 0]:
            break
    assert points > 30


def test_a_failure_at_any_point_is_rolled_back(checkout, states):
    for point in itertools.count():
        if (code := cut_short(INIT, point, fill_disk, events=("os.rename",))) == 0:
            break
        assert (code, snapshot(checkout.root)) == (2, states[0])
    assert point > 10


def test_recovery_keeps_what_was_edited_after_the_kill(checkout, states):
    assert cut_short(INIT, 5, kill, events=("os.rename",)) == -signal.SIGKILL
    edited = checkout.read("pyproject.toml") + "# later\n"
    assert "[tool.aunx]" in edited
    checkout.write({"pyproject.toml": edited})
    aunx(*UNINSTALL)
    assert checkout.read("pyproject.toml") == edited
    assert snapshot(checkout.root).keys() == states[0].keys()


def test_a_second_run_waits_its_turn_and_a_late_edit_is_not_overwritten(checkout, capsys):
    transaction = Transaction(checkout.root, checkout.project.repo)
    with transaction.planning() as plan:
        aunx("hooks", "install", code=2)
        plan.put(checkout.root / "new/file", Content(b"ours"))
        plan.put(checkout.root / "contested", Content(b"ours"))
        checkout.write({"contested": "theirs"})
        assert exit_code(lambda: transaction.apply(plan)) == 2
    assert "another `aunx init`" in capsys.readouterr().err
    assert (checkout.read("contested"), (checkout.root / "new").exists()) == ("theirs", False)


def test_a_damaged_journal_is_named(checkout, capsys):
    checkout.write({".git/aunx-setup.journal": "nonsense"})
    aunx(*INIT, code=2)
    assert "aunx-setup.journal is damaged" in capsys.readouterr().err
