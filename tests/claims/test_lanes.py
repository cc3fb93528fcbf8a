"""The `ask` probe and `aunx done draft`."""

import tomllib
from pathlib import Path

import pytest

from aunx.claims.checklist import checklist
from tests.claims.support import done_text, judge, run_done
from tests.claims.test_checks import KEY, aunx
from tests.support import ScriptedLane, dedent, step

ASK = {"claim": "The guide explains dry runs", "ask": True, "file": "guide.md"}


@pytest.fixture
def lane(checkout):
    files = {
        "guide.md": f"Use --dry-run to see\nwhat would happen.\nkey {KEY}\nOK\n",
        "other.md": "Another page of words",
    }
    policy = 'ais = ["scripted"]\nprivate = ["customers/**"]'
    checkout.commit(files | {"aunx.toml": policy, "customers/list.md": "Hidden Person", ".gitignore": "notes.md"})
    return ScriptedLane()


def yes(*quotes, file="guide.md"):
    return {"verdict": "MET", "why": "it does", "quotes": [{"file": file, "quote": quote} for quote in quotes]}


@pytest.mark.parametrize(
    ("answer", "verdict", "words"),
    [
        (yes("--dry-run to see what would", "OK"), "MET", "scripted says yes"),
        (yes(), "UNVERIFIABLE", "quotes nothing"),
        (yes("--dry-run to see", "an invented sentence"), "UNVERIFIABLE", "is not there"),
        *((yes(quote), "UNVERIFIABLE", "too short") for quote in ("", "e", "[REDACTED]")),
        (yes("Another page of words", file="other.md"), "UNVERIFIABLE", "not shown"),
        (yes(ASK["claim"], file="DONE.toml"), "UNVERIFIABLE", "not shown"),
        ({"verdict": "NOT_MET", "why": "it is silent"}, "NOT_MET", "it is silent"),
        ({"why": "no verdict"}, "UNVERIFIABLE", "cannot tell"),
        ("Yes, MET.", "UNVERIFIABLE", "no lane answered"),
        (step(yes("--dry-run to see"), exit=1), "UNVERIFIABLE", "no lane answered"),
    ],
)
def test_a_yes_counts_only_with_real_quotes(lane, answer, verdict, words):
    lane.script(verify=answer)
    outcome = judge(**ASK)
    assert (outcome.verdict, words in outcome.evidence) == (verdict, True), outcome.evidence
    assert "--dry-run" in lane.sent
    assert KEY not in lane.sent


def test_with_no_lane_it_is_unverifiable():
    assert "no lane" in judge(**ASK).evidence


def test_private_ignored_and_outside_files_are_not_sent(lane, checkout, home):
    lane.script(verify=yes("Hidden Person", file="customers/list.md"))
    checkout.write({"notes.md": "Hidden Person"})
    (home / "away.md").write_text("Hidden Person")
    Path("link.md").symlink_to("customers/list.md")
    Path("away.md").symlink_to(home / "away.md")
    names = ["customers/list.md", "link.md", "notes.md", "away.md", "c*/../customers/*"]
    outcomes = run_done(*(ASK | {"file": name} for name in names), {"claim": "See customers/list.md.", "ask": True})
    assert {outcome.verdict for outcome in outcomes} == {"UNVERIFIABLE"}
    assert lane.calls() == []
    assert judge(**ASK | {"file": "absent.md"}).verdict == "NOT_MET"
    ScriptedLane("box", local=True, verify=yes("Hidden Person", file="customers/list.md"))
    checkout.write({"aunx.toml": 'ais = ["scripted", "box"]'})
    assert judge(**ASK | {"file": "customers/*"}).verdict == "MET"
    assert lane.calls() == []


def test_a_change_cannot_lift_private_for_its_own_claim(lane, checkout):
    base = checkout.git("rev-parse", "HEAD")
    checkout.commit({"aunx.toml": 'ais = ["scripted"]'})
    assert "no local lane" in judge(base, **ASK | {"file": "customers/list.md"}).evidence
    assert lane.calls() == []


def test_fails_before_asks_about_the_base_too(lane, checkout):
    checkout.write({"guide.md": "A wholly new sentence"})
    lane.script(verify=[step(yes("A wholly new sentence"), when="wholly"), {"verdict": "NOT_MET"}])
    assert judge("HEAD", **ASK, fails_before=True).evidence.endswith("at the base HEAD: scripted says no")


