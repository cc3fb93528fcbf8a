"""The pytest plugin, idle and at work, `aunx gate` and the pre-push hook.

python -m benchmarks.gate [--testinfra PYTHON] [--only idle|items|gate]
"""

import argparse
import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from benchmarks.harness import AUNX, BIN, Case, clean_user, compare, git, repository, write

ROOT = Path(__file__).parent.parent
LEAN = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
PYTEST = ["-m", "pytest", "-q", "-p", "no:cacheprovider"]


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--testinfra", type=Path, metavar="PYTHON", help="an interpreter that has pytest-testinfra")
    parser.add_argument("--only", choices=("idle", "items", "gate"))
    args = parser.parse_args(argv)
    with clean_user() as folder:
        if args.only in (None, "idle"):
            _idle(folder)
        if args.only in (None, "items"):
            for count in (2, 20, 200):
                _items(folder / f"items{count}", count, args.testinfra)
        if args.only in (None, "gate"):
            for size in (1, 10, 100):
                _gate(folder / f"gate{size}", size)


def _idle(folder: Path) -> None:
    """Against a venv without the wheel: `-p no:aunx` would still pay for pytest's reading of its list of files."""
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    bare, installed = _venv_with_pytest(folder / "bare"), _venv_with_pytest(folder / "installed")
    pip = [sys.executable, "-m", "pip", "--python", installed, "install", "-q", "--no-index", "--no-deps"]
    subprocess.run([*pip, *folder.glob("*.whl")], check=True)
    root = repository(folder / "idle", {"pyproject.toml": '[project]\nname = "other"\n'})
    compare(
        "An empty pytest run in a project that does not use aunx",
        Case("pytest alone", [bare, *PYTEST], root, exit=5),
        Case("with the wheel installed", [installed, *PYTEST], root, exit=5),
        runs=25,
    )


def _venv_with_pytest(folder: Path) -> Path:
    venv.create(folder, symlinks=True)
    site = next(folder.glob("lib/python*/site-packages"))
    for name in ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "py.py"):
        (site / name).symlink_to(Path(sysconfig.get_path("purelib"), name))
    return folder / "bin/python"


def _checks(count: int, command: str = "true") -> str:
    return json.dumps({"version": 1, "checks": [{"id": f"c{n}", "command": f"{command} {n}"} for n in range(count)]})


def _items(root: Path, count: int, testinfra: Path | None) -> None:
    each = f"import subprocess, pytest\n@pytest.mark.parametrize('n', range({count}))\n"
    repository(
        root,
        {
            "ACCEPTANCE_CHECKS.json": _checks(count),
            "peers/plain.py": each + "def test(n): subprocess.run(f'true {n}', shell=True, check=True)\n",
            "peers/infra.py": each + "def test(host, n): assert host.run(f'true {n}').rc == 0\n",
        },
    )
    ours = [sys.executable, *PYTEST, "-p", "aunx"]
    peer = (
        [Case("pytest-testinfra", [testinfra, *PYTEST, "-p", "testinfra.plugin", "peers/infra.py"], root, env=LEAN)]
        if testinfra
        else []
    )
    compare(
        f"{count} trivial checks through pytest",
        *peer,
        Case("plain tests that call subprocess.run", [sys.executable, *PYTEST, "peers/plain.py"], root, env=LEAN),
        Case("pytest ACCEPTANCE_CHECKS.json", [*ours, "ACCEPTANCE_CHECKS.json"], root, env=LEAN),
        Case("pytest --aunx-gate", [*ours, "--aunx-gate"], root, env=LEAN),
        runs=25 if count == 200 else 3,
    )


def _gate(root: Path, size: int) -> None:
    """A project of 2 checks, 1 merged finding and 50 files for each unit of size, and a change to a tenth of them."""
    from aunx.proof.ledger import Record, dumps

    files = {f"pkg/m{n}.py": f"def f():\n    return {n}\n" for n in range(50 * size)}
    for n in range(size):
        test = f"tests/test_{n}.py"
        record = Record(id=f"f{n}", title="a bug", verdict="CONFIRMED", state="fixed", test=f"{test}::test")
        files |= {
            test: f"from pkg.m{n} import f\ndef test(): assert f() == {n}\n",
            f".aunx/findings/f{n}.toml": dumps(record),
        }
    repository(root, files | {"aunx.toml": "", "conftest.py": "", "ACCEPTANCE_CHECKS.json": _checks(2 * size)})
    base = git(root, "rev-parse", "HEAD")
    git(root, "update-ref", "refs/remotes/origin/main", base)
    write(root, {f"pkg/m{n}.py": f"def f():\n    return {n} + 0\n" for n in range(5 * size)})
    git(root, "commit", "-qam", "change")
    git(root, "branch", "pushed")
    git(root, "commit", "-q", "--allow-empty", "-m", "later")
    hook = {"PRE_COMMIT": "1", "PRE_COMMIT_REMOTE_BRANCH": "refs/heads/topic", **LEAN}
    compare(
        f"The gate on {2 * size} checks, {size} recorded tests and {5 * size} changed files of {50 * size}",
        Case("aunx checks run, then pytest", ["sh", "-c", f"{AUNX} checks run && pytest -q"], root, env=LEAN),
        Case("aunx gate", [AUNX, "gate"], root, env=LEAN),
        Case("pre-push, the commit checked out", [BIN / "aunx-gate"], root, env=hook),
        Case("pre-push, another commit", [BIN / "aunx-gate"], root, env=hook | {"PRE_COMMIT_TO_REF": "pushed"}),
        runs=3,
    )


if __name__ == "__main__":
    main(sys.argv[1:])
