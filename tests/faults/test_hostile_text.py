"""Escapes, Markdown and workflow commands in a file name, a finding and a check's output stay text in each report."""

import json
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from aunx.proof import ledger
from tests.review.shop import found
from tests.support import ScriptedLane, step

HOSTILE = (
    "\x1b[2J\x9b2J\x07\r\n::error::X\n  ::add-mask::X ##[group]X ##vso[task.x]\u202e\n```\n# X <img src=x> [X](x) | `"
)
NAME = f"name{HOSTILE}.py"
FORMATS = ("junit", "sarif", "markdown")


def assert_inert(output):
    """For a terminal and a CI runner. Returns the workflow commands, which must be ours."""
    assert not re.findall("[\0-\x08\x0b-\x1f\x7f-\x9f\u202e]|##(?:vso)?\\[", output)
    commands = [line for line in output.split("\n") if line.lstrip().startswith("::")]
    assert all(re.match("::(error|notice) title=(aunx|pytest)", line) for line in commands), commands
    return commands


def assert_plain_markdown(page):
    tokens = MarkdownIt().enable("table").parse(page)
    for token in (each for block in tokens for each in (block, *(block.children or ()))):
        assert token.type not in ("link_open", "image"), page
        assert "<img" not in token.content or not token.type.startswith("html"), page
        assert token.tag != "h1", page


def assert_reports(folder, output, *marks):
    junit, sarif, markdown = texts = [(folder / name).read_text() for name in FORMATS]
    for text in (*texts, output):
        assert [mark for mark in marks if mark not in text.replace("%1B", "\\")] == [], text
    assert not [command for text in texts for command in assert_inert(text)]
    assert assert_inert(output)
    assert {node.tag for node in ElementTree.fromstring(junit).iter()} <= {
        *("testsuites", "testsuite", "testcase", "failure", "skipped")
    }
    results = json.loads(sarif)["runs"][0]["results"]
    assert not any(re.search(r"(?<!\\)\[", result["message"]["text"]) for result in results)
    assert NAME in [
        unquote(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]) for result in results
    ]
    assert_plain_markdown(markdown)


@pytest.fixture
def run(checkout, tmp_path):
    """Raw bytes, since text mode would turn a carriage return into a line's end."""

    def run(*argv, exits):
        script = f'"$@" > {tmp_path}/output 2>&1'
        env = {"GITHUB_ACTIONS": "true", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        code = checkout.run("sh", "-c", script, "sh", *argv, env=env).returncode
        output = (tmp_path / "output").read_bytes().decode()
        assert code == exits, output
        return output

    return run


def test_the_gate_and_its_items(checkout, run, tmp_path):
    checkout.commit({"aunx.toml": ""})
    check = {"id": "a", "description": f"claim{HOSTILE}", "command": ["sh", "-c", 'printf "out$0"; exit 1', HOSTILE]}
    checkout.write({"ACCEPTANCE_CHECKS.json": json.dumps({"version": 1, "checks": [check]}), NAME: "print(missing)\n"})
    done = {"id": "b", "claim": f"done{HOSTILE}", "file": "name*", "contains": HOSTILE.replace("\r", "")}
    checkout.write({"DONE.toml": "[[done]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in done.items())})
    record = ledger.Record(
        id="c", title=f"title{HOSTILE}", why=HOSTILE, file=NAME, verdict="INCONCLUSIVE", state="open"
    )
    ledger.save(checkout.project, record)
    marks = ("name\\", "claim\\", "out\\", "done\\", "title\\")

    reports = [f"--{name}={tmp_path / name}" for name in FORMATS]
    assert_reports(tmp_path, run("aunx", "gate", "--base=HEAD", *reports, exits=1), *marks)
    reports = [f"--aunx-{name}={tmp_path / name}" for name in FORMATS]
    gate = ("pytest", "-p", "aunx", "--aunx-gate", "--aunx-base=HEAD", "-rA", "-vv", f"--junitxml={tmp_path}/own")
    assert_reports(tmp_path, run(*gate, *reports, exits=1), *marks)
    assert len(ElementTree.parse(tmp_path / "own").findall(".//failure")) == 3

    as_json = checkout.aunx("gate", "--base=HEAD", "--json").exits(1)
    assert_inert(as_json.stdout)
    assert NAME in [item["file"] for item in as_json.json["items"]]
    for *command, code in (
        ("checks", "run", 1),
        ("done", "run", 1),
        ("findings", "list", 0),
        ("findings", "show", "c", 0),
    ):
        output = run("aunx", *command, exits=code)
        assert not assert_inert(output)
        assert "\\x1b[2J" in output


def test_a_review(checkout, run, tmp_path):
    claim = {"file": NAME, "line": 1, "severity": "high", "title": f"title{HOSTILE}", "trigger": HOSTILE}
    ScriptedLane(review=found(claim), verify={"unsure": f"why{HOSTILE}"})
    checkout.commit({"aunx.toml": 'ais = ["scripted"]\n'})
    checkout.stage({NAME: "print(1)\n", f"binary{HOSTILE}": bytes(100)})
    reports = [f"--{name}={tmp_path / name}" for name in FORMATS]
    assert_reports(tmp_path, run("aunx", "review", *reports, exits=0), "name\\", "title\\")
    as_json = checkout.aunx("review", "--json").exits(0)
    assert_inert(as_json.stdout)
    assert as_json.json["findings"][0]["file"] == NAME
    assert not assert_inert(run("aunx", "route", "--staged", exits=0))


def test_a_proof(checkout, run):
    checkout.commit({"a.py": f"def f():\n    raise ValueError({HOSTILE!r})\n"})
    test = (
        f"import a, pytest\n\n@pytest.mark.parametrize('x', [{HOSTILE!r}])\ndef test_f(x):\n    print(x)\n    a.f()\n"
    )
    checkout.write({"a.py": "def f():\n    pass\n", "test_`<img src=x>`.py": test})
    output = run("aunx", "prove", exits=0)
    assert not assert_inert(output)
    assert "\\x1b[2J" in output
    assert_plain_markdown(output)


def test_a_delegation(checkout, run):
    ScriptedLane(build=step(f"said{HOSTILE}", write={NAME: "x = 1\n"}), review=step(exit=1, stderr=HOSTILE))
    checkout.commit({"aunx.toml": 'ais = ["scripted"]\n'})
    slice = {"id": "a", "task": f"task{HOSTILE}", "files": ["a.py"], "checks": [["echo", HOSTILE]]}
    checkout.write({"PLAN.toml": "[[slice]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in slice.items())})
    checkout.write({f"uncommitted{HOSTILE}": ""})
    output = run("aunx", "wave", "PLAN.toml", "--yes", exits=1)
    assert not assert_inert(output)
    assert "name\\x1b[2J" in output


def test_an_error_that_quotes_a_file(checkout, run):
    checkout.write({"aunx.toml": f"{json.dumps(HOSTILE)} = 1\n"})
    for command in ("aunx gate", "pytest -paunx", "pytest -paunx --aunx-gate"):
        output = run(*command.split(), exits=2)
        assert not assert_inert(output)
        assert "\\x1b[2J" in output
