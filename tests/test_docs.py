"""The manual's examples run, its links lead somewhere, and its reference is current."""

import json
import re

import pytest

from tests import reference
from tests.support import ROOT, ScriptedLane, step

PAGES = {
    path: path.read_text() for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md")))
}
BLOCKS = [
    (path.name, language, text)
    for path, page in PAGES.items()
    for language, text in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page)
]
COMMANDS = {
    match[1].strip()
    for _, language, text in BLOCKS
    for match in re.finditer(r"(?m)^(?:\$ )?(aunx [^#\n]*)", text * (language in ("sh", "console")))
}
# By how an example starts: where it is saved, and a command that must accept it.
FILES = {
    '{"version"': ("ACCEPTANCE_CHECKS.json", "pytest --aunx --collect-only ACCEPTANCE_CHECKS.json"),
    "[[done]]": ("DONE.toml", "pytest --collect-only DONE.toml"),
    "[tool.aunx]": ("pyproject.toml", "aunx stack"),
    "[lanes.": ("personal.toml", "AUNX_CONFIG=personal.toml aunx stack"),
    "format = 1": (".aunx/findings/3f1c09a2b7de.toml", "aunx findings show 3f1c"),
    "domain,": ("domain-complexity.csv", "aunx route 'tune the brake' | grep 'Stakes: high'"),
    "budget =": ("PLAN.toml", "aunx wave PLAN.toml --json | grep NOT_APPROVED"),
    '{"enabled"': ("ai-orchestrator/bin/lanes.json", "aunx cli-run --doctor | grep 'effort.*auto'"),
    '{"pools"': (
        "ai-orchestrator/fallbacks.json",
        "aunx cli-run codex 'Use up the quota' 2>&1 | grep 'FALLBACK claude'",
    ),
}


def test_the_command_reference_is_current():
    # How argparse writes a usage line, and where it wraps, depend on Python's version.
    kept, current = (
        re.sub(r"(?s)usage: .*?\n\n", "", page).split() for page in (PAGES[ROOT / "docs/commands.md"], reference.page())
    )
    assert kept == current, "run `make docs`"


def test_links_lead_somewhere():
    broken = []
    for path, page in PAGES.items():
        for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page)):
            file = (path.parent / target).resolve() if target else path
            titles = re.findall(r"(?m)^#+ (.*)", PAGES.get(file, ""))
            anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            if not file.exists() or (anchor and anchor not in anchors):
                broken.append(f"{path.name}: {target}#{anchor}")
    assert broken == []


@pytest.fixture
def project(checkout):
    """A project where each example has what it names, on a branch with a proven fix."""
    answers = {
        "review": {"findings": []},
        "verify": {
            "items": [{"line": 1, "claim": "It names retries", "probe": {"file": "docs/net.md", "contains": "Retr"}}]
        },
        "doctor": "OK",
        "plan": "Edit dates.py.",
        "research": "Nothing to add.",
        "build": step("Done.", write={"src/dates.py": "ISO = True\n"}),
        "read": {
            "answer": "Three times.",
            "citations": [{"file": "src/net.py", "line": 1, "quote": "RETRY_LIMIT = 3"}],
        },
    }
    ScriptedLane("claude", family="Anthropic", **answers, **{"cli-run": "OK"})
    spent = step(when="Use up the quota", exit=1, stderr="quota exceeded")
    ScriptedLane("codex", family="OpenAI", **answers, **{"cli-run": [spent, "OK"]})
    checkout.commit(
        {
            "pyproject.toml": '[tool.aunx]\nais = ["codex", "claude"]\n',
            "pytest.ini": "[pytest]\npythonpath = src\n",
            "ACCEPTANCE_CHECKS.json": json.dumps({"version": 1, "checks": [{"id": "ok", "command": "true"}]}),
            "src/net.py": "RETRY_LIMIT = 2\n",
            "docs/net.md": "# Retries\n",
            "BRIEF.md": "- [ ] The changelog names retries\n",
            "TASK_BRIEF.md": "Say hello.\n",
            "findings.sarif": '{"version": "2.1.0", "runs": [{"results": []}]}',
        }
    )
    checkout.git("switch", "-qc", "topic")
    test = "import net\n\n\ndef test_dates():\n    assert net.RETRY_LIMIT == 3\n"
    checkout.stage({"src/net.py": "RETRY_LIMIT = 3\n", "tests/test_dates.py": test})
    return checkout


@pytest.mark.parametrize("command", sorted(COMMANDS))
def test_a_command_runs(project, command):
    ran = project.run(
        "sh", "-c", command + " --yes" * command.startswith(("aunx init", "aunx delegate")) * ("--yes" not in command)
    )
    assert ran.returncode == 0, ran.output


@pytest.mark.parametrize(
    "text", [pytest.param(text, id=page) for page, language, text in BLOCKS if language in ("toml", "json", "csv")]
)
def test_a_file_is_accepted(project, text):
    if text.startswith("[project.entry-points"):
        assert "[project.entry-points.aunx]" in (ROOT / "examples/plugin/pyproject.toml").read_text()
        return
    ((name, command),) = (use for start, use in FILES.items() if text.startswith(start))
    project.write({name: text})
    project.run("sh", "-c", command).exits(0)


PLUGIN_USES = {
    "lanes": ("aunx inventory", "acme"),
    "scanners": ("aunx review", "left in from debugging"),
    "adjusters": ("aunx route --staged", "it touches dosing"),
}


@pytest.mark.parametrize(
    "text", [pytest.param(text, id=page) for page, language, text in BLOCKS if language == "python"]
)
def test_a_plugin_works(checkout, text):
    command, shown = PLUGIN_USES[re.search(r"def aunx_register_(\w+)", text)[1]]
    checkout.write(
        {
            "site/house.py": text,
            "site/house-1.dist-info/METADATA": "Name: house\nVersion: 1\n",
            "site/house-1.dist-info/entry_points.txt": "[aunx]\nhouse = house\n",
        }
    )
    checkout.stage({"src/dosing/dose.py": "breakpoint()\n"})
    assert shown not in checkout.run("sh", "-c", command, env={"PYTHONPATH": "site"}).output
    checkout.write({"aunx.toml": 'plugins = ["house"]\n'})
    assert shown in checkout.run("sh", "-c", command, env={"PYTHONPATH": "site"}).output
