import json
import shutil
import sys
import tomllib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.install.support import aunx, program, snapshot
from tests.support import ScriptedLane

BOTH = ("init", "--yes", "--ais", "claude-code,codex")
EVERYTHING = (*BOTH, "--apply-snippets", "--claude-hooks", "all", "--hooks", "all")
PYPROJECT = '# Ours.\n[tool.black]\nline-length = 99  # wide\n\n[project]\nname = "démo"\n'


def manifest(checkout):
    return json.loads(checkout.read("ai-orchestrator/MANIFEST.json"))


def front_matter(checkout, name):
    return yaml.safe_load(checkout.read(name).split("---\n")[1])


def test_yes_alone_selects_no_lane_and_runs_no_cli(checkout, home, monkeypatch, capsys):
    program(home / "bin/codex", '#!/bin/sh\ntouch "$HOME/ran"\n')
    monkeypatch.setenv("AUNX_AIS", "codex")
    monkeypatch.setenv("GEMINI_CLI", "1")
    aunx("init", "--yes")
    assert tomllib.loads(checkout.read("aunx.toml")) == {"ais": []}
    assert "selected but in your own settings. To select: aunx init --ais codex" in capsys.readouterr().out
    assert checkout.git("ls-files", "-o").split() == [
        "ACCEPTANCE_CHECKS.json",
        "ai-orchestrator/MANIFEST.json",
        "aunx.toml",
    ]
    assert "aunx_hooks.review" in checkout.read(".git/hooks/pre-commit")
    aunx("--list")
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert [row[0] for row in rows if "yes" in row] == ["codex"]
    assert not (home / "ran").exists()


def test_the_agent_files_follow_the_real_assignment(checkout, capsys):
    checkout.write({"pyproject.toml": PYPROJECT})
    aunx("install", "--yes", "--level=2", "--ais=claude,codex,ollama")
    assert "review    Codex CLI, via `aunx cli-run codex --audit`" in capsys.readouterr().out
    policy = checkout.project.policy
    assert (policy.main, policy.ais) == ("claude-code", ["claude-code", "codex", "ollama"])
    assert checkout.read("pyproject.toml").startswith(PYPROJECT)
    roles = manifest(checkout)["roles"]
    assert [roles[role]["ai"] for role in ("build", "review", "private")] == policy.ais
    assert "| review | working model | Codex CLI, via" in checkout.read("ai-orchestrator/ROUTING.md")
    assert "| Ollama | unknown | local | private |" in checkout.read("ai-orchestrator/DELEGATION_MATRIX.md")
    assert str(checkout.root) not in checkout.read("ai-orchestrator/MANIFEST.json")

    agents = {path.stem: front_matter(checkout, path) for path in checkout.root.glob(".claude/agents/*.md")}
    assert len(agents) == 8
    assert all(agent["name"] == name and "model" not in agent for name, agent in agents.items())

    def granted(tool):
        return {name for name, agent in agents.items() if tool in agent["tools"].split(", ")}

    assert granted("Write") == granted("Edit") == {"builder", "bulk-worker"}
    assert granted("Bash") == {"builder", "code-reviewer", "finding-verifier", "done-verifier"}
    assert granted("WebFetch") == agents.keys() - granted("Read") == {"live-researcher"}
    aunx("route", "review the parser")
    assert "Your stack: Codex CLI" in capsys.readouterr().out


def test_another_main_agent_takes_the_files_with_it(checkout):
    aunx(*BOTH, "--apply-snippets")
    checkout.write({".claude/agents/reader.md": "mine"})
    aunx("init", "--yes", "--ais", "agy,grok", "--primary", "agy")
    assert [path.name for path in checkout.root.glob(".claude/agents/*")] == ["reader.md"]
    reader = front_matter(checkout, ".agents/agents/reader.md")
    assert (reader["commandExecutionPolicy"], reader["tools"][0]) == ("off", "view_file")
    assert "Codex" not in checkout.read("ai-orchestrator/ROUTING.md")
    assert not (checkout.root / "CLAUDE.md").exists()
    assert "ai-orchestrator/ROUTING.md" in checkout.read("GEMINI.md")


