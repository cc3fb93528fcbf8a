"""Times `aunx read`, `aunx delegate` and `aunx wave` with scripted lanes: `python -m benchmarks.delegation`."""

import argparse
import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.harness import AUNX, Case, clean_user, compare, repository, write

LANE = r"""
prompt=$(cat)
case $AUNX_ROLE in
  build) sleep "${BUILD_SECONDS:-0}"; name=${prompt#*Write module }; echo "x = 1" > "${name%%.*}.py"; echo Done.;;
  review) echo '{"findings": []}';;
  read) echo '{"answer": "Zero [1].", "citations": [{"file": "src/p0/m0.py", "line": 1, "quote": "NUMBER = 0"}]}';;
  *) echo "1. Write it.";;
esac
"""
# What people do without aunx, less the private copy and the review.
BY_HAND = """
copy=$(mktemp -d); git worktree add -q --detach "$copy"; cd "$copy"
echo "Write module s0." | AUNX_ROLE=build sh "$HOME/lane.sh" && git add -A && git commit -qm work && test -s s0.py
cd - && git worktree remove --force "$copy"
"""


def main(argv: list[str]) -> None:
    argparse.ArgumentParser(description=__doc__).parse_args(argv)
    with clean_user() as folder:
        command = json.dumps(["sh", str(folder / "home/lane.sh")])
        lanes = "".join(f'[lanes.{name}]\ncommand = {command}\nfamily = "{name}"\n' for name in ("maker", "critic"))
        write(folder / "home", {"lane.sh": LANE, ".config/aunx/config.toml": lanes})
        roots = {count: project(folder / f"files-{count}", count) for count in (30, 300, 3000)}
        four_slices_against_one(roots[30])
        many_slices(roots[30])
        for count, root in roots.items():
            one_delegation(root, count)
        reads = (Case(f"{count} files", [AUNX, "read", "Which?", "src"], root) for count, root in roots.items())
        compare("aunx read, with a lane that answers at once", *reads, runs=3)


def project(root: Path, count: int) -> Path:
    body = "".join(f"def step_{n}(value):\n    return value + {n}\n\n\n" for n in range(25))
    modules = {f"src/p{n // 50}/m{n}.py": f"NUMBER = {n}\n\n\n{body}" for n in range(count)}
    policy = 'main = "maker"\nais = ["maker", "critic"]\nprivate = ["customers/"]\n'
    return repository(root, modules | {"aunx.toml": policy, "customers/list.txt": "Somebody\n"})


def wave(root: Path, slices: int, seconds: int) -> Case:
    entry = '[[slice]]\nid = "s{0}"\ntask = "Write module s{0}."\nfiles = ["s{0}.py"]\nchecks = ["test -s s{0}.py"]\n'
    write(root.parent, {f"{slices}.toml": "\n".join(map(entry.format, range(slices)))})
    argv = [AUNX, "wave", root.parent / f"{slices}.toml", "--yes", "--fresh"]
    return Case(f"aunx wave, {slices} slices", argv, root, env={"BUILD_SECONDS": str(seconds)}, before=forget(root))


def forget(root: Path) -> Callable[[], None]:
    """Cached reviews would flatter every run but the first."""
    return lambda: shutil.rmtree(root / ".git/aunx", ignore_errors=True)


def four_slices_against_one(root: Path) -> None:
    compare("slices of 2 s (the target for four is 1.5x)", wave(root, 1, 2), wave(root, 4, 2), runs=5)


def many_slices(root: Path) -> None:
    compare("slices that end at once", *(wave(root, count, 0) for count in (1, 10, 100)), runs=1)


def one_delegation(root: Path, count: int) -> None:
    argv = [AUNX, "delegate", "Write module s0.", "--yes", "--verify", "test -s s0.py"]
    compare(
        f"one delegation in {count} files, with lanes that answer at once",
        Case("git worktree, the lane, a commit and the check", ["sh", "-ec", BY_HAND], root),
        Case("aunx delegate (research, plan, build, check, review)", argv, root, before=forget(root)),
        runs=3,
    )


if __name__ == "__main__":
    main(sys.argv[1:])
