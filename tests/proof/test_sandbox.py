"""What a model-written test can and cannot do."""

import os
import socket
import subprocess

import pytest

from aunx.proof import sandbox, snapshot, trees
from aunx.proof.trial import Trial, run_trials
from tests.proof.conftest import BUGGY, SOURCE, TEST, TEST_FILE, TEST_ID
from tests.support import add_personal_config, dedent


def run(checkout, source, **options):
    tree = checkout.git("rev-parse", "HEAD")
    overlay = {TEST_FILE: dedent(source).encode()}
    return run_trials(checkout.project, [Trial(tree, [TEST_FILE], overlay=overlay, **options)])[0]


def outcomes(result):
    assert result.problem is None, result.report
    return {id.rpartition("::test_")[2]: test.outcome for id, test in result.tests.items()}


def test_only_the_sandbox_keeps_a_test_from_the_users_things(buggy, home, monkeypatch):
    buggy.commit({".gitignore": "*.csv\n", ".env": "A=1", "customers/list.txt": "a"})
    buggy.write({"export.csv": "a"})
    (home / "diary").write_text("a")
    monkeypatch.setenv("MY_SETTING", "1")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        reaching = f"""
            import os, socket
            def test_home(): open({str(home / "diary")!r}).close()
            def test_checkout(): os.listdir({str(buggy.root / "src")!r})
            def test_venv(): open({str(buggy.root / ".venv/lib/mark")!r}, "w").close()
            def test_environment(): os.environ["MY_SETTING"]
            def test_network(): socket.create_connection({listener.getsockname()!r}).close()
            def test_ignored_data(): open("export.csv").close()
            def test_tracked_secret(): open(".env").close()
            def test_hidden(): open("customers/list.txt").close()
        """
        confined = outcomes(run(buggy, reaching, sandbox=True, repeat=False, hide=lambda path: "customers" in path))
        assert list(confined.values()) == ["failed"] * 8
        assert outcomes(run(buggy, reaching, repeat=False)) == dict.fromkeys(confined, "passed")


def test_limits_on_time_memory_and_output(buggy):
    greedy = """
        import socket, time, pager
        def test_memory(): bytearray(3 << 30)
        def test_disk(tmp_path):
            with open(tmp_path / "big", "wb") as file: file.truncate(1 << 30)
        def test_time(): time.sleep(600)
        def test_output(): print("words " * 200_000); assert False
        def test_own_server():
            with socket.create_server(("127.0.0.1", 0)) as server: socket.create_connection(server.getsockname())
    """
    memory, disk, slow, loud, server = run(buggy, greedy, sandbox=True, repeat=False, timeout=3).tests.values()
    assert "limit of the sandbox" in memory.doubt
    assert "limit of the sandbox" in disk.doubt
    assert (slow.exception, slow.fails) == ("hang", False)
    assert len(loud.report) < 5000
    assert server.passes


def test_lines_tell_running_the_code_from_importing_or_reading_it(buggy):
    buggy.commit({SOURCE: BUGGY + "def other():\n    return 1\n"})
    tests = """
        import subprocess, sys, pytest
        @pytest.fixture
        def used(): __import__("pager").other()
        def test_import(): import pager; assert False
        def test_call(used): import pager; assert pager.pages(5, 2) == 3
        def test_child(): subprocess.run([sys.executable, "-c", "import pager; pager.other()"])
        def test_nothing(): assert False
    """
    imports, call, child, nothing = run(buggy, tests, sandbox=True, trace=[SOURCE]).tests.values()
    assert (imports.lines, imports.import_lines, imports.ran_project) == ({}, {SOURCE: {1, 3}}, False)
    assert (call.lines, call.fails) == ({SOURCE: {2}}, True)
    assert (child.lines, nothing.lines, nothing.ran_project) == ({SOURCE: {4}}, {}, False)
    reading = f"TEXT = open({SOURCE!r}).read()\n{TEST}    assert '-' in TEXT\n"
    assert "source text" in run(buggy, reading, sandbox=True, repeat=False).tests[TEST_ID].doubt


