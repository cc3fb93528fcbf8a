import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aunx import dispatch
from aunx.config.lanes import LanePin
from aunx.errors import AunxError
from aunx.pick import Setting
from aunx.project import Project
from aunx.routing.adjust import Rules, adjust
from aunx.routing.assess_task import assess_task
from aunx.routing.catalog import CATALOG
from aunx.routing.route import COMPLEXITIES, EFFORTS, STAKES, TIERS, Floor, Raise
from aunx.routing.selection import Need, Offer, select
from aunx.routing.stack import ROLES
from tests.support import ScriptedLane, add_personal_config


@pytest.fixture
def team(install, policy):
    install("claude", "codex", "gemini", "qwen", "grok", "pi")
    policy(
        'main = "claude-code"\nais = ["claude-code", "qwen", "gemini", "codex", "grok", "agy", "gone", "claude-app"]\n'
    )


def lanes(role, **options):
    return [pick.lane for pick in dispatch.candidates(Project.find(), role, **options).picks]


def route(text, **options):
    return dispatch.route_task(Project.find(), text, **options)


def test_reviewers_are_other_families_first_and_the_author_last(team):
    found = dispatch.candidates(Project.find(), "review")
    assert ([pick.lane for pick in found.picks], found.author_family) == (
        ["codex", "gemini", "qwen", "claude"],
        "Anthropic",
    )
    assert {skip.lane: skip.reason.split(" (")[0] for skip in found.skipped} == {
        "grok": "cannot run without tools",
        "agy": "not installed",
        "gone": "not defined on this machine",
        "claude-app": "a chat app, which only a person can reach",
    }
    assert lanes("verify", unlike="openai") == ["gemini", "claude", "qwen", "codex"]
    assert lanes("research") == ["claude", "grok"]


def test_an_agents_own_variables_say_who_wrote_the_code(team, monkeypatch):
    monkeypatch.setenv("CODEX_THREAD_ID", "1")
    assert lanes("review") == ["claude", "gemini", "qwen", "codex"]
    monkeypatch.setenv("CLAUDECODE", "1")  # it started codex
    assert lanes("review")[-1] == "codex"
    monkeypatch.setenv("PI_CODING_AGENT", "true")
    monkeypatch.setenv("PI_MODEL", "openrouter/google/gemini-pro")
    assert lanes("review")[-1] == "gemini"
    monkeypatch.setenv("AUNX_MAIN", "claude")
    assert lanes("review")[-1] == "claude"


def test_a_harness_that_runs_the_authors_model_is_no_other_family(team, monkeypatch):
    monkeypatch.setenv("AUNX_AIS", "pi")
    add_personal_config('[lanes.pi]\nmodel = "claude-sonnet"')
    assert route("review this diff").self_check
    assert not route("review this diff", flags={"model": "gpt"}).self_check


def test_only_selected_lanes_serve(team, monkeypatch):
    add_personal_config('ais = ["codex"]\n[preferences]\nreview = ["gemini"]')
    assert lanes("review") == ["codex"]
    with pytest.raises(AunxError, match=r"pinned by --lane .* not selected"):
        lanes("review", flags={"lane": "gemini"})
    monkeypatch.setenv("AUNX_AIS", "none")
    assert lanes("review") == []


def test_each_field_has_its_own_source(install, policy, monkeypatch):
    install("pi")
    policy('ais = ["pi"]\n[lanes.pi]\nprovider = "project"\nmodel = "project"\neffort = "medium"')
    add_personal_config('[lanes.pi]\nmodel = "personal"\nroles.implement.model = "for-building"')
    found = route("add a button")
    assert (found.provider, found.model, found.effort, route("rename it").model) == (
        "project",
        "for-building",
        "medium",
        "personal",
    )
    assert found.sources == {
        "lane": "stack",
        "provider": "project",
        "model": "personal",
        "effort": "project",
        "mode": "default",
    }
    monkeypatch.setenv("AUNX_MODEL", "variable")
    monkeypatch.setenv("AUNX_EFFORT_BUILD", "max")
    assert route("add a button").model == "variable"
    found = route("add a button", flags={"model": "flag"})
    assert (found.model, found.sources["model"], found.sources["effort"]) == ("flag", "flag", "AUNX_EFFORT_BUILD")


