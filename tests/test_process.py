import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from aunx import process
from aunx.errors import AunxError
from aunx.process.child import Child
from aunx.process.streams import appending
from aunx.scratch import scratch_folder


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


def has_ended(pid):
    deadline = time.monotonic() + 10
    while is_running(pid) and time.monotonic() < deadline:
        time.sleep(0.01)
    return not is_running(pid)


@pytest.mark.parametrize(
    ("command", "ending"),
    [("exit 3", "exit 3"), ("kill -9 $$", "signal SIGKILL"), (["no-such-program"], "ENOENT")],
)
def test_endings(command, ending):
    assert process.run(command, timeout=60).ending == ending


def test_timeout():
    assert process.run("sleep 60", timeout=0.05).ending == "ETIMEDOUT"


def test_large_input_and_output_do_not_deadlock():
    data = b"word " * 100_000
    assert process.run(["cat"], stdin=data, timeout=60).stdout == data


def test_a_child_that_reads_nothing_is_no_error():
    assert process.run(["true"], stdin=b"x" * 1_000_000, timeout=60).ok


def test_output_keeps_its_start_and_end():
    finished = process.run(["seq", "200000"], limit=1000, timeout=60)
    assert finished.overflowed
    assert finished.stdout.startswith(b"1\n2\n")
    assert finished.stdout.endswith(b"\n200000\n")
    assert len(finished.stdout) < 1100


def test_endless_output_can_be_stopped():
    finished = process.run(["yes"], limit=1000, stop_at_limit=True, timeout=60)
    assert (finished.overflowed, finished.timed_out) == (True, False)


def test_output_can_end_the_process():
    finished = process.run("echo 429 >&2; sleep 600", timeout=600, until=lambda chunk: b"429" in chunk)
    assert (finished.ending, finished.stderr) == ("signal SIGKILL", b"429\n")


@pytest.mark.parametrize(
    "start",
    [
        "{}",
        "setsid {} >/dev/null 2>&1",  # known only by its environment
        "env -i PATH=$PATH setsid {}",  # only by its output
        """env -i PATH=$PATH bash -c "set -m; sh linger & wait" >/dev/null 2>&1""",  # only by its session
    ],
)
def test_no_descendant_outlives_its_job(start):
    Path("linger").write_text("echo $$ > pid; exec sleep 600")
    script = f"{start.format('sh linger')} & while [ ! -s pid ]; do sleep 0.01; done; cat pid"
    assert has_ended(int(process.run(script, timeout=60).stdout))


@pytest.mark.parametrize("folder", [None, "elsewhere"])
def test_both_ways_of_starting_agree(folder):
    Path("elsewhere").mkdir()
    before = os.listdir("/dev/fd")
    script = "cat; pwd >&2; yes | head -n 1; exit 4"
    finished = process.run(script, stdin=b"in\n", cwd=folder and Path(folder), timeout=60)
    assert (finished.code, finished.stdout) == (4, b"in\ny\n")
    assert finished.stderr.decode() == f"{Path(folder or '.').resolve()}\n"
    assert process.run(["./elsewhere" if folder is None else "."], cwd=folder, timeout=60).ending == "EACCES"
    assert os.listdir("/dev/fd") == before


def test_the_given_path_finds_the_program():
    assert process.run(["true"], env={"PATH": "/nowhere"}, timeout=60).ending == "ENOENT"


def test_it_works_without_pidfd(monkeypatch):
    monkeypatch.delattr(os, "pidfd_open", raising=False)
    finished = process.run("echo out; sleep 600 & exit 3", timeout=600)
    assert (finished.code, finished.stdout) == (3, b"out\n")
    assert process.run("sleep 600", timeout=0.05).timed_out


def test_an_inherited_descriptor_is_not_passed_on():
    probe = "from aunx import process; print(process.run('echo leaked >&7', timeout=60).ok)"
    assert process.run(f'python -c "{probe}" 7>leak', timeout=60).stdout == b"False\n"


def test_a_lost_exit_code_is_not_taken_for_success():
    previous = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        with pytest.raises(AunxError, match="SIGCHLD"):
            process.run("exit 1", timeout=60)
    finally:
        signal.signal(signal.SIGCHLD, previous)


def test_an_interrupt_at_the_very_start_leaves_no_process(monkeypatch):
    started = []

    def spawn_then_interrupt(child, *args):
        spawn(child, *args)
        started.append(child._pid)
        child._pid = 0
        raise KeyboardInterrupt

    spawn = Child._spawn
    monkeypatch.setattr(Child, "_spawn", spawn_then_interrupt)
    with pytest.raises(KeyboardInterrupt):
        process.run(["sleep", "600"], timeout=600)
    assert has_ended(started[0])


def test_children_do_not_inherit_a_hooks_git_variables(monkeypatch):
    monkeypatch.setenv("GIT_INDEX_FILE", "index")
    assert b"GIT_INDEX_FILE" not in process.run(["env"], timeout=60).stdout


def test_side_by_side_keeps_order():
    assert process.side_by_side(lambda n: n * n, range(50), jobs=7) == [n * n for n in range(50)]


def test_a_failure_ends_the_other_jobs():
    def work(fails):
        if not fails:
            return process.run("echo $$ > started; mv started pid; exec sleep 600", timeout=600)
        while not Path("pid").exists():
            time.sleep(0.01)
        raise ValueError("first")

    with pytest.raises(ValueError, match="first"):
        process.side_by_side(work, [False, True], jobs=2)
    assert has_ended(int(Path("pid").read_text()))


def test_scratch_folders_go_and_leftovers_are_cleared_but_live_ones_stay():
    temporary = Path(os.environ["TMPDIR"])
    (temporary / "aunx-scratch-killed/work").mkdir(parents=True)
    with scratch_folder() as first, scratch_folder() as second:
        assert {*temporary.iterdir()} == {first.parent, second.parent}
    assert not list(temporary.iterdir())


def test_a_python_whose_posix_spawn_lacks_setsid(monkeypatch):
    def refuse(*_, **__):
        raise NotImplementedError

    monkeypatch.setattr(os, "posix_spawnp", refuse)
    assert process.run("exit 3", timeout=60).ending == "exit 3"


def test_a_job_ends_when_we_are_killed_outright():
    # The job waits for its guard, which is the other child of ours.
    children = '$(grep -ls "^PPid:.$PPID$" /proc/[0-9]*/status | wc -l)'
    job = f"sleep 600 & echo $! > pid; until [ {children} = 2 ]; do sleep 0.01; done"
    ours = f"from aunx import process; process.run({job + '; kill -9 $PPID; wait'!r}, timeout=60)"
    assert subprocess.run([sys.executable, "-c", ours], timeout=120).returncode == -signal.SIGKILL
    assert has_ended(int(Path("pid").read_text()))


def test_a_guard_ends_with_its_job():
    before = os.listdir("/dev/fd")
    assert process.run("sleep 0.2", timeout=60).ok
    assert os.listdir("/dev/fd") == before


def test_an_append_waits_for_one_that_is_under_way():
    log = Path("log")
    second = threading.Thread(target=lambda: appending(log, b"second\n").__enter__())
    with appending(log, b"fir") as descriptor:
        second.start()
        second.join(0.2)
        os.write(descriptor, b"st\n")
    second.join()
    assert log.read_bytes() == b"first\nsecond\n"
