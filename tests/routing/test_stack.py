import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from aunx.config.lanes import LaneSettings
from aunx.lanes import registry
from aunx.routing.catalog import CATALOG, find
from aunx.routing.stack import assign


def roles(aunx, ais, *options):
    return aunx("stack", "--ais", ais, "--json", *options).json["roles"]


def test_the_whole_assignment(aunx):
    found = roles(aunx, "qwen,agy,grok,hermes,codex,ollama,claude-code")
    assert {
        role: (entry["ai"], entry["via"], entry.get("command") or entry.get("agent")) for role, entry in found.items()
    } == {
        "plan": ("claude-code", "main-agent", "deep-planner"),
        "build": ("claude-code", "main-agent", "builder"),
        "review": ("codex", "cli-run", "cli-run codex --audit"),
        "verify": ("agy", "cli-run", "cli-run agy"),
        "research": ("grok", "cli-run", "cli-run grok"),
        "bulk": ("hermes", "cli-run", "cli-run hermes"),
        "read": ("claude-code", "main-agent", "reader"),
        "private": ("ollama", "local", None),
        "fan-out": ("agy", "cli-run", "cli-run agy"),
    }
    assert [role for role, entry in found.items() if "UNVERIFIED" in entry["why"]] == ["research", "fan-out"]
    assert (found["plan"]["tier"], found["bulk"]["tier"]) == ("planning model", "cheap model")


@pytest.mark.parametrize("ais", ["claude-code", "claude-code,qwen,hermes", "claude-app,claude-code", "qwen,codex"])
def test_review_needs_two_known_families(aunx, ais):
    found = roles(aunx, ais, "--main", ais.split(",")[0])
    for role in ("review", "private"):
        assert (found[role]["ai"], found[role]["via"], found[role]["reason"]) == (None, "none", found[role]["why"])
    assert "none selected" in aunx("stack", "--ais", ais, "--main", ais.split(",")[0]).out


def test_a_chat_app_as_main_hands_building_to_a_runner(aunx):
    found = roles(aunx, "chatgpt-app,codex,claude-code", "--main", "chatgpt-app")
    assert (found["plan"]["ai"], "agent" in found["plan"]) == ("chatgpt-app", False)
    assert (found["build"]["command"], found["build"]["preferredTransport"]) == ("cli-run claude", "mcp")


def test_known_context_and_prices_count():
    main, qwen = replace(CATALOG["ollama"], id="small", context=10), CATALOG["qwen"]
    ais = [main, qwen, replace(qwen, id="dear", input_price=9, context=20), replace(qwen, id="cheap", input_price=1)]
    assert [assign(ais, main).roles[role].ai for role in ("bulk", "long-context")] == ["qwen", "dear"]
    assert assign(ais[2:], main).roles["bulk"].ai == "cheap"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--ais claude-cod", "unknown AI claude-cod"),
        ("--ais codex --main grok", "not among the selected"),
        ("--ais ollama --main ollama", "no agent"),
    ],
)
def test_bad_flags(aunx, options, message):
    printed = aunx("stack", *options.split())
    assert (printed.code, message in printed.err) == (2, True)


def test_the_policy_is_the_default(aunx, policy):
    assert "No AI is selected" in aunx("stack").out
    policy('main = "codex"\nais = ["claude", "codex"]')
    stack = aunx("stack", "--json").json
    assert (stack["primary"], stack["ais"], stack["roles"]["review"]["ai"]) == (
        "codex",
        ["claude-code", "codex"],
        "claude-code",
    )


@given(st.lists(st.sampled_from(list(CATALOG.values())), min_size=1, unique_by=lambda ai: ai.id))
def test_unknown_never_meets_a_requirement(ais):
    found = assign(ais, ais[0]).roles
    if found["review"].ai:
        assert None not in (CATALOG[found["review"].ai].family, ais[0].family)
        assert CATALOG[found["review"].ai].family != ais[0].family
    assert found["research"].ai == ais[0].id or CATALOG[found["research"].ai].live_web is True
    assert found["private"].ai in (None, "ollama")
    assert "long-context" not in found


@pytest.mark.parametrize("name", registry.BUILT_IN)
def test_the_catalog_agrees_with_the_adapters(name, tmp_path):
    lane, ai = registry.built_in(name)(LaneSettings(), tmp_path), find(name)
    assert (ai.lane, ai.family, ai.local, ai.writes) == (name, lane.family, lane.local, lane.writes)
