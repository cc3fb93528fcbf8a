"""An install with the layout and manifest keys that model-orchestrator 0.1.29 writes."""

import hashlib
import json

import pytest

from tests.install.support import aunx, snapshot

NAMES = ["ROUTING.md", "protocols/build.md", "[project] .claude/agents/reader.md", "[project] .claude/hooks/gate.mjs"]


def write_manifest(checkout, names):
    manifest = {
        "generator": "model-orchestrator",
        "generatorVersion": "0.1.29",
        "level": 2,
        "ais": ["codex", "claude-code"],
        "primary": "claude-code",
        "tools": ["codecalc"],
        "dir": "/another/machine/ai-orchestrator",
        "files": dict.fromkeys(names, hashlib.sha256(b"theirs").hexdigest()),
    }
    checkout.write({"ai-orchestrator/MANIFEST.json": json.dumps(manifest)})


@pytest.fixture
def node(checkout):
    checkout.write({name[10:] if name[0] == "[" else f"ai-orchestrator/{name}": "theirs" for name in NAMES})
    write_manifest(checkout, NAMES)
    return snapshot(checkout.root)


def test_init_leaves_it_as_it_is_and_selects_none_of_its_ais_unasked(checkout, node, capsys):
    aunx("init", "--yes")
    assert node.items() < snapshot(checkout.root).items()
    assert (checkout.project.policy.main, checkout.project.policy.ais) == ("claude-code", [])
    assert "aunx init --ais codex,claude-code" in capsys.readouterr().out
    aunx("init", "--yes", "--update-docs", code=2)
    aunx("init", "--yes", "--ais", "codex,claude-code")
    assert node.items() < snapshot(checkout.root).items()
    aunx("init", "--uninstall")
    assert snapshot(checkout.root) == node


def test_update_docs_takes_over_what_was_not_edited(checkout, node):
    checkout.write({".claude/agents/reader.md": "mine"})
    aunx("init", "--yes")
    aunx("init", "--yes", "--ais", "codex,claude-code", "--update-docs")
    manifest = json.loads(checkout.read("ai-orchestrator/MANIFEST.json"))
    assert (manifest["tools"], manifest["roles"]["review"]["ai"]) == (["codecalc"], "codex")
    assert checkout.read("ai-orchestrator/ROUTING.md").startswith("# Routing")
    aunx("init", "--uninstall")
    assert checkout.git("ls-files", "-o") == ".claude/agents/reader.md"


def test_uninstall_keeps_a_hook_that_is_still_wired(checkout, node):
    checkout.write(
        {".claude/settings.json": '{"hooks": {"Stop": [{"hooks": [{"args": [".claude/hooks/gate.mjs"]}]}]}}'}
    )
    aunx("init", "--uninstall")
    assert checkout.git("ls-files", "-o").split() == [".claude/hooks/gate.mjs", ".claude/settings.json"]
    assert not (checkout.root / "ai-orchestrator").exists()


def test_and_one_that_linked_settings_run(checkout, node, tmp_path):
    (tmp_path / "dotfile.json").write_text('{"hooks": {"Stop": [{"hooks": [{"args": [".claude/hooks/gate.mjs"]}]}]}}')
    (checkout.root / ".claude/settings.json").symlink_to(tmp_path / "dotfile.json")
    checkout.aunx("init", "--uninstall", "--yes").exits(0)
    assert (checkout.root / ".claude/hooks/gate.mjs").exists()


def test_a_manifest_cannot_have_other_files_removed(checkout, tmp_path):
    checkout.write({"../outside": "theirs", "app.py": "theirs"})
    names = ["../../outside", str(tmp_path / "outside"), "../app.py", "[project] app.py", "[project] .claude/../app.py"]
    write_manifest(checkout, [*names, "", "a\0b"])
    aunx("init", "--uninstall")
    assert checkout.read("../outside") == checkout.read("app.py") == "theirs"
