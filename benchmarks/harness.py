"""What every benchmark shares: a clean user, scratch repositories, and interleaved timing with peak memory."""

import argparse
import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

BIN = Path(sys.executable).parent
AUNX = str(BIN / "aunx")


@dataclass
class Case:
    """A command to time. `before` runs, untimed, ahead of each run."""

    name: str
    argv: Sequence[str | Path]
    cwd: Path
    exit: int = 0
    before: Callable[[], object] | None = None
    env: dict[str, str] | None = None


@dataclass
class Timing:
    seconds: float
    peak_mb: float


@contextlib.contextmanager
def clean_user() -> Iterator[Path]:
    """A scratch folder, with HOME inside it and nothing of the caller's environment but the way to git."""
    saved = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="aunx-benchmark-") as name:
        folder = Path(name).resolve()
        (folder / "home/bin").mkdir(parents=True)
        (folder / "home/.gitconfig").write_text(
            "[user]\nname = Bench\nemail = bench@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
        )
        os.environ.clear()
        os.environ.update(HOME=f"{folder}/home", PATH=f"{folder}/home/bin:{BIN}:/usr/bin:/bin", LANG="C.UTF-8")
        try:
            yield folder
        finally:
            os.environ.clear()
            os.environ.update(saved)


def node_peer(argv: list[str], part: str, description: str | None, script: str) -> list[str] | None:
    """The command that runs the Node tool's script, if `--node` names it."""
    parser = argparse.ArgumentParser(prog=f"python -m benchmarks.{part}", description=description)
    parser.add_argument("--node", type=Path, metavar="SCRIPT", help=f"the Node tool's {script}")
    path = parser.parse_args(argv).node
    return [shutil.which("node") or "node", str(path.resolve())] if path else None


def git(root: Path, *args: str) -> str:
    return subprocess.run(["git", *args], cwd=root, check=True, capture_output=True, text=True).stdout.strip()


def write(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def repository(root: Path, files: dict[str, str]) -> Path:
    """A new repository with `files` committed."""
    write(root, {".gitignore": "__pycache__/\n.pytest_cache/\n.venv/\n"} | files)
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "start")
    return root


def compare(title: str, *cases: Case, runs: int = 9) -> list[Timing]:
    """Time the cases in turn, after one warm-up each, and print their medians as multiples of the first."""
    rounds = [[_time(case) for case in cases] for _ in range(runs + 1)][1:]
    timings = [
        Timing(statistics.median(run.seconds for run in column), max(run.peak_mb for run in column))
        for column in zip(*rounds, strict=True)
    ]
    print(f"\n{title}")
    for case, timing in zip(cases, timings, strict=True):
        ratio = timing.seconds / timings[0].seconds
        print(f"  {case.name:<56}{timing.seconds * 1000:>9.0f} ms {ratio:>7.2f}x {timing.peak_mb:>6.0f} MB", flush=True)
    return timings


def _time(case: Case) -> Timing:
    if case.before:
        case.before()
    with tempfile.TemporaryFile() as output:
        env = os.environ | (case.env or {})
        started = time.perf_counter()
        child = subprocess.Popen(
            case.argv, cwd=case.cwd, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != case.exit:
            output.seek(0)
            raise SystemExit(f"{case.name} exited {child.returncode}:\n{output.read().decode()[-4000:]}")
    return Timing(seconds, usage.ru_maxrss / (1024 * 1024 if sys.platform == "darwin" else 1024))
