"""Times `aunx prove` and its hook, or checks its verdicts on the commits of a local clone.

python -m benchmarks.proof [--files 50000]
python -m benchmarks.proof --clone DIR --python PATH --corpus FILE [--time]

The clone must be clean, and installed in the interpreter's environment. It is checked out at each commit in turn.
The corpus is JSON: `repos`, each with `fixes`, each with `fix`, `parent`, `verdict` and `tests`.
"""

import argparse
import json
import shlex
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import AUNX, BIN, Case, clean_user, compare, git, repository, write

VERDICTS = {"fails-before": "CONFIRMED", "passes-before": "NOT_REPRODUCED"}
SOURCE = "def pages(items, size):\n    return {}\n"
BUGGY, FIXED = SOURCE.format("items // size"), SOURCE.format("-(-items // size)")


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--files", type=int, nargs="+", default=[20, 200, 2000], help="sizes of repository to time")
    parser.add_argument("--clone", type=Path, help="a clone that has some of the corpus's commits")
    parser.add_argument("--python", type=Path, default=Path(sys.executable), help="the interpreter for its tests")
    parser.add_argument("--corpus", type=Path, help="commits, with what their tests do before and after")
    parser.add_argument("--time", action="store_true", help="also time each commit beside two plain pytest runs")
    args = parser.parse_args(argv)
    if bool(args.clone) != bool(args.corpus):
        parser.error("--clone and --corpus go together")
    python = str(args.python.absolute())
    with clean_user() as folder:
        if args.clone:
            check_corpus(args.clone.resolve(), python, json.loads(args.corpus.read_text()), args.time)
        else:
            for files in args.files:
                time_made_up(folder / str(files), python, files, in_full=files == args.files[0])


def plain_runs(root: Path, python: str, tests: list[str]) -> Case:
    """What a proof replaces, at its cheapest: nothing is stashed, and all bytecode is cached."""
    once = shlex.join([python, "-m", "pytest", "-q", *tests])
    return Case("two plain pytest runs", ["sh", "-c", f"{once} && {once}"], root)


def time_made_up(root: Path, python: str, files: int, in_full: bool) -> None:
    filler = {f"pager/part{number // 100}/m{number}.py": f"VALUE = {number}\n" * 20 for number in range(files)}
    repository(root, filler | {"pager/__init__.py": BUGGY})
    tests = "".join(f"\n\ndef test_{n}():\n    assert pages({2 * n + 1}, 2) == {n + 1}\n" for n in range(20))
    write(root, {"pager/__init__.py": FIXED, "tests/test_pager.py": f"from pager import pages\n{tests}"})
    write(root, {".git/fix": "Fix the last page\n", ".git/other": "Add paging\n"})
    git(root, "add", "-A")
    one = "tests/test_pager.py::test_0"
    prove, env = [AUNX, "prove"], {"AUNX_PYTHON": python}
    cases = [
        plain_runs(root, python, [one]),
        Case("aunx prove, 1 test", [*prove, one], root, env=env),
        Case("aunx-prove hook, a fix with 20 tests", [BIN / "aunx-prove", ".git/fix"], root, env=env),
    ]
    if in_full:
        cases += [
            Case("aunx prove, 20 tests", prove, root, env=env),
            Case("aunx prove --record, 1 test", [*prove, one, "--record"], root, env=env),
            Case("aunx-prove hook, not a fix", [BIN / "aunx-prove", ".git/other"], root),
        ]
    compare(f"A repository of {files} files", *cases, runs=5 if in_full else 3)


def check_corpus(clone: Path, python: str, corpus: dict, timed: bool) -> None:
    if git(clone, "status", "--porcelain"):
        raise SystemExit(f"{clone} has uncommitted work")
    known = set(git(clone, "rev-list", "--all").split())
    fixes = [fix for repo in corpus["repos"] for fix in repo["fixes"] if fix["fix"] in known]
    start = git(clone, "branch", "--show-current") or git(clone, "rev-parse", "HEAD")
    try:
        right = sum(check_commit(clone, python, fix, timed) for fix in fixes)
    finally:
        git(clone, "checkout", "-q", start)
    print(f"{clone.name}: {right} of {len(fixes)} commits right")
    if not fixes or right < len(fixes):
        raise SystemExit(1)


def check_commit(clone: Path, python: str, fix: dict, timed: bool) -> bool:
    git(clone, "checkout", "-q", fix["fix"])
    prove = [AUNX, "prove", "--base", fix["parent"], "--python", python, "--json"]
    ran = subprocess.run(prove, cwd=clone, capture_output=True, text=True)
    if ran.returncode > 1:
        raise SystemExit(ran.stderr)
    proof = json.loads(ran.stdout)
    found = {test["id"]: test["verdict"] for test in proof["tests"]}
    truth = {id: (test["before"], test["after"]) == ("fail-behaviour", "pass") for id, test in fix["tests"].items()}
    truth |= dict.fromkeys(fix.get("skipped", ()), False)
    false = [id for id, is_real in truth.items() if not is_real and found.get(id) == "CONFIRMED"]
    missed = [id for id, is_real in truth.items() if is_real and found.get(id) != "CONFIRMED"]
    is_right = proof["verdict"] == VERDICTS.get(fix["verdict"], "INCONCLUSIVE") and not false
    print(
        f"{'ok   ' if is_right else 'WRONG'} {fix['fix'][:8]} {fix['verdict']:<14}{proof['verdict']:<15}"
        f"{len(found):>4} ids, {len(false)} falsely confirmed, {len(missed)} missed, "
        f"{len(truth.keys() - found.keys())} not found",
        flush=True,
    )
    if timed:
        plain = plain_runs(clone, python, sorted({id.partition("[")[0] for id in found}))
        compare(fix["fix"][:8], plain, Case("aunx prove", prove, clone, exit=ran.returncode), runs=3)
    return is_right


if __name__ == "__main__":
    main(sys.argv[1:])