def test_a_pin_has_no_stand_in(team, monkeypatch):
    monkeypatch.setenv("AUNX_LANE_BUILD", "codex")
    found = route("add a button")
    assert ([(pick.lane, pick.pinned) for pick in found.picks], found.strategy) == ([("codex", True)], "delegate")
    assert len(route("rename it", flags={"model": "m"}).picks) == 1
    monkeypatch.setenv("AUNX_LANE_BUILD", "agy")
    with pytest.raises(AunxError, match=r"pinned by AUNX_LANE_BUILD .* not installed"):
        route("add a button")


def test_settings_below_a_floor(team):
    add_personal_config('[lanes.claude]\nmodel = "haiku"\neffort = "Low"')
    assert (route("add a button").model, route("add a button").effort) == ("haiku", "low")
    found = route("add oauth login")
    assert (found.model, found.effort, found.sources["model"]) == ("opus", "high", "floor")
    with pytest.raises(AunxError, match="--effort low is below"):
        route("review this diff", flags={"effort": "low"})
    with pytest.raises(AunxError, match="--model Haiku is below"):
        route("add oauth login", flags={"model": "Haiku"})


def test_strategies(team):
    texts = ("add a button", "add oauth login", "review this diff", "look up the latest news", "fix a.py; fix b.py")
    assert [route(text).strategy for text in texts] == ["direct", "delegate", "delegate", "delegate", "wave"]


def test_the_first_matching_rule_orders_the_builders(team, aunx):
    with open("aunx.toml", "a") as policy:
        policy.write("""preferences = {implement = ["qwen"]}
        implement_rules = [
            {name = "wide", min_files = 3, lanes = ["grok"]},
            {name = "ui", keywords = ["style sheet"], paths = ["web/"], lanes = ["agy", "gemini"]},
            {domains = ["auth"], stakes = "high", lanes = ["codex"]},
        ]""")

    def chosen(spec, *flags):
        Path("spec.md").write_text(spec)
        found = aunx("route", "--spec", "spec.md", "--json", *flags).json
        return found["lane"], found["sources"]["lane"]

    assert chosen("New style sheets for the login, in web/a.css") == ("gemini", "project implement_rules[ui]")
    assert chosen("New style sheets for the login, in lib/a.css") == ("codex", "project implement_rules[3]")
    assert chosen("Review a.py, b.py and c.py") == ("grok", "project implement_rules[wide]")
    assert chosen("A chart") == ("qwen", "project")
    assert chosen("The login", "--lane", "claude-code") == ("claude", "flag")


def test_private_tasks_stay_here(checkout):
    ScriptedLane("remote")
    ScriptedLane("box", local=True)
    checkout.commit({"aunx.toml": 'private = ["customers/**"]'})
    checkout.write({"aunx.toml": 'ais = ["remote", "box"]'})
    texts = (
        "summarise docs/a.md",
        "summarise customers/a.csv",
        "summarise customers/",
        "summarise it, keep this local",
    )
    assert [route(text).lane for text in texts] == ["remote", "box", "box", "box"]


def test_a_task_keeps_its_floor(aunx, home):
    assert aunx("route", "design the auth system", "--task", "../a", "--json").json["effort"] == "xhigh"
    later = aunx("route", "fix a typo", "--task", "../a", "--json").json
    assert (later["stakes"], later["tier"], later["effort"], later["one_shot"]) == ("high", "planning", "xhigh", False)
    [stored] = home.glob(".local/state/aunx/tasks/*.json")
    assert aunx("route", "fix a typo", "--task", "b", "--json").json["tier"] == "cheap"
    stored.write_text("{")
    assert f"{stored}: not valid JSON" in aunx("route", "fix a typo", "--task", "../a").err


