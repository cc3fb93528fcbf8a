"""Times `aunx checks run` and `aunx done run`: `python -m benchmarks.claims [--node PATH_TO_NODE_AUNX]`."""

import argparse
import json
import sys
from pathlib import Path

from benchmarks.harness import AUNX, Case, clean_user, compare, write

PLAIN_LOOP = """
import json, subprocess
for check in json.load(open("ACCEPTANCE_CHECKS.json"))["checks"]:
    code = subprocess.run(check["command"], shell=isinstance(check["command"], str)).returncode
    print("FAIL" if code else "PASS", check["id"], flush=True)
"""


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--node", type=lambda name: Path(name).resolve(), help="the Node tool's `aunx` program")
    node = parser.parse_args(argv).node
    with clean_user() as folder:
        trivial_checks(folder, node)
        waiting_checks(folder)
        file_probes(folder)


def checks_in(folder: Path, count: int, command: str | list[str]) -> Path:
    checks = [{"id": f"check-{number}", "command": command} for number in range(count)]
    write(folder, {"ACCEPTANCE_CHECKS.json": json.dumps({"version": 1, "checks": checks}, indent=2)})
    return folder


def trivial_checks(folder: Path, node: Path | None) -> None:
    for count, command, runs in ((20, ["true"], 9), (200, ["true"], 41), (200, "true", 41), (2000, ["true"], 3)):
        root = checks_in(folder / "trivial", count, command)
        compare(
            f"{count} checks of {json.dumps(command)}",
            Case("a subprocess.run loop", [sys.executable, "-c", PLAIN_LOOP], root),
            Case("aunx checks run", [AUNX, "checks", "run"], root),
            Case("aunx checks run --jobs 4", [AUNX, "checks", "run", "--jobs", "4"], root),
            *([Case("the Node tool", [node, "checks", "run"], root)] if node else []),
            runs=runs,
        )


def waiting_checks(folder: Path) -> None:
    one, forty = (checks_in(folder / f"waiting-{count}", count, "sleep 0.25") for count in (1, 40))
    compare(
        "checks of `sleep 0.25`",
        Case("1 check", [AUNX, "checks", "run"], one),
        Case("40 checks, --jobs 40", [AUNX, "checks", "run", "--jobs", "40"], forty),
        runs=5,
    )


def file_probes(folder: Path) -> None:
    root = folder / "probes"
    write(root, {f"notes/{number}.md": f"# Note {number}\n" + "Some words.\n" * 80 for number in range(10_000)})
    for key, text in (("contains", "Note {}"), ("matches", "^# Note {}$")):
        cases = []
        for count in (100, 1000, 10_000):
            items = (
                f'[[done]]\nid = "n{n}"\nclaim = "Note {n}"\nfile = "notes/{n}.md"\n{key} = "{text.format(n)}"\n'
                for n in range(count)
            )
            write(root, {f"{count}.toml": "\n".join(items)})
            cases.append(Case(f"aunx done run, {count} items", [AUNX, "done", "run", f"{count}.toml"], root))
        compare(f"file probes with `{key}`", *cases, runs=3)


if __name__ == "__main__":
    main(sys.argv[1:])