def test_a_personal_lane_is_not_taken_for_the_author_and_a_colleague_need_not_have_it(checkout, home):
    ScriptedLane("mine")
    aunx("init", "--yes", "--ais", "mine")
    assert (checkout.project.policy.main, checkout.project.policy.ais) == (None, ["mine"])
    before = snapshot(checkout.root)
    (home / ".config/aunx/config.toml").unlink()
    aunx("init", "--yes")
    assert snapshot(checkout.root) == before


@pytest.mark.parametrize(
    "save", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), lambda text: text[:-1].encode()]
)
def test_a_rerun_changes_nothing_and_uninstall_restores_every_byte(checkout, tmp_path, save):
    checkout.write({"pyproject.toml": save(PYPROJECT), "AGENTS.md": save("# Rules\n\nBe kind.\n")})
    (checkout.root / "CLAUDE.md").symlink_to("AGENTS.md")
    program(checkout.root / ".git/hooks/pre-commit", "#!/bin/sh\n")
    before = snapshot(checkout.root)
    aunx(*EVERYTHING, "--dry-run")
    assert snapshot(checkout.root) == before

    aunx(*EVERYTHING)
    assert (checkout.root / "CLAUDE.md").is_symlink()
    assert "settings.local.json" not in checkout.git("status", "--porcelain", "-uall")
    installed = snapshot(checkout.root)
    for again in (EVERYTHING, ("init", "--yes"), (*BOTH, "--force"), ("init", "--uninstall", "--dry")):
        aunx(*again)
        assert snapshot(checkout.root) == installed
    aunx("init", "--yes", "--ais", "codex,claude-code,grok")
    aunx("--uninstall")
    assert snapshot(checkout.root) == before
    aunx("--uninstall", code=2)


def test_edits_outlive_reruns_and_uninstall(checkout, capsys):
    checkout.write({"pyproject.toml": PYPROJECT, ".claude/agents/builder.md": "my own builder"})
    aunx(*BOTH, "--apply-snippets")
    edits = {
        "pyproject.toml": checkout.read("pyproject.toml") + 'private = ["keys/**"]  # never\n',
        "ai-orchestrator/ROUTING.md": "my routing",
        "ACCEPTANCE_CHECKS.json": "my checks",
        "CLAUDE.md": checkout.read("CLAUDE.md").replace("Never", "Do not"),
        ".claude/agents/builder.md": "my own builder",
    }
    checkout.write(edits)
    aunx(*BOTH, "--update-docs", "--apply-snippets")
    assert "Kept ai-orchestrator/ROUTING.md, which was edited" in capsys.readouterr().out
    aunx("init", "--yes", "--ais", "claude-code,grok")
    edits["pyproject.toml"] = edits["pyproject.toml"].replace("codex", "grok")
    aunx("init", "--uninstall")
    assert {name: checkout.read(name) for name in checkout.git("ls-files", "-o").split()} == edits


def test_update_docs_renews_unedited_pages_and_force_keeps_a_copy_of_edited_ones(checkout, monkeypatch):
    aunx(*BOTH)
    checkout.write({".claude/agents/reader.md": "mine", "ACCEPTANCE_CHECKS.json": "my checks"})
    monkeypatch.setattr("aunx.install.documents._RULES", "A later release's rules.\n")
    aunx(*BOTH)
    assert "later release" not in checkout.read("ai-orchestrator/ROUTING.md")
    aunx(*BOTH, "--update-docs")
    assert "later release" in checkout.read("ai-orchestrator/ROUTING.md")
    assert checkout.read(".claude/agents/reader.md") == "mine"
    aunx(*BOTH, "--force")
    assert front_matter(checkout, ".claude/agents/reader.md")["name"] == "reader"
    assert [path.read_text() for path in checkout.root.glob(".claude/agents/reader.md.bak-*")] == ["mine"]
    assert checkout.read("ACCEPTANCE_CHECKS.json") == "my checks"


