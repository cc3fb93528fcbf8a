"""A proof leaves the repository as it was, and nothing else behind, however it ends."""

import fcntl
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.proof.conftest import TEST, TEST_FILE, prove


def everything(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file() and ".venv" not in path.parts}


@pytest.fixture
def busy(fixed):
    """A repository with a stash, staged and unstaged work, a split index, and hooks that would leave a mark."""
    fixed.commit({"notes.txt": "1"})
    fixed.write({"notes.txt": "2"})
    fixed.git("stash", "push", "-q", "notes.txt")
    fixed.git("config", "core.splitIndex", "true")
    fixed.stage({"notes.txt": "3"})
    fixed.write({"notes.txt": "4", "odd\nnäme *.txt": "5"})
    for name in ("post-checkout", "post-index-change"):
        fixed.write({f".git/hooks/{name}": f"#!/bin/sh\ntouch {fixed.root}/mark\n"})
        (fixed.root / ".git/hooks" / name).chmod(0o755)
    return fixed


def test_after_a_test_that_writes(busy):
    busy.write({TEST_FILE: "open('notes.txt', 'w').write('x')\n" + TEST})
    before = everything(busy.root)
    prove(busy, exits=0)
    assert everything(busy.root) == before
    assert os.listdir(os.environ["TMPDIR"]) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_after_a_signal(busy, home, number):
    waiting = f"""
        import fcntl, time
        def test_it():
            fcntl.flock(lock := open({str(home / "lock")!r}, "w"), fcntl.LOCK_SH)
            open({str(home / "started")!r}, "w").close()
            time.sleep(600)
    """
    busy.write({TEST_FILE: waiting})
    before = everything(busy.root)
    with subprocess.Popen(["aunx", "prove"], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as proof:
        while not (home / "started").exists():
            assert proof.poll() is None
            time.sleep(0.02)
        proof.send_signal(number)
    with (home / "lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # granted once no test is left running
    assert everything(busy.root) == before
    if number == signal.SIGKILL:
        busy.write({TEST_FILE: TEST})
        prove(busy, exits=0)
    assert list(Path(os.environ["TMPDIR"]).iterdir()) == []
