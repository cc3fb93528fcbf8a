"""Every file that users write reads the same, however their editor or spreadsheet saved it."""

import re
from pathlib import Path

import pytest

from tests.support import ScriptedLane

BOM = "\ufeff"
WAYS = {
    "BOM": lambda text: BOM + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "Notepad": lambda text: BOM + text.replace("\n", "\r\n").rstrip(),
    "blank rows": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
}
SPREADSHEETS = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "Excel's hint": lambda text: "sep=;\n" + text.replace(",", ";"),
    "capitals": str.upper,
    "empty rows and columns": lambda text: text.replace("\n", ",,\n,,,,,\n"),
    "all quoted": lambda text: re.sub("[^,\n]+", r'"\g<0>"', text),
}
PERSONAL = "~/.config/aunx/config.toml"
POLICY = 'ais = ["scripted"]\n'
# The file, its text, a command that reads it, and something that only a right reading prints.
FILES = [
    ("aunx.toml", 'mode = "fast"\nais = ["scripted"]\n', ["route", "Build a parser", "--json"], '"fast"'),
    ("pyproject.toml", '[tool.aunx]\nais = ["scripted"]\n', ["route", "Build a parser"], "scripted"),
    (PERSONAL, '[lanes.scripted]\ncommand = ["true"]\nmodel = "mine"\n', ["route", "Build a parser"], "mine"),
    (
        "ACCEPTANCE_CHECKS.json",
        '{"version": 1, "checks": [\n{"id": "a", "command": "true"},\n{"id": "b", "command": "exit 3"}\n]}\n',
        ["checks", "run"],
        "FAIL b: exit 3",
    ),
    (
        "DONE.toml",
        '[[done]]\nid = "a"\nclaim = "It is there"\ncommand = """\ntest -f aunx.toml\ntest -d .git\n"""\n',
        ["done", "run"],
        "MET a",
    ),
    (
        "domain-complexity.csv",
        "domain,keywords,level,workflow\nfleet,axle,high,full\ntools,dashboard,low,one-shot\n",
        ["route", "Build an axle report", "--json"],
        '"fleet"',
    ),
    (
        "PLAN.toml",
        'budget = 1\n[[slice]]\nid = "a"\ntask = "Write a."\nfiles = ["a.py"]\nchecks = ["test -s a.py"]\n',
        ["wave", "PLAN.toml"],
        "a.py",
    ),
    (
        "BRIEF.md",
        "## Verify commands\ntest -f aunx.toml\nexit 7\n## Notes\nNone.\n",
        ["cli-run", "scripted", "--brief", "BRIEF.md"],
        "exit 7",
    ),
]


@pytest.mark.parametrize(("name", "text", "command", "sign"), FILES, ids=[Path(row[0]).name for row in FILES])
def test_it_reads_the_same_or_the_cause_is_named(checkout, aunx, name, text, command, sign):
    ScriptedLane(**{"cli-run": "Done."})
    checkout.commit({"README": ""} | ({} if name == "pyproject.toml" else {"aunx.toml": POLICY}))
    path = checkout.root / Path(name).expanduser()

    def read(data):
        path.write_bytes(data)
        ran = aunx(*command)
        return ran.returncode, re.sub(r"(?m)[\d.]+ ?m?s\b|\d+ ?(bytes|B)\b|:\d+\b", "", ran.output.lower())

    clean = read(text.encode())
    assert sign.lower() in clean[1]
    for way, save in (WAYS | (SPREADSHEETS if name.endswith(".csv") else {})).items():
        assert read(save(text).encode()) == clean, way
    for encoding in ("utf-16", "cp1252"):
        code, said = read(f"{text}# é".encode(encoding))
        assert (code, path.name.lower() in said, "save the file as utf-8" in said) == (2, True, True), said