def test_a_clone_with_other_line_ends_gets_only_its_hooks(checkout, tmp_path):
    aunx(*BOTH, "--apply-snippets")
    checkout.git("add", "-A")
    checkout.commit({})
    clone = checkout.clone(tmp_path / "clone", "-c", "core.autocrlf=true")
    aunx("-C", clone.root, "init", "--yes", "--update-docs")
    assert clone.git("status", "--porcelain") == ""
    assert "aunx_hooks.review" in clone.read(".git/hooks/pre-commit")
    aunx("init", "--uninstall")
    assert [path.name for path in clone.root.iterdir()] == [".git"]


TABLES = [
    '[project]\nname = "x"  # one\n',
    "[tool.ruff]\n# two\nfix = true\n",
    "[[tool.mypy.overrides]]\nmodule = '[tool.aunx]'\n",
    "[tool.aunx.review]  # three\njobs = 2\n",
    "[tool.aunx]\nais = [\n  'grok',\n]\n# four\nprivate = ['a']\n",
]


def test_any_order_of_tables_keeps_its_values_and_comments(tmp_path):
    @given(st.lists(st.sampled_from(TABLES), unique=True))
    def check(tables):
        shutil.rmtree(root := tmp_path / "project", ignore_errors=True)
        root.mkdir()
        (root / "pyproject.toml").write_text(text := "\n".join(tables))
        aunx("init", "--yes", "--ais", "codex", "--project", root)
        expected = tomllib.loads(text)
        expected.setdefault("tool", {}).setdefault("aunx", {}).update(main="codex", ais=["codex"])
        assert tomllib.loads(edited := (root / "pyproject.toml").read_text()) == expected
        assert all(line in edited for line in text.splitlines() if "#" in line)

    check()


def test_a_closed_tool_table_gets_a_file_of_its_own(checkout):
    checkout.write({"pyproject.toml": "tool = {ruff = {fix = true}}\n"})
    aunx(*BOTH)
    assert checkout.project.policy_file.name == "aunx.toml"


def test_the_nearest_project_is_set_up_and_its_rules_may_be_elsewhere(checkout):
    checkout.write({"aunx.toml": "", "api/pyproject.toml": "", "api/src/app.py": ""})
    before = snapshot(checkout.root)
    aunx("-C", "api/src", *BOTH, "--dir", "../../rules", "--apply-snippets")
    assert "`../rules/ROUTING.md`" in checkout.read("api/CLAUDE.md")
    assert "check ./api/" in checkout.read(".git/hooks/pre-commit")
    aunx("-C", checkout.root, "init", "--uninstall", "--project", "api", "--dir", "rules")
    assert snapshot(checkout.root) == before


def test_hooks_that_are_not_ours_do_not_stop_the_rest(checkout, capsys):
    checkout.commit({".githooks/pre-commit": "#!/bin/sh\n"})
    checkout.git("config", "core.hooksPath", ".githooks")
    aunx("init", "--yes", "--force")
    assert "no hook was installed" in capsys.readouterr().err
    assert (checkout.read(".githooks/pre-commit"), manifest(checkout)["ais"]) == ("#!/bin/sh\n", [])


def test_plans_and_automatic_effort_survive_a_rerun(checkout):
    aunx(*BOTH, "--plans", "codex=pro-20x,claude-code=pro", "--effort-auto", "--no-install", "--no-tools")
    aunx("init", "--yes", "--ais", "claude-code,codex,grok")
    assert json.loads(checkout.read("ai-orchestrator/bin/lanes.json")) == {
        "enabled": ["claude", "codex", "grok"],
        "defaults": {"codex": {"effort": "auto"}},
    }


