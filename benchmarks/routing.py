"""Routing: start-up and scaling, accuracy on labelled requests, and stakes on public commits.

python -m benchmarks.routing                         the timings
python -m benchmarks.routing --requests [FILE]       role and stakes (default: the held-out requests)
python -m benchmarks.routing --commits FILE --clones FOLDER [--fit]
"""

import argparse
import json
import sys
from pathlib import Path

from aunx.routing.assess_task import assess_task
from benchmarks import harness, stakes
from benchmarks.harness import AUNX, Case
from benchmarks.stakes import share

HELD_OUT = Path(__file__).with_name("data") / "requests-heldout.jsonl"


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--requests", nargs="?", const=HELD_OUT, type=Path, help="JSON lines of text, role and stakes")
    parser.add_argument("--commits", type=Path, help="a JSON list of repo, commit and label")
    parser.add_argument("--clones", type=Path, default=Path(), help="the folder with a clone named OWNER+NAME of each")
    parser.add_argument("--fit", action="store_true", help="refit the points, also leaving out each project in turn")
    args = parser.parse_args(argv)
    if args.requests:
        requests(args.requests)
    elif args.commits:
        (stakes.report_fit if args.fit else stakes.report)(stakes.load(args.commits, args.clones))
    else:
        timings()


def requests(path: Path) -> None:
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    routes = [assess_task(row["text"])[0] for row in rows]
    for field in ("role", "stakes"):
        print(field, share(getattr(route, field) == row[field] for row, route in zip(rows, routes, strict=True)))
    high = [route.stakes for row, route in zip(rows, routes, strict=True) if row["stakes"] == "high"]
    print("high-stakes requests called high", share(s == "high" for s in high), "and low", high.count("low"))


def module(number: int, step: int, remark: str = "Adds up.") -> str:
    body = '\n\ndef total_{0}(items):\n    """{1}"""\n    return sum(item.size + {2} for item in items)\n'
    return "import os\n" + "".join(
        body.format(f"{number}_{n}", remark if n == 20 else "Adds up.", step if n == 20 else n) for n in range(40)
    )


def timings() -> None:
    with harness.clean_user() as folder:
        bare = Case("python -c pass", [sys.executable, "-c", "pass"], folder)
        project = harness.repository(
            folder / "text", {"aunx.toml": 'main = "claude-code"\nais = ["claude-code", "codex"]\n'}
        )
        harness.compare(
            "A request",
            bare,
            Case("python -c 'import msgspec'", [sys.executable, "-c", "import msgspec"], folder),
            Case("aunx route TEXT, no policy", [AUNX, "route", "design the auth system"], folder),
            Case("aunx route TEXT --json, two lanes", [AUNX, "route", "add a --dry-run flag", "--json"], project),
            Case("aunx stack", [AUNX, "stack"], project),
            runs=31,
        )
        specs = []
        for lines in (50, 500, 5000):
            spec = "".join(f"- Make the list on page {n} sortable, and keep its order.\n" for n in range(lines))
            harness.write(project, {f"{lines}.md": spec})
            specs.append(Case(f"aunx route --spec, {lines} lines", [AUNX, "route", "--spec", f"{lines}.md"], project))
        harness.compare("A spec", bare, *specs, runs=3)
        imports = Case("import git, msgspec, pluggy", [sys.executable, "-c", "import git, msgspec, pluggy"], folder)
        staged = [staged_case(folder, count, "code") for count in (50, 200, 500, 5000)]
        harness.compare("A staged change", imports, *staged, staged_case(folder, 200, "docstring"), runs=3)


def staged_case(folder: Path, count: int, what: str) -> Case:
    root = harness.repository(folder / f"{what}{count}", {f"src/m{n}.py": module(n, 0) for n in range(count)})
    edit = (1,) if what == "code" else (0, "Totals the sizes.")
    harness.write(root, {f"src/m{n}.py": module(n, *edit) for n in range(count)})
    harness.git(root, "add", "-A")
    return Case(f"aunx route --staged, {count} files, {what} edits", [AUNX, "route", "--staged", "--json"], root)


if __name__ == "__main__":
    main(sys.argv[1:])
