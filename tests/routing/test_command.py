import json
from pathlib import Path

import pytest

FIELDS = (
    "role agent stakes domains score level complexity tier effort strategy lane provider model sources skipped reasons"
)
CLASSES = {
    "eligibility": {
        "public": ["codex", "qwen", "claude"],
        "private": ["codex", "claude"],
        "read": ["qwen", "claude"],
        "write": ["codex"],
    },
    "classes": {
        "fast": [
            7,
            {"lane": "kimi"},
            {"lane": "agy"},
            {"lane": "qwen", "model": "lane-default", "effort": None},
            {"lane": "codex", "effort": "low"},
        ],
        "frontier": [{"lane": "claude", "model": "deep", "effort": "high"}],
    },
}


def write(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(data if isinstance(data, str) else json.dumps(data))


def manifest(**entry):
    return {"roles": {"review": {"ai": "codex", "via": "cli-run", "why": "other family", "more": 1} | entry}}


def test_the_node_tools_lines_come_first(aunx):
    lines = aunx("route", "rename this file").lines
    assert lines[:2] == ["Suggestion: bulk | tier: cheap model | effort: low", "Agent: bulk-worker"]
    assert lines[2].endswith("Confirm against your ROUTING.md.")
    assert (lines[3].startswith("No install found;"), "--dir" in lines[3], lines[4]) == (True, True, "Stakes: normal")
    unknown = aunx("route", "banana")
    assert (unknown.code, unknown.lines[0].startswith("Suggestion: unknown task category.")) == (0, True)
    assert list(aunx("route", "banana", "--json").json)[:16] == FIELDS.split()


def test_the_receipt(aunx, install, policy):
    install("claude")
    policy('main = "claude-code"\nais = ["codex", "claude-code"]')
    assert set(aunx("route", "review the login change").lines) >= {
        "Stakes: high (auth)",
        "Lane: claude (stack)",
        "Model: opus (route)",
        "Readiness: installed; access not checked",
        "Skipped: codex: not installed",
        "Why: a self-check: the reviewer is of the author's own family",
    }


@pytest.mark.parametrize(
    ("entry", "line"),
    [
        ({"command": "cli-run codex --audit"}, "Codex CLI, via `aunx cli-run codex --audit` (other family)."),
        ({"agent": "reader", "via": "main-agent"}, "Codex CLI, via `reader` on your main agent (other family)."),
        ({"ai": "new\x1b\nai", "via": "manual"}, "new  ai, via manual handoff (other family)."),
        ({"ai": None, "via": "none"}, "none selected. other family"),
        (
            {"ai": "claude-code", "command": "cli-run claude", "preferredTransport": "mcp"},
            "Claude Code, via a connected Claude MCP worker, else `aunx cli-run claude` (other family).",
        ),
    ],
)
def test_your_stack(aunx, entry, line):
    write("MANIFEST.json", manifest(**entry))
    printed = aunx("route", "review this diff")
    assert (printed.lines[2], "No install" in printed.out) == (f"Your stack: {line}", False)


@pytest.mark.parametrize(
    "faulty",
    [
        "{",
        "[]",
        "[" * 100_000,
        {"roles": {}},
        manifest(via="post"),
        manifest(ai=""),
        manifest(why=1),
        {"roles": {"chef": {"ai": None, "via": "none"}}},
    ],
    ids=range(8),
)
def test_a_faulty_manifest_is_passed_over(aunx, faulty):
    for folder, ai in [("rules", "a"), ("ai-orchestrator", "b"), (".", "c")]:
        write(f"{folder}/MANIFEST.json", manifest(ai=ai))
    assert aunx("route", "--dir=rules", "review it", "--json").json["stack"]["ai"] == "a"
    write("rules/MANIFEST.json", faulty)
    assert aunx("route", "review it", "--dir", "rules", "--json").json["stack"]["ai"] == "b"


def test_classes(aunx, install):
    install("qwen", "codex", "claude")
    assert "classes.json not found" in aunx("route", "--class", "fast").err
    write("ai-orchestrator/classes.json", CLASSES)
    assert aunx("route", "--class", "fast", "--data", "public").lines == [
        "qwen model=default effort=none",
        "skipped unknown: malformed preference",
        "skipped kimi: unknown lane",
        "skipped agy: not installed",
    ]
    assert aunx("route", "--class", "fast", "--write").lines[0] == "codex model=default effort=low"
    nobody = aunx("route", "--class", "fast")
    assert nobody.code == 13
    assert nobody.lines[-3:] == [
        "skipped qwen: not eligible for private data",
        "skipped codex: not eligible to read",
        "no eligible lane",
    ]
    nobody = aunx("route", "--class", "frontier", "--write", "--json")
    skipped = [{"lane": "claude", "reason": "not eligible to write"}]
    assert (nobody.err, nobody.json) == (
        "no eligible lane\n",
        {"lane": None, "model": None, "effort": None, "skipped": skipped},
    )
    assert aunx("route", "--class", "frontier", "--json").json["model"] == "opus"
    write("ai-orchestrator/MANIFEST.json", {"models": {"tiers": {"deep": {"value": "pinned"}}}})
    assert aunx("route", "--class", "frontier", "--json").json["model"] == "pinned"
    assert "no class swarm" in aunx("route", "--class", "swarm").err
    write("ai-orchestrator/classes.json", {"classes": {}})
    assert "classes.json: Object missing required field `eligibility`" in aunx("route", "--class", "fast").err


@pytest.mark.parametrize(
    "argv",
    """|  |a,b|a,--dir=|a,--dir,x,--dir,y|a,--write|a,--data,public|a,--class,fast|--class,fast,--json,--json|a,--staged
    |--staged,--range,a..b|--range,main|a,--role,chef|a,--agent,chef|a,--mode,slow|a,--files,-1|--spec,gone.md
    |a,--tier,top|add a button,--model,m|add a button,--effort,hihg""".replace("\n    ", "").split("|"),
)
def test_bad_usage(aunx, checkout, argv):
    write("classes.json", CLASSES)
    printed = aunx("route", *filter(None, argv.split(",")))
    assert (printed.code, printed.out, printed.err[:6]) == (2, "", "aunx: ")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("thresholds = {simple = 30}", "must rise"),
        ('laws = [{name = "a"}]', "needs `keywords` or `paths`"),
        ('laws = [{name = "a", paths = ["a"], confidence = 2}]', "from 0 to 1"),
        ('laws = [{name = "a", paths = ["!"]}]', "pattern"),
        ('preferences = {reveiw = ["a"]}', "no role reveiw"),
    ],
)
def test_bad_policy(aunx, policy, text, message):
    policy(text)
    printed = aunx("route", "fix a.py")
    assert (printed.code, message in printed.err) == (2, True)


def test_the_real_command_is_light_and_repeatable(checkout, install):
    install("claude", "codex")
    checkout.write({"aunx.toml": 'main = "claude-code"\nais = ["claude-code", "codex"]'})
    argv = ("python", "-X", "importtime", "-m", "aunx", "route", "review the oauth refund migration", "--json")
    first, second = (checkout.run(*argv, env={"PYTHONHASHSEED": seed}).exits(0) for seed in "12")
    assert (first.stdout, first.json["lane"]) == (second.stdout, "codex")
    imported = {line.rpartition("|")[2].strip() for line in first.stderr.splitlines()}
    assert "aunx.routing.intent" in imported
    assert not imported & {"git", "subprocess", "shutil", "importlib.metadata", "pluggy", "pathspec"}
