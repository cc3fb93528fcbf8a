import pytest
from hypothesis import given
from hypothesis import strategies as st

from aunx import dispatch
from aunx.project import Project
from aunx.routing import cues, topics
from aunx.routing.assess_task import assess_task
from aunx.routing.request import Request
from aunx.routing.slices import slices_of
from benchmarks.fit_leanings import labelled


def route(text, **options):
    return dispatch.route_task(Project.find(), text, **options)


@pytest.mark.parametrize(
    ("text", "role", "agent", "tier", "effort"),
    [
        ("verify the findings", "verify", "finding-verifier", "working", "high"),
        ("check the definition of done", "verify", "done-verifier", "cheap", "low"),
        ("review this diff", "review", "code-reviewer", "working", "high"),
        ("look up the latest release notes", "research", "live-researcher", "working", "medium"),
        ("summarise these files", "read", "reader", "cheap", "low"),
        ("find why the job stalls", "plan", "deep-planner", "planning", "xhigh"),
        ("rename this file", "bulk", "bulk-worker", "cheap", "low"),
        ("Add a browse button", "build", "builder", "working", "high"),
        ("refactor the parser across all modules", "build", "builder", "planning", "high"),
        ("review the login change", "review", "code-reviewer", "planning", "high"),
        ("fix a typo in the database password", "bulk", "bulk-worker", "planning", "high"),
        ("purple monkey dishwasher", None, None, "working", "medium"),
    ],
)
def test_roles_with_their_agents(text, role, agent, tier, effort):
    found = route(text)
    assert (found.role, found.agent, found.tier, found.effort) == (role, agent, tier, effort)


@pytest.mark.parametrize(
    ("text", "stakes", "domains"),
    [
        ("tidy the authors file", "low", ["docs"]),
        ("explain password resets in the README", "low", ["docs"]),
        ("add a password to the wiki", "high", ["auth", "docs"]),
        ("update the readme and rotate the api key", "high", ["auth"]),
        ("rename STRIPE_MODE", "high", ["payments"]),
        ("add a --json flag and update the README", "normal", []),
        ("add a secret level", "normal", []),
        ("update AGENTS.md", "normal", []),
        ("change the timeout in config.yaml", "normal", ["config"]),
        ("drop the legacy_orders table", "high", ["data-loss"]),
        ("write a migration for the patients", "high", ["health", "schema"]),
        ("remove the input validation", "high", ["security"]),
        ("list the personal data we keep", "high", ["privacy"]),
    ],
)
def test_stakes(text, stakes, domains):
    found = route(text)
    assert (found.stakes, found.domains) == (stakes, domains)


def test_the_table_of_weights_still_fits_the_rules():
    rows = labelled("requests-dev.jsonl")
    routes = [assess_task(row["text"])[0] for row in rows]
    for field in ("role", "stakes"):
        wrong = [row["text"] for row, found in zip(rows, routes, strict=True) if getattr(found, field) != row[field]]
        assert len(wrong) <= 3, wrong


def test_every_pattern_is_well_formed():
    texts = [patterns for lines in cues.CUES.values() for _, patterns in lines] + [*topics.HIGH.values()]
    texts += [
        text for module in (cues, topics) for name, text in vars(module).items() if name.isupper() and type(text) is str
    ]
    request = Request("xyzzy")
    for pattern in "|".join(texts).split("|"):
        steps = pattern.split()
        assert steps[0][0] not in "~*$", pattern
        assert not steps[0].endswith("?"), pattern
        for step in steps:
            assert step == "*?" or all(step.removesuffix("?").split("/")), pattern
            assert not request.has(0, step)  # an unknown class raises


def test_planning_depth_and_one_shot_work(policy, monkeypatch):
    policy('mode = "strict"')
    assert (route("add a button").researchers, route("add a button", mode="fast").researchers) == (2, 0)
    monkeypatch.setenv("AUNX_MODE", "audit")
    assert (route("add a button").researchers, route("add a button").sources["mode"]) == (1, "AUNX_MODE")
    assert (route("update the changelog").one_shot, route("update the changelog").researchers) == (True, 0)
    assert not route("bump the version in config.yaml").one_shot
    assert route("add oauth login", mode="cost-saver").tier == "planning"


def test_when_each_agent_rises():
    wide = "change logging across all modules"
    agents = ("developer", "analyst", "orchestrator", "planner", "architect")
    assert [route("change logging", agent=a).tier for a in agents] == [
        "working",
        "cheap",
        "cheap",
        "working",
        "working",
    ]
    assert [route(wide, agent=a).tier for a in agents] == ["working", "cheap", "cheap", "planning", "planning"]
    assert route("add oauth login", agent="analyst").tier == "planning"


def test_the_score_of_a_task():
    found = route("refactor the parser", size={"files": 3, "lines": 50})
    assert (found.score, found.level) == (45, "complex")
    assert route("add a header to 8 files").score > route("add a header").score


def test_planes(policy):
    policy('[planes]\nmemory-recall = {files = ["a.py", "b.py"]}\nboot = ["boot/"]\n')
    one, two, none = (route(f"speed up {name}") for name in ("Memory-Recall", "memory-recall and boot", "memory"))
    assert (one.file, one.agent, two.file, two.planes) == ("a.py", "builder", None, ["memory-recall", "boot"])
    assert (none.agent, none.lane, none.needs_plane, none.score) == (None, None, True, one.score)
    assert route("speed up boot/main.py").planes == ["boot"]


def test_laws(policy):
    policy("""laws = [
        {name = "clock", keywords = ["time zone"], confidence = 0.9},
        {name = "origin", keywords = ["import"], confidence = 0.55, tags = ["provenance-failure"]},
        {name = "rumour", keywords = ["cache"], confidence = 0.54, stakes = "high"},
    ]""")
    base = route("fix the cache")
    assert (base.laws, base.stakes) == ([], "normal")
    clock, origin, both = (route(f"fix the {words}") for words in ("time zones", "import", "time zone import"))
    assert (clock.score - base.score, clock.agent, clock.level) == (19 + 7, "architect", "complex")
    assert (origin.score, origin.agent, both.score - clock.score) == (base.score, "bug-triage-specialist", 5)


@pytest.mark.parametrize(
    ("text", "slices"),
    [
        ("Add paging to api/a.py; add a chart to web/b.js", [["api/a.py"], ["web/b.js"]]),
        ("In parallel, fix a.py and speed up b.py", [["a.py"], ["b.py"]]),
        ("## Slice 1\nBuild it in a.py\n## Slice 2\nBuild it in `b.py`, c.py.", [["a.py"], ["b.py", "c.py"]]),
        ("- fix a.py\n- then fix b.py", []),
        ("- fix a.py\n- fix a.py and b.py", []),
        ("- fix src/\n- fix src/b.py", []),
        ("- fix src/*.py\n- fix src/b.py", []),
        ("Add paging.\n- a.py\n- b.py", []),
        ("fix a.py and b.py", []),
    ],
)
def test_slices(text, slices):
    assert slices_of(text) == slices


@given(
    st.text(max_size=80)
    | st.lists(st.sampled_from([*"?.,;:'\"`-/\n", " please ", " and ", "fix ", " docs"])).map("".join)
)
def test_any_text_has_a_route(text):
    found, _ = assess_task(text)
    assert found.reasons
    assert found == assess_task(text)[0]
