"""The quota walk."""

import json

import pytest

from tests.lanes.stubs import Stub, logged, spent
from tests.support import add_personal_config

CHAINS = {
    "pools": {"codex": "openai"},
    "lanes": {
        "codex": [3, {"lane": "nobody"}, {"lane": "pi", "pool": "openai"}, {"lane": "agy"}, {"lane": "grok"}],
        "grok": [{"lane": "codex"}, {"lane": "claude"}],
    },
}
TO_QWEN = json.dumps({"lanes": {"codex": [{"lane": "qwen"}]}})


def classes(**lists):
    both = ["codex", "qwen"]
    return json.dumps({"eligibility": dict.fromkeys(["public", "private", "read", "write"], both) | lists})


def test_it_follows_the_chain_of_the_lane_that_just_failed(cli_run, checkout):
    defaults = {"codex": {"model": "for-codex"}, "claude": {"model": "for-claude"}}
    lanes = {"enabled": ["codex", "pi", "agy", "grok", "claude"], "defaults": defaults}
    checkout.write({"rules/rules/fallbacks.json": json.dumps(CHAINS), "rules/bin/lanes.json": json.dumps(lanes)})
    spent("codex"), spent("grok")
    pi, claude = Stub("pi"), Stub("claude")

    ran = cli_run("codex", "P", "--dir=rules", "--effort", "low", "--verify", "touch verified", "--quiet").exits(0)

    assert ran.stdout == "Done.\n"
    assert "hop: ? reason=malformed fallback entry exit=skipped" in ran.stderr
    assert "hop: nobody reason=unknown lane exit=skipped" in ran.stderr
    assert ran.stderr.endswith("cli-run FALLBACK claude\n")
    assert claude.argv[-4:] == ["--model", "for-claude", "--effort", "low"]
    assert (checkout.root / "verified").exists()
    assert not pi.ran
    assert [(record["lane"], record["rc"]) for record in logged()] == [("codex", 15), ("grok", 15), ("claude", 0)]
    assert [tuple(hop.values()) for hop in logged()[-1]["hops"]] == [
        ("codex", "quota", 15),
        ("pi", "pool openai already exhausted", "skipped"),
        ("agy", "not installed", "skipped"),
        ("grok", "quota", 15),
        ("codex", "already attempted", "skipped"),
        ("claude", "ok", 0),
    ]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (["--no-fallback"], ""),
        (["--audit"], ""),
        (["--model", "m"], "the model is pinned"),
        (["--effort", "high"], "cannot take the pinned effort"),
        (("CLI_RUN_NO_FALLBACK", "Yes"), ""),
        (("AUNX_MODEL", "m"), "the model is pinned"),
        (("AUNX_LANE", "codex"), "the lane is pinned"),
        (("CLI_RUN_FALLBACKS", "absent.json"), "cli-run fallback: absent.json"),
        ({"ai-orchestrator/fallbacks.json": "{}"}, "cli-run fallback: "),
        ({"ai-orchestrator/fallbacks.json": '{"lanes": {}}'}, "no fallback chain"),
        ({"ai-orchestrator/bin/lanes.json": '{"enabled": ["codex"]}'}, "not enabled"),
        ({"ai-orchestrator/classes.json": classes(private=["codex"])}, "not eligible for private data"),
        ({"ai-orchestrator/classes.json": classes(write=["codex"])}, "not eligible to write"),
        ({"classes.json": classes(private=["codex"])}, "not eligible for private data"),
        ({"ai-orchestrator/classes.json": "{}"}, "classes.json"),
        ({"aunx.toml": 'ais = ["codex"]'}, "not selected in ais"),
        ({"aunx.toml": "ais = []"}, "not selected in ais"),
        (("AUNX_AIS", "none"), "not selected in ais"),
    ],
    ids=str,
)
def test_what_keeps_a_run_on_its_lane(cli_run, checkout, monkeypatch, change, said):
    checkout.write({"ai-orchestrator/fallbacks.json": TO_QWEN})
    spent("codex"), Stub("qwen")
    cli_run("codex", "P").exits(0)
    if isinstance(change, tuple):
        monkeypatch.setenv(*change)
    if isinstance(change, dict):
        checkout.write(change)
    assert said in cli_run("codex", "P", *(change if isinstance(change, list) else ())).exits(15).stderr
    assert [record["lane"] for record in logged()] == ["codex", "qwen", "codex"]


def test_a_policy_without_ais_leaves_the_choice_to_the_node_tools_files(cli_run, checkout):
    checkout.write({"ai-orchestrator/fallbacks.json": TO_QWEN, "aunx.toml": 'main = "codex"'})
    spent("codex"), Stub("qwen")
    assert cli_run("codex", "P").exits(0).stderr.endswith("cli-run FALLBACK qwen\n")
    assert "doctor: 6 enabled" in cli_run("--doctor").exits(10).stdout


def test_only_a_spent_quota_walks_and_never_from_a_local_lane_to_a_remote_one(cli_run, checkout):
    add_personal_config('[lanes.mine]\ncommand = ["mine"]\nlocal = true')
    checkout.write({"ai-orchestrator/fallbacks.json": json.dumps({"lanes": {"mine": [{"lane": "qwen"}]}})})
    qwen = Stub("qwen")
    Stub("mine", "", "Not logged in", 1)
    assert "hop" not in cli_run("mine", "P").exits(14).stderr
    spent("mine")
    assert "qwen reason=not local" in cli_run("mine", "P").exits(15).stderr
    assert not qwen.ran