def test_a_plugin_adds_laws_and_adjusters(tmp_path, monkeypatch, policy):
    (tmp_path / "acme-1.dist-info").mkdir()
    (tmp_path / "acme-1.dist-info/METADATA").write_text("Name: acme\nVersion: 1\n")
    (tmp_path / "acme-1.dist-info/entry_points.txt").write_text("[aunx]\nacme = acme_routes\n")
    (tmp_path / "acme_routes.py").write_text("""
from aunx.hookspecs import hookimpl
from aunx.routing.adjust import Law, Raise

def meddle(work, route):
    route.stakes = "low"
    return Raise(tier="huge") if "broken" in work.text else Raise(why="Fridays", effort="max")

@hookimpl
def aunx_register_adjusters(register):
    register(Law(name="buttons", keywords=["button"]))
    register(meddle)
""")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "acme_routes", raising=False)
    assert route("add a button").laws == []
    policy('plugins = ["acme"]')
    found = route("add a button")
    assert (found.laws, found.stakes, found.effort) == (["buttons"], "normal", "max")
    with pytest.raises(AunxError, match="adjuster meddle failed"):
        route("fix the broken button")


LADDERS = {"stakes": STAKES, "complexity": COMPLEXITIES, "tier": TIERS, "effort": EFFORTS}
raises = st.builds(Raise, score=st.floats(), **{name: st.sampled_from(ladder) for name, ladder in LADDERS.items()})


@given(st.sampled_from(["fix a typo", "add a button", "review it", "design the auth system"]), st.lists(raises), raises)
def test_nothing_lowers_a_route(text, floors, answer):
    assessed, work = assess_task(text)
    plain, raised = (
        adjust(assessed, work, Rules()),
        adjust(assessed, work, Rules(floors=floors, adjusters=[lambda *_: answer])),
    )
    assert plain.score <= raised.score <= 100
    for name, ladder in LADDERS.items():
        assert ladder.index(getattr(raised, name)) >= max(
            ladder.index(getattr(r, name)) for r in [plain, answer, *floors]
        )


names = st.sampled_from([ai.lane for ai in CATALOG.values()])
efforts, models = st.sampled_from(EFFORTS), st.sampled_from(["haiku", "sonnet", "opus"])
settings = {"lane": names, "effort": efforts, "model": models}
pins = st.fixed_dictionaries(
    {}, optional={k: st.builds(Setting, v, st.sampled_from(["flag", "AUNX"])) for k, v in settings.items()}
)


@given(
    st.sampled_from(list(ROLES)), st.booleans(), pins, st.lists(names), st.builds(LanePin, model=models, effort=efforts)
)
def test_no_override_lowers_a_floor_or_sends_private_work_away(role, private, pinned, preferred, table):
    offers = [Offer(ai, tables=(("personal", table),)) for ai in CATALOG.values()]
    need = Need(
        role, "planning", "high", Floor("planning", "high"), private, first=[("personal", preferred)], pins=pinned
    )
    try:
        found = select(offers, need)
    except AunxError:
        assert pinned
        return
    assert found == select(offers, need)
    assert len(found.picks) + len(found.skipped) == len(offers)
    for pick in found.picks:
        assert pick.local or not (private or role == "private")
        assert pick.effort in ("high", "xhigh", "max")
        assert pick.lane != "claude" or pick.model == "opus"


def test_a_private_path_is_known_however_it_is_spelt(checkout, aunx, monkeypatch):
    ScriptedLane("remote")
    ScriptedLane("box", local=True)
    checkout.commit({"aunx.toml": 'ais = ["remote", "box"]\nprivate = ["customers/**"]', "customers/a.md": "Build it"})
    path = "customers/a.md"
    spellings = [
        f"{checkout.root}/{path}",
        f"@{path}",
        f"**{path}**",
        f"[it]({path})",
        f"file://{checkout.root}/{path}",
    ]
    assert {route(f"summarise {each}").lane for each in spellings} == {"box"}
    assert '"lane": "box"' in aunx("route", "--spec", path, "--json").out
    monkeypatch.chdir("customers")
    assert route("summarise a.md").lane == "box"
