import pytest
from hypothesis import given
from hypothesis import strategies as st

from aunx import dispatch
from aunx.project import Project
from aunx.routing.assess_task import assess_task
from aunx.routing.lexicon import CUES, TOPICS
from aunx.routing.request import Request
from aunx.routing.slices import slices_of
from benchmarks.fit_leanings import TRAINING, labelled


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


TRIGGERS = {
    "finding-verifier": "verify the report; reproduce this bug; validate findings; confirm it; check the findings",
    "done-verifier": "is the definition-of-done met; verify the acceptance checks; check completion; check it is done",
    "code-reviewer": "review the patch; audit the dependencies; architecture review",
    "live-researcher": "latest pytest release; current AWS prices; news on Rust; search for a YAML library;"
    " browse the pytest docs; research vector databases; look up the httpx docs; get live data on npm downloads",
    "reader": "read the documents; summarize the notes; digest the repo; scan the codebase; reading the folder",
    "deep-planner": "design the auth system; architect the backend; this is ambiguous; tradeoffs of REST and gRPC;"
    " make a plan; caching strategy; unknown cause of a crash; debug the crash; diagnose the leak; investigate it",
    "bulk-worker": "format the code; sort the list; classify these issues; tag these photos; bulk rename;"
    " a mechanical edit; replace foo with bar; lint the code; tidy the authors file; version bump",
    "builder": "build a CLI; implement caching; code the parser; fix the bug; create a page; write a script;"
    " refactor the parser; Add Stripe payment checkout; add a review button; fix the live preview; add a search box",
    None: "hello; xyzzy plugh; what a lovely day; make me a sandwich; water the plants; the cat sat on the mat",
}


@pytest.mark.parametrize("agent", TRIGGERS)
def test_each_trigger_word_in_its_natural_sense(agent):
    texts = TRIGGERS[agent].split("; ")
    assert {text: assess_task(text)[0].agent for text in texts} == dict.fromkeys(texts, agent)


def test_no_weight_outvotes_a_rule():
    padding = "Add a dark theme to the chart legend, and animate the tooltip on hover. " * 20
    assert assess_task(f"{padding} Hash the password.")[0].stakes == "high"
    assert assess_task("The sidebar needs a collapse button. No changes.")[0].role not in ("build", "bulk")


def test_high_stakes_in_other_words_show_their_evidence():
    found, _ = assess_task("a deactivated guest with an old invite is not locked")
    assert (found.stakes, found.domains) == ("high", ["auth"])
    assert found.reasons[1].startswith('high stakes, auth: "deactivated", "guest", "invite"')


def test_everyday_words_in_a_spec_do_not_add_up_to_high_stakes():
    spec = "Pressing a key opens the overlay. Members of a group share a heading. Remove the old link. Lock the tab."
    assert assess_task("", spec=spec)[0].stakes == "normal"
    assert assess_task("", spec=f"{spec} Show it after login.")[0].domains == ["auth"]


def test_no_held_out_request_is_fitted_on():
    fitted = {row["text"].lower() for name in TRAINING for row in labelled(name)}
    held_out = labelled("requests-heldout.jsonl") + labelled("requests-hard.jsonl")
    assert fitted.isdisjoint(row["text"].lower() for row in held_out)


@pytest.mark.parametrize(
    ("text", "stakes", "domains"),
    [
        ("tidy the authors file", "low", ["docs"]),
        ("explain password resets in the README", "low", ["docs"]),
        ("add a password to the wiki", "high", ["auth", "docs"]),
        ("update the readme and rotate the api key", "high", ["auth"]),
        ("rename STRIPE_MODE", "high", ["payments"]),
        ("add a --json flag and update the README", "normal", []),
        ("add a chart to the admin dashboard", "normal", []),
        ("add a token bucket to the crawler", "normal", []),
        ("Add Stripe payment checkout", "high", ["payments"]),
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


def test_the_weights_still_fit_the_rules():
    rows = labelled("requests-dev.jsonl")[::3]
    routes = [assess_task(row["text"])[0] for row in rows]
    for field in ("role", "stakes"):
        wrong = [row["text"] for row, found in zip(rows, routes, strict=True) if getattr(found, field) != row[field]]
        assert len(wrong) <= len(rows) // 50, wrong


def test_every_pattern_is_well_formed():
    request = Request("xyzzy")
    for pattern in "|".join([*CUES.values(), *TOPICS.values()]).split("|"):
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
