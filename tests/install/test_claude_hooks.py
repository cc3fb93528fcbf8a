import json
import sys

import pytest

from aunx.claims.stop import Event, answer
from tests.install.support import aunx
from tests.support import Checkout
from tests.vendor.fixtures import api, vendors  # noqa: F401
from tests.vendor.wire import Write

SETTINGS = ".claude/settings.local.json"
DONE = '[[done]]\nid = "notes"\nclaim = "The notes say hello"\nfile = "NOTES.md"\ncontains = "hello"\n'


def commands(checkout):
    events = json.loads(checkout.read(SETTINGS))["hooks"]
    return {name: [hook["command"] for group in groups for hook in group["hooks"]] for name, groups in events.items()}


def stops(count, **fields):
    return [answer(Event(stop_hook_active=turn > 0, **fields)) for turn in range(count)]


def blocks(answers):
    return [bool(answer) and answer.get("decision") == "block" for answer in answers]


def test_the_users_settings_and_their_edits_to_ours_are_kept(checkout, monkeypatch):
    own = {"permissions": {"allow": ["Bash(é)"]}, "hooks": {"Stop": [{"hooks": [{"command": "say aunx"}]}]}}
    checkout.write({SETTINGS: (text := json.dumps(own, indent=4, ensure_ascii=False) + "\n")})
    aunx("init", "--yes", "--claude-hooks", "all")
    assert commands(checkout).keys() == {"Stop", "UserPromptSubmit", "PreToolUse", "SubagentStart", "SubagentStop"}
    checkout.write({SETTINGS: checkout.read(SETTINGS).replace("aunx_hooks.stop", "aunx_hooks.stop --limit 5")})
    monkeypatch.setattr(sys, "executable", "/it's new/python")
    for _ in range(2):
        aunx("init", "--yes", "--claude-hooks", "stop")
    assert commands(checkout) == {"Stop": ["say aunx", "'/it'\"'\"'s new/python' -P -m aunx_hooks.stop --limit 5"]}
    aunx("init", "--uninstall")
    assert checkout.read(SETTINGS) == text


def test_the_commands_run_as_written_and_never_exit_2(checkout, home):
    aunx("init", "--yes", "--claude-hooks", "all")
    checkout.write({"DONE.toml": DONE})
    record, stop = commands(checkout)["Stop"]
    event = json.dumps({"hook_event_name": "Stop", "session_id": "s", "cwd": str(checkout.root)})
    assert checkout.run("sh", "-c", record, stdin=event).exits(0).output == ""
    assert json.loads((home / ".ai-orchestrator/route-metrics.jsonl").read_text())["event"] == "route"
    said = checkout.run("sh", "-c", stop, stdin=event).exits(0).json
    assert (said["decision"], "NOT_MET notes: The notes say hello" in said["reason"]) == ("block", True)
    assert "not hold a Stop event" in checkout.run("sh", "-c", stop, stdin="[").exits(1).stderr


def test_the_agent_goes_back_three_times_a_turn_and_then_the_user_is_told(checkout):
    assert stops(1) == [None]
    checkout.write({"DONE.toml": DONE})
    for _ in range(2):
        answers = stops(5)
        assert blocks(answers) == [True, True, True, False, False]
        assert answers[3] == {"systemMessage": "aunx: the agent stopped, but not met: notes (NOT_MET)"}
    assert blocks([answer(Event(session_id="another", stop_hook_active=True))]) == [True]
    assert stops(1, permission_mode="plan") == stops(1, background_tasks=[{"type": "subagent"}]) == [None]
    checkout.write({"NOTES.md": "hello"})
    assert stops(2) == [None, None]


def test_a_lane_is_not_held_to_the_whole_definition_of_done(checkout, monkeypatch):
    checkout.write({"DONE.toml": DONE})
    monkeypatch.setenv("AUNX_ROLE", "read")
    assert stops(1) == [None]


def test_what_cannot_be_verified_is_never_let_through_in_silence(checkout):
    checkout.write({"DONE.toml": '[[done]]\nid = "looks"\nclaim = "It looks right"\n'})
    first, second = stops(2)
    assert (first["decision"], "looks (UNVERIFIABLE)" in second["systemMessage"]) == ("block", True)


@pytest.mark.parametrize("replacement", [None, "", "[[done"])
def test_spoiling_the_file_is_no_way_out(checkout, replacement):
    checkout.write({"DONE.toml": DONE})
    stops(1)
    checkout.write({"DONE.toml": replacement})
    answers = [answer(Event(stop_hook_active=True)) for _ in range(3)]
    assert blocks(answers) == [True, True, False]
    assert "cannot be judged" in answers[2]["systemMessage"]


def test_the_bound_holds_with_nowhere_to_count(checkout, home):
    (home / ".local").write_text("not a folder")
    checkout.write({"DONE.toml": DONE})
    assert blocks(stops(3)) == [True, False, False]


def test_it_follows_the_agent_into_a_worktree_but_not_into_another_project(checkout, tmp_path, monkeypatch):
    checkout.commit({"DONE.toml": DONE})
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(checkout.root))
    checkout.git("worktree", "add", ".claude/worktrees/a")
    checkout.write({".claude/worktrees/a/NOTES.md": "hello"})
    assert stops(1, cwd=str(checkout.root / ".claude/worktrees/a")) == [None]
    other = Checkout.create(tmp_path / "other")
    other.write({"DONE.toml": DONE, "NOTES.md": "hello"})
    assert blocks(stops(1, cwd=str(other.root))) == [True]


@pytest.mark.vendor
def test_claude_code_loads_the_agents_and_obeys_the_hooks(checkout, home, api, vendors):  # noqa: F811
    vendors("claude")
    checkout.write({"DONE.toml": DONE})
    aunx("init", "--yes", "--primary", "claude-code", "--claude-hooks", "all", "--apply-snippets")
    claude = (*api.inside, "claude", "-p", "Write the notes", "--permission-mode", "acceptEdits")

    api.answer("Done. <!-- route: inline | small -->")
    checkout.run(*claude).exits(0)
    assert ["aunx (3 of 3)" in request.text for request in api.requests] == [False, False, False, True]
    assert "finding-verifier" in api.requests[0].text
    assert "ai-orchestrator/ROUTING.md" in api.requests[0].text
    log = (home / ".ai-orchestrator/route-metrics.jsonl").read_text().splitlines()
    assert [json.loads(line).get("lane") for line in log] == [None, *[["inline"]] * 4]

    api.answer(Write(str(checkout.root / "NOTES.md"), "hello\n"), "Now it is done.", when="NOT_MET notes")
    assert checkout.run(*claude).exits(0).stdout.strip() == "Now it is done."
    assert "aunx (2 of 3)" not in api.requests[-1].text