@pytest.mark.parametrize(
    ("program", "said"),
    [
        ('while [ "$1" != -- ]; do shift; done; shift; exec "$@"', "a test could read a file outside"),
        ("echo 'bwrap: loopback: Failed RTM_NEWADDR' >&2; exit 1", "AppArmor"),
        ("exit 0", "self-test failed"),
    ],
)
def test_nothing_runs_in_a_sandbox_that_fails_its_self_test(buggy, home, program, said):
    (home / "bin/bwrap").write_text(f"#!/bin/sh\n{program}\n")
    (home / "bin/bwrap").chmod(0o755)
    result = run(buggy, f"open({str(home / 'ran')!r}, 'w')\n{TEST}", sandbox=True)
    assert (result.no_sandbox, result.tests, (home / "ran").exists()) == (True, {}, False)
    assert said in result.problem


def test_without_bubblewrap_only_the_personal_config_lets_a_test_run(buggy, home, tools, monkeypatch):
    (home / "bin/git").symlink_to(tools / "git")
    monkeypatch.setenv("PATH", str(home / "bin"))
    assert "apt install bubblewrap" in run(buggy, TEST, sandbox=True).problem
    assert "apt install bubblewrap" in sandbox.problem(buggy.project)
    add_personal_config("sandbox = false")
    assert sandbox.problem(buggy.project) is None
    assert run(buggy, TEST, sandbox=True, repeat=False).tests[TEST_ID].fails


def test_the_seatbelt_profile_lets_only_the_snapshot_be_written(buggy):
    with snapshot.export(buggy.project, buggy.git("rev-parse", "HEAD"), untrusted=True) as copy:
        _, profile, *parameters, _ = sandbox.seatbelt_arguments(copy)
    paths = dict(parameter.removeprefix("-D").split("=", 1) for parameter in parameters)
    writable = [paths[line.split('"')[1]] for line in profile.splitlines() if "file-write*" in line]
    assert writable == [str(copy.root), str(copy.temp)]
    assert "(deny default)" in profile
    assert "network" not in profile


def test_a_snapshot_gets_build_products_and_no_secret(buggy):
    products = ["src/pager/_version.py", "src/pager/fast.so", "src/pager/table.json"]
    private = [".env", "prod.env", "key.pem", "src/pager/local_settings.py", "credentials.json", "build/lib/old.py"]
    buggy.commit({".gitignore": "\n".join([*products, *private, "conf.py", "*.yml", "config.py", "notes.py"])})
    buggy.write(dict.fromkeys([*products, *private, ".env.local", "new.py"], "x = 1"))
    buggy.write({"src/pager/conf.py": "PASSWORD = 'hunter2'"})
    own = ["src/pager/config.py", "notes.py"]
    buggy.write({"site.yml": "password: hunter2", **dict.fromkeys(own, "x = 1")})
    (buggy.root / "link.py").symlink_to(buggy.root / "new.py")
    with trees.capture(buggy.project) as work, snapshot.export(work.project, work.tree) as copy:
        found = {os.path.relpath(f"{at}/{name}", copy.root) for at, _, names in os.walk(copy.root) for name in names}
        assert found == {".gitignore", SOURCE, "new.py", "link.py", *products, *own}
        with snapshot.export(work.project, work.tree, untrusted=True) as bare:
            assert found - set(bare.files) == {"src/pager/table.json", *own}
        assert (copy.root / "link.py").resolve() == copy.root / "new.py"
        command = ".venv/bin/python -c 'import pager; print(pager.__file__)'"
        where = subprocess.check_output(command, shell=True, cwd=copy.project_root, env=copy.env, text=True)
        assert where.strip() == str(copy.root / SOURCE)
