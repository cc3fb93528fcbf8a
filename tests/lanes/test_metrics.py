import json

from aunx.lanes import log, metrics_hook
from aunx.process import side_by_side
from tests.lanes.stubs import TRANSCRIPTS, Stub, logged, spent
from tests.support import add_personal_config


def hook(name, session="s1", **fields):
    metrics_hook.record(json.dumps({"hook_event_name": name, "session_id": session, **fields}).encode())


def test_the_summary_has_the_node_figures_and_ours(aunx):
    assert aunx("route-metrics", "--summary").exits(0).stdout.startswith("route-metrics: no data yet")
    for session, message in [
        ("s1", "<!-- route: main | first --> <!-- route: builder + cli-run codex | a <b> reason -->"),
        ("s2", "<!-- route: main inline | small -->"),
        ("s3", "<!-- route: reader | claimed only -->"),
        ("s4", "<!-- route: my private words | x -->"),
        ("s4", "No marker."),
        ("s4", None),
    ]:
        hook("UserPromptSubmit", session, prompt="private")
        hook("Stop", session, last_assistant_message=message)
    for tool, agent in [("Agent", "builder"), ("Task", None), ("Bash", None)]:
        hook("PreToolUse", tool_name=tool, tool_input={"subagent_type": agent, "prompt": "private"})
    hook("SubagentStart", agent_id="../a", agent_type="buil\x1bder")
    hook("SubagentStop", agent_id="../a", totalTokens=70, usage={"input_tokens": 50, "note": "private"})
    log.append_bytes(log.EVENTS, b'[1]\n{"event": 3}\n{"torn')
    log.note("cache_hit", lane="claude")
    for verdict in ("CONFIRMED", "INCONCLUSIVE", "NOT_REPRODUCED"):
        log.note("finding", lane="claude", verdict=verdict)
    Stub("claude", json.loads((TRANSCRIPTS / "claude/success.json").read_text())["stdout"]), spent("codex")
    for lane in ("claude", "claude", "codex"):
        aunx("cli-run", lane, "private")

    summary = aunx("route-metrics", "--summary").exits(0).stdout

    for expected in [
        "route-metrics summary\nturns: 6\nroute-marker coverage: 50% (3/6)\ninvalid route markers: 1\n",
        "subagent token total: 70\nwork sent off the main session: 66.67% (2/3 covered turns)\n",
        "lanes by count:\n  missing: 2\n  builder: 1\n  codex: 1\n",
        "subagent_type:\n  builder: 1\n  general-purpose: 1\ndispatches with no matching start: 1\n",
        "delegation claimed vs observed: 66.67% of sessions match\n",
        "duration by agent_type (mean / max, seconds):\n  builder: ",
        "lane calls: 3\ncalls by lane:\n  claude: 2 calls, 2 ok, ",
        " s, 200 tokens in, 40 out, $0.0008 over 2 priced calls\n  codex: 1 call, 0 ok, ",
        "cache hits: 1\n",
        "findings CONFIRMED by lane:\n  claude: 1 of 3 (33.33%)\n",
    ]:
        assert expected in summary
    assert b"private" not in b"".join([*log.lines(log.EVENTS), *log.lines(log.CALLS)])
    assert "(1/3 covered" in aunx("route-metrics", "--summary", "--inline", "reader, main inline").stdout
    assert "turns: 6" in aunx("route-metrics", "--summary", "--since", "2001-01-01").stdout
    assert "lane calls: 0" in aunx("route-metrics", "--summary", "--since", "2999-01-01T00:00Z").stdout
    aunx("route-metrics", "--summary", "--since", "yesterday").exits(2)
    aunx("route-metrics", "--since", "2001-01-01").exits(2)


def test_a_marker_may_name_a_personal_lane():
    add_personal_config('[lanes.mine]\ncommand = ["mine"]')
    hook("Stop", last_assistant_message="<!-- route: mine+yours | why -->")
    assert logged(log.EVENTS)[0]["lane"] == ["mine", "invalid"]


def test_the_hook_is_silent_whatever_it_is_given(checkout):
    turn = '{"hook_event_name": "UserPromptSubmit"}'
    for stdin in (turn, "[" * 100_000, turn + " " * (8 << 20)):
        assert checkout.aunx("route-metrics", stdin=stdin).exits(0).output == ""
    assert [(event["event"], event["session_id"]) for event in logged(log.EVENTS)] == [("turn", "unknown")]


def test_a_log_rotates_without_losing_a_line_and_never_fails_a_run(monkeypatch, cli_run):
    monkeypatch.setattr(log, "ROTATE_ABOVE", 25_000)
    side_by_side(lambda number: log.note("cache_hit", number=number), range(400), 8)
    assert 0 < log.path_of(log.EVENTS).stat().st_size < 25_000
    assert sorted(event["number"] for event in logged(log.EVENTS)) == list(range(400))
    log.path_of(log.CALLS).mkdir()
    Stub("claude")
    cli_run("claude", "P").exits(0)


def test_inventory_keeps_its_four_facts_apart(aunx, api):
    url = api.listen()
    add_personal_config(f'[lanes.box]\nurl = "{url}"\nmodel = "mock-model"\n[lanes.odd]\nurl = "{url}"\nmodel = "no"')
    Stub("claude", '{"loggedIn": true, "email": "someone@example.invalid"}')

    def facts(lane):
        ran = aunx("inventory", "--json").exits(0)
        assert "someone" not in ran.output
        [found] = [entry for entry in ran.json["lanes"] if entry["lane"] == lane]
        return [found[name] for name in ("installed", "model_in_catalog", "auth_configured", "live_verified")]

    assert facts("codex") == [False, None, None, False]
    assert facts("claude") == [True, None, True, False]
    assert facts("odd") == [True, False, None, False]
    assert facts("box") == [True, True, None, False]
    assert api.requests == []
    api.answer("OK")
    aunx("cli-run", "box", "P").exits(0)
    assert facts("box")[3] is True
    assert "box models: mock-model" in aunx("inventory", "--models").exits(0).stdout
    log.append(log.CALLS, {"lane": "box", "class": "auth"})
    assert facts("box")[3] is False
    aunx("cli-run", "claude", "P").exits(18)
    assert facts("claude")[3] is False
    Stub("claude")
    aunx("cli-run", "claude", "P", "--verify", "false").exits(24)
    assert facts("claude")[3] is True


def test_a_broken_adapter_is_one_row_of_the_inventory(aunx, monkeypatch):
    Stub("grok")
    monkeypatch.setattr("aunx.lanes.vendors.grok.Grok.has_auth", lambda *_: {}["key"])
    assert "grok: KeyError: 'key'" in aunx("inventory").exits(0).stdout