@pytest.mark.parametrize(
    ("flags", "files", "message"),
    [
        ("", {}, "no terminal to ask at"),
        ("--yes --level 3", {}, "server templates"),
        ("--yes --tools codecalc", {}, "companion guides"),
        ("--yes --apis openai", {}, "server templates"),
        ("--yes --models x.json", {}, "pins no model"),
        ("--yes --ais codex --ais grok", {}, "given twice"),
        ("--yes --ais=", {}, "needs a value"),
        ("--yes --ais clod", {}, "unknown AI clod"),
        ("--yes --ais codex --primary grok", {}, "not among the selected"),
        ("--yes --ais ollama --primary ollama", {}, "is no agent"),
        ("--yes --ais codex,qwen --level 1", {}, "qwen needs --level 2"),
        ("--yes --plans codex=gold", {}, "not a known plan"),
        ("--yes --claude-hooks start", {}, "unknown hook start"),
        ("--yes --project nowhere", {}, "no such folder"),
        ("--uninstall --force", {}, "does not go with --force"),
        ("--yes", {"pyproject.toml": "[project"}, "pyproject.toml: not valid TOML"),
        ("--yes", {"ai-orchestrator": "a file"}, "not a folder"),
        ("--yes --ais claude", {".claude": "a file"}, ".claude"),
        ("--yes --dir .", {"MANIFEST.json": '{"name": "my app"}'}, "not written by set-up"),
        ("--yes", {"ai-orchestrator/MANIFEST.json": '{"generator": "pytest-aunx", "format": 2}'}, "newer format"),
        ("--yes --claude-hooks all", {".claude/settings.local.json": "{,}"}, "settings.local.json: not valid JSON"),
        ("--yes --claude-hooks all", {".claude/settings.local.json": '{"hooks": []}'}, "settings.local.json: hooks"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(checkout, capsys, flags, files, message):
    checkout.write(files)
    before = snapshot(checkout.root)
    aunx("init", *flags.split(), code=2)
    assert message in capsys.readouterr().err
    assert snapshot(checkout.root) == before


@pytest.mark.parametrize("link", [".claude", "ai-orchestrator", "CLAUDE.md"])
def test_a_link_out_of_the_project_is_not_written_through(checkout, tmp_path, link):
    (tmp_path / "elsewhere").mkdir()
    (checkout.root / link).symlink_to(tmp_path / "elsewhere")
    before = snapshot(tmp_path)
    aunx(*EVERYTHING, code=2)
    assert snapshot(tmp_path) == before


@pytest.fixture
def answers(monkeypatch):
    replies = []
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: replies.pop(0))
    return replies


def test_at_a_terminal_enter_selects_nothing_and_no_writes_nothing(checkout, home, answers):
    program(home / "bin/codex", "")
    before = snapshot(checkout.root)
    answers += ["", "", ""]
    aunx("init", code=1)
    assert snapshot(checkout.root) == before
    answers += ["", "", "y"]
    aunx("init")
    assert checkout.project.policy.ais == []


def test_at_a_terminal_a_wrong_name_is_asked_again(checkout, home, answers, capsys):
    for name in ("codex", "claude"):
        program(home / "bin" / name, "")
    answers += ["clod", "all", "grok", "none", "Claude", "y", "y", "y"]
    aunx("init")
    assert "Found on PATH: claude-code, codex\nunknown AI clod" in capsys.readouterr().out
    assert (checkout.project.policy.main, checkout.project.policy.ais) == ("claude-code", ["claude-code", "codex"])
    assert "aunx_hooks.stop" in checkout.read(".claude/settings.local.json")
    assert "ROUTING.md" in checkout.read("CLAUDE.md")


def test_it_says_what_a_commit_on_this_machine_will_meet(checkout, home, tools, monkeypatch, capsys):
    def said(*flags):
        aunx("init", "--yes", *flags)
        return capsys.readouterr().out

    ScriptedLane("mine")
    first = said("--ais", "mine")
    assert "Reviews go to mine, which is not known to be of another family" in first
    assert first.endswith("Next: aunx gate, then commit the project's files listed above.\n")
    assert "No selected AI can review on this machine" in said("--ais", "codex")
    program(home / "bin/codex", "")
    program(home / "bin/bwrap", "")
    assert "Reviews go to codex.\nNext" in said("--ais", "claude-code,codex", "--primary", "claude-code")
    (home / "bin/bwrap").unlink()
    (home / "bin/git").symlink_to(tools / "git")
    monkeypatch.setenv("PATH", str(home / "bin"))
    aunx("hooks", "uninstall")
    colleague = said()
    assert "No finding can be confirmed yet: no sandbox" in colleague
    assert colleague.endswith("Next: aunx gate\n")