def test_without_a_file_the_lane_may_ask_once(lane):
    Path("link.md").symlink_to("customers/list.md")
    need = {"need": ["guide.md", "customers/list.md", "link.md", "DONE.toml", "../x"]}
    lane.script(verify=[need, yes("Use --dry-run to see")])
    assert judge(claim=ASK["claim"], ask=True).verdict == "MET"
    first, second = (call["prompt"] for call in lane.calls())
    assert ("guide.md" in first, "--dry-run" in first, "--dry-run" in second) == (True, False, True)
    assert not any(text in lane.sent for text in ("Hidden Person", "customers/", "[[done]]"))


BRIEF = """
    # Task
    - Background, and no requirement

    ## Definition of done
    1. The guide explains
       dry runs
    2. The tests pass

    ```
    - code
    ```
    ### By table
    | Requirement | Verifier |
    | --- | --- |
    | It is fast | a benchmark |
    | <quoted requirement> | <how> |

    ## Notes
    - [x] A ticked box
    """


def test_the_checklist_is_found():
    assert checklist(dedent(BRIEF)) == {
        5: "The guide explains dry runs",
        7: "The tests pass",
        15: "It is fast",
        19: "A ticked box",
    }
    assert checklist("Please:\n* one\n* two") == {2: "one", 3: "two"}


def test_a_draft_loses_no_entry_runs_nothing_and_keeps_no_idle_probe(lane, checkout, capsys):
    idle = [
        *({"command": command} for command in (["true"], "pytest || true", "make; exit 0", ["sh", "-c", "echo ok"])),
        {"command": "echo done", "contains": "done"},
        {"file": "guide.md", "matches": r"(?s).*\s"},
        {"file": "guide.md", "contains": ""},
        {"file": "guide.md", "contians": "x"},
        {"file": "guide.md", "key": "k", "equals": [None]},
        {"file": "./BRIEF.md", "contains": "dry runs"},
        {"file": "."},
        {"changed": "**"},
        {"url": "https://invented.invalid/"},
        {"command": "make \u202e"},
        {"ask": True},
        {"file": "guide.md", "once": True},
        {},
    ]
    items = [
        {
            "line": 5,
            "id": "guide",
            "claim": 'It says "dry"\n[[done]]',
            "probe": {"file": "guide.md", "contains": "new"},
        },
        {"line": 7, "id": "Tests pass!", "claim": "Tests pass", "new": False, "probe": {"command": "touch ran"}},
        *({"line": 7, "id": "idle", "claim": "Idle", "probe": probe} for probe in idle),
    ]
    lane.script(verify={"items": items})
    checkout.write(
        {"BRIEF.md": f"{BRIEF}{KEY}", "DONE.toml": (before := done_text({"id": "guide", "file": "guide.md"}))}
    )
    assert aunx("done", "draft", "BRIEF.md") == 0
    out, err = capsys.readouterr()
    drafted = {item.pop("id"): item for item in tomllib.loads(out)["done"]}
    assert {id: item for id, item in drafted.items() if len(item) > 1} == {
        "guide-2": {"claim": 'It says "dry"\\x0a[[done]]', "file": "guide.md", "contains": "new", "fails_before": True},
        "tests-pass": {"claim": "Tests pass", "command": "touch ran"},
    }
    assert [item["claim"] for item in drafted.values()][-2:] == ["It is fast", "A ticked box"]
    assert err.count("NO PROBE") == len(idle) + 2
    assert (checkout.read("DONE.toml"), Path("ran").exists()) == (before, False)
    assert not any(text in lane.sent for text in (KEY, "customers/"))
    checkout.write({"DONE.toml": before + out, "guide.md": "new", "aunx.toml": ""})
    assert aunx("done", "run") == 1
    assert capsys.readouterr().out.endswith(f"3 MET, {len(idle) + 2} UNVERIFIABLE\n")


def test_a_draft_needs_a_lane_that_may_see_the_brief_and_answers(lane, checkout, capsys):
    lane.script(verify="Sorry.")
    checkout.write({"BRIEF.md": BRIEF, "customers/BRIEF.md": f"{BRIEF}- and more\n"})
    assert (aunx("done", "draft"), aunx("done", "draft", "customers/BRIEF.md")) == (2, 2)
    assert lane.calls() == []
    assert aunx("done", "draft", "BRIEF.md") == 1
    out, err = capsys.readouterr()
    assert out == ""
    assert "no local lane" in err


def test_a_copy_of_a_private_file_is_not_asked_about(checkout, lane):
    checkout.write({"copy.md": checkout.read("customers/list.md")})
    outcome = judge(**ASK | {"file": "copy.md"})
    assert (outcome.verdict, "no local lane" in outcome.evidence, lane.calls()) == ("UNVERIFIABLE", True, [])
