"""The review's own time with an instant lane, what it sends, and how often the scan blocks real commits."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import AUNX, BIN, Case, clean_user, compare, git, repository, write


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.review", description=__doc__)
    parser.add_argument("--commits", type=Path, help="scan these commits instead: a JSON list of repo and commit")
    parser.add_argument("--clones", type=Path, help="the folder that holds a clone of each, named OWNER+NAME")
    args = parser.parse_args(argv)
    if args.commits and not args.clones:
        parser.error("--commits needs --clones")
    with clean_user() as folder:
        if args.commits:
            scan_history(json.loads(args.commits.read_text()), args.clones.absolute())
        else:
            own_time(folder)
            bytes_sent(folder)
            confirming(folder)


def module(number: int, functions: int = 20, edited: bool = False) -> str:
    bodies = [
        f"def step_{number}_{n}(items):\n    total = sum(items)\n    return total + {n}\n" for n in range(functions)
    ]
    if edited:
        bodies[functions // 2] = bodies[functions // 2].replace("+", "-")
    return "\n\n".join(bodies)


def staged_project(root: Path, changed: int, functions: int = 20) -> Path:
    files = {f"app/m{n}.py": module(n, functions) for n in range(max(changed, 200) if functions == 20 else 1)}
    repository(root, files | {"aunx.toml": 'ais = ["instant"]\n', "README.md": "# App\n"})
    write(root, {f"app/m{n}.py": module(n, functions, edited=True) for n in range(changed)})
    git(root, "add", "-A")
    return root


def use_lane(folder: Path, script: str) -> None:
    write(folder, {"home/.config/aunx/config.toml": f"[lanes.instant]\ncommand = {json.dumps(['sh', '-c', script])}\n"})


def uncached(name: str, argv: list[str | Path], root: Path, exit: int = 0) -> Case:
    return Case(name, argv, root, exit, before=lambda: shutil.rmtree(root / ".git/aunx", ignore_errors=True))


def own_time(folder: Path) -> None:
    use_lane(folder, """cat >/dev/null; echo '{"findings": []}'""")
    roots = {count: staged_project(folder / f"files{count}", count) for count in (1, 20, 200)}
    docs = staged_project(folder / "docs", 0)
    write(docs, {"README.md": "# The app\n"})
    git(docs, "add", "-A")
    compare(
        "review, with an instant lane",
        Case("python -c 'import git, msgspec, pluggy'", [sys.executable, "-c", "import git, msgspec, pluggy"], folder),
        *(uncached(f"aunx-review hook, {count} changed", [BIN / "aunx-review"], root) for count, root in roots.items()),
        *(uncached(f"aunx review, {count} changed", [AUNX, "review"], root) for count, root in roots.items()),
        Case("aunx-review hook, 200 changed, all cached", [BIN / "aunx-review"], roots[200]),
        Case("aunx-review hook, docs only", [BIN / "aunx-review"], docs),
    )


def bytes_sent(folder: Path) -> None:
    use_lane(folder, f"""cat >>{folder}/sent; echo '{{"findings": []}}'""")
    subprocess.run(
        [AUNX, "review"], cwd=staged_project(folder / "long", 1, functions=400), check=True, capture_output=True
    )
    print(f"\none line changed in a 2,000-line file: {(folder / 'sent').stat().st_size} bytes sent")


def confirming(folder: Path) -> None:
    finding = {"file": "app/m0.py", "line": 53, "severity": "high", "title": "Subtracts", "trigger": "[]"}
    test = "from app.m0 import step_0_10\n\n\ndef test_adds():\n    assert step_0_10([]) == 10\n"
    verdict = {"test": test, "repair": [{"file": "app/m0.py", "old": "total - 10", "new": "total + 10"}]}
    write(folder, {"review": json.dumps({"findings": [finding]}), "verify": json.dumps(verdict)})
    use_lane(folder, f"cat >/dev/null; cat {folder}/$AUNX_ROLE")
    root = staged_project(folder / "bug", 1)
    write(folder, {"plain/test_one.py": "def test_one():\n    assert True\n", "found.json": json.dumps([finding])})
    compare(
        "confirming one finding in the sandbox",
        Case("pytest, one trivial test", [BIN / "pytest", "-q"], folder / "plain"),
        uncached("aunx verify", [AUNX, "verify", folder / "found.json"], root, exit=1),
        uncached("aunx-review hook, blocked", [BIN / "aunx-review"], root, exit=1),
        Case("aunx-review hook, blocked again", [BIN / "aunx-review"], root, exit=1),
        Case("aunx findings list", [AUNX, "findings", "list"], root),
        runs=5,
    )
    tested = staged_project(folder / "tested", 0)
    repository(tested, {f"tests/test_m{n}.py": busy_tests(n) for n in range(20)})
    write(tested, {"app/m0.py": module(0, edited=True)})
    git(tested, "add", "-A")
    compare(
        "the same, in a project with 500 tests",
        Case("pytest", [sys.executable, "-m", "pytest", "-q"], tested),
        uncached("aunx-review hook, blocked", [BIN / "aunx-review"], tested, exit=1),
        runs=3,
    )


def busy_tests(number: int) -> str:
    tests = (f"def test_{n}():\n    assert step_{number}_1(range(500_000))\n" for n in range(25))
    return f"from app.m{number} import step_{number}_1\n\n\n" + "\n\n".join(tests)


def scan_history(commits: list[dict[str, str]], clones: Path) -> None:
    from aunx import change
    from aunx.config.sections import Policy
    from aunx.project import Project
    from aunx.review.scan import scan

    blocked = 0
    for entry in commits:
        project = Project(clones / entry["repo"].replace("/", "+"), Policy())
        hits = scan(project, change.since(project.repo, f"{entry['commit']}^", entry["commit"])).blocking
        blocked += bool(hits)
        for hit in hits[:3]:
            print(f"{entry['repo']} {entry['commit'][:10]} {hit.file}:{hit.line} {hit.rule}: {hit.message}")
    print(f"the scan blocks {blocked} of {len(commits)} commits ({blocked / len(commits):.1%})")


if __name__ == "__main__":
    main(sys.argv[1:])
