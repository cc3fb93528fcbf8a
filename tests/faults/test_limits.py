"""Files at and past each stated limit, in shapes that are hard on a parser, under a cap on memory and CPU time."""

import json
import os
import resource
import subprocess

import pytest

from aunx.files import MIB
from tests.faults.scenes import A_CHECK
from tests.support import ScriptedLane

# Many times what a reader needs if its cost grows with its input, and far too little if with the square of that.
CAPS = {resource.RLIMIT_DATA: 1024 * MIB, resource.RLIMIT_CPU: 30}
TOML = {
    "arrays": lambda size: "a = " + "[" * (size - 4),
    "tables": lambda size: "a = " + "{a=" * (size // 3 - 2),
    "a dotted key": lambda size: "a." * (size // 2 - 3) + "a = 1",
    "a quoted header": lambda size: "[" + '"a" . ' * (size // 6 - 1) + "a]",
    "a number": lambda size: "a = " + "9" * (size - 4),
}
JSON = {
    "arrays": lambda size: "[" * size,
    "objects": lambda size: '{"a":' * (size // 5),
    "a number": lambda size: "9" * size,
}
CSV = {
    "a cell": lambda size: "domain,keywords,level\n" + '"' * (size - 23),
    "no header": lambda size: ",\n" * (size // 2),
}
LONG_KEY, ARRAYS = {"a dotted key": TOML["a dotted key"]}, {"arrays": JSON["arrays"]}  # the parsers are shared
READERS = [
    ("aunx.toml", MIB, TOML, ["route", "Fix it"]),
    ("personal.toml", MIB, LONG_KEY, ["route", "Fix it"]),
    ("DONE.toml", 8 * MIB, LONG_KEY, ["done", "run"]),
    ("PLAN.toml", MIB, LONG_KEY, ["wave", "PLAN.toml"]),
    (".aunx/findings/a.toml", MIB, LONG_KEY, ["findings", "list"]),
    ("ACCEPTANCE_CHECKS.json", MIB, JSON, ["checks", "run"]),
    ("ai-orchestrator/MANIFEST.json", MIB, ARRAYS, ["init", "--yes"]),
    ("found.sarif", 16 * MIB, ARRAYS, ["verify", "found.sarif"]),
    ("domain-complexity.csv", MIB, CSV, ["route", "Fix it"]),
]


def capped(*args):
    def cap():
        for kind, limit in CAPS.items():
            resource.setrlimit(kind, (limit, limit))

    ran = subprocess.run(["aunx", *args], preexec_fn=cap, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    return ran.returncode, ran.stdout + ran.stderr


@pytest.fixture(autouse=True)
def project(checkout):
    checkout.commit({"aunx.toml": 'ais = ["scripted"]\n', "ACCEPTANCE_CHECKS.json": A_CHECK, "a.py": "x = 1\n"})


@pytest.mark.parametrize(("name", "limit", "shapes", "command"), READERS, ids=[row[0] for row in READERS])
def test_a_hard_file_is_refused_in_a_few_words(checkout, monkeypatch, name, limit, shapes, command):
    if name == "personal.toml":
        monkeypatch.setenv("AUNX_CONFIG", name)
    for shape, make in shapes.items():
        checkout.write({name: make(limit).encode()})
        code, said = capped(*command)
        assert (code, name in said, "than the limit" in said, len(said) < 1000) == (2, True, False, True), (
            shape,
            said[:999],
        )
    os.truncate(checkout.root / name, 4096 * MIB)  # sparse
    code, said = capped(*command)
    assert (code, f"{name}: larger than the limit of {limit // MIB} MiB" in said) == (2, True), said


@pytest.mark.parametrize("pieces", [(" ", "\n", "`", "- ", "<!--", "#"), ("**a", "| ", "@a", "a", "sk-", "a=")])
def test_a_brief_of_any_shape_is_read(checkout, pieces):
    ScriptedLane(**{"cli-run": "Done.", "verify": "Nonsense."})
    for limit, command, codes in (
        (MIB, ["route", "--spec"], {0}),
        (MIB // 4, ["done", "draft"], {1}),
        (MIB // 4, ["cli-run", "scripted", "--brief"], {0}),
    ):
        runs = (piece * ((limit - 100) // len(pieces) // len(piece)) for piece in pieces)
        checkout.write({"BRIEF.md": "\nx".join(["Build it.\n- [ ] a", *runs, "\n## Verify commands\nnone"]).encode()})
        code, said = capped(*command, "BRIEF.md")
        assert code in codes, (command, said[:999])


@pytest.mark.parametrize("piece", ['{"findings":', '{"a":1}', ", "])
def test_a_lanes_flood_is_no_review(checkout, piece):
    ScriptedLane(review=piece * (15 * MIB // len(piece)))
    checkout.commit({"a.py": "x = 2\n"})
    code, said = capped("review", "--base", "HEAD~")
    assert (code, "NOT REVIEWED" in said, len(said) < 5000) == (3, True, True), said[:999]


DIFFS = {
    "one line": "x = '" + "a" * (8 * MIB - 10) + "'\n",
    "brackets": "x = " + "(" * MIB,
    "a long sum": "x = 1" + " + 1" * (MIB // 4) + "\n",
    "blocks": "".join(f"{' ' * depth}if x:\n" for depth in range(2000)) + " " * 2000 + "pass\n",
    "white space": "\n" * (MIB // 4) + "x = 2" + " " * MIB + "\n",
}


@pytest.mark.parametrize("text", DIFFS.values(), ids=DIFFS)
def test_a_hard_diff_is_accounted_for(checkout, text):
    ScriptedLane(review={"findings": []})
    checkout.stage({"a.py": f"x = 1\n{text}".encode()})
    code, said = capped("review", "--json")
    assert code in (0, 1, 3), said[:999]
    result, _ = json.JSONDecoder().raw_decode(said)
    assert "a.py" in [*result["reviewed"], *(entry["file"] for entry in result["unreviewed"])]
