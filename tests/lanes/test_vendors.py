"""What is particular to one vendor."""

import json
from pathlib import Path
from urllib.parse import quote

import pytest

from aunx.lanes.contract import Request
from aunx.lanes.runner import call
from aunx.pick import Pick
from aunx.project import Project
from tests.lanes.stubs import TRANSCRIPTS, Stub, answering, lines, logged
from tests.support import add_personal_config


def review(lane, prompt="Review.", **settings):
    return call(Project.find(), Pick(lane=lane, **settings), Request("review", prompt))


@pytest.mark.parametrize(
    ("lane", "argv"),
    [
        ("claude", "-p --output-format json --permission-mode dontAsk --model m --effort e"),
        ("grok", "--output-format json -m m --reasoning-effort e -p P"),
        ("agy", "--print-timeout 15m --output-format stream-json --model m --effort e -p P"),
    ],
)
def test_working_argv(cli_run, lane, argv):
    stub = Stub(lane)
    cli_run(lane, "P", "--model", "m", "--effort", "e").exits(0)
    assert stub.argv == argv.split()


def test_grok_refusals_come_from_its_session_file(cli_run, home):
    Stub("grok", answering("grok", ""))
    path = home / ".grok/sessions" / quote(str(Path.cwd()), safe="") / "session-1/updates.jsonl"
    path.parent.mkdir(parents=True)
    denied = {"sessionUpdate": "tool_call_update", "status": "failed", "content": [{"text": "Hook denied it"}]}
    blocked = {"sessionUpdate": "hook_execution", "runs": [{"status": {"blocked": True}}, {"status": {}}]}
    updates = [("session-1", denied), ("session-1", blocked), ("another-1", denied)]
    path.write_text(lines(*({"params": {"sessionId": name, "update": update}} for name, update in updates)))
    assert "refused=2" in cli_run("grok", "P").exits(17).stderr


def test_agy(cli_run):
    error = {"type": "TOOL_ERROR", "message": "Permission check failed"}
    Stub("agy", lines({"step_update": {"tool_info": {"error": error}}}) + answering("agy"))
    assert "cli-run problem: 1 tool call denied" in cli_run("agy", "P").exits(0).stderr
    for message, code in [("You are not logged into Antigravity", 14), ("quota exhausted", 15), ("odd", 10)]:
        Stub("agy", lines({"event": "result", "result": {"status": "ERROR", "error": {"message": message}}}))
        cli_run("agy", "P").exits(code)


def test_hermes(cli_run):
    for stdout, stderr, code, expected in [
        ("HTTP 400: that model is not supported", "limit", 1, 16),
        ("I think the model is not supported.", "", 1, 18),
        ("", "no usable content", 1, 15),
        ("", "Daily limit reached", 1, 15),
        ("", "iteration limit reached; bad delimiter", 1, 18),
        ("", "hermes: error: bad flag --limit", 2, 16),
        ("partial", "", 2, 10),
    ]:
        Stub("hermes", stdout, stderr, code)
        cli_run("hermes", "P").exits(expected)
    cli_run("hermes", "P", "--provider", "p").exits(2)
    stub = Stub("hermes")
    cli_run("hermes", "P", "--provider", "p", "--model", "m", "--effort", "e").exits(0)
    assert stub.argv[:-1] == ["--provider", "p", "-m", "m", "--reasoning", "e", "-z", "P", "--usage-file"]


def test_codex_answers_in_its_output_file_in_both_modes(cli_run):
    write_answer = 'while [ "$1" != -o ]; do shift; done; echo Final. > "$2"'
    for stdout in (lines({"type": "turn.completed"}), answering("codex", "An aside.")):
        Stub("codex", stdout, first=write_answer)
        assert cli_run("codex", "P").exits(0).stdout == "Final.\n"
        assert review("codex").text == "Final."


@pytest.mark.parametrize("lane", ["claude", "codex", "gemini", "qwen", "pi", "opencode", "grok", "agy"])
def test_half_an_emoji_does_not_lose_the_answer(cli_run, lane):
    Stub(lane, answering(lane, "\ud83d \U0001f680 \\ud83d \ude80"))
    assert cli_run(lane, "P").exits(0).stdout == "\ufffd \U0001f680 \\ud83d \ufffd\n"


def test_qwen_needs_clean_telemetry(cli_run):
    good = answering("qwen")
    for stdout, reason in [
        (good.replace('"totalErrors": 0', '"totalErrors": 1'), "total_errors"),
        (good.replace('"totalErrors": 0', '"totalErrors": "0"'), "total_errors_unreadable"),
        (good.replace("stats", "other"), "telemetry_absent"),
        (answering("qwen", "[API Error: odd]"), "api_error_in_result"),
    ]:
        Stub("qwen", stdout)
        cli_run("qwen", "P").exits(10)
        assert logged()[-1]["reason"] == reason


def test_qwen_is_given_no_at_sign_to_rewrite(home):
    stub = Stub("qwen", first='cp "$QWEN_SYSTEM_MD" "$HOME/system"')
    assert review("qwen", "@@ -1\n+@a").ok
    assert "@" not in stub.stdin
    assert (home / "system").read_text().endswith("\n\n@@ -1\n+@a")


def test_only_retries_in_a_row_stop_a_working_run(cli_run):
    retry, progress = """echo 'message="stream error"' >&2""", """echo '"reason":"tool-calls"' >&2"""
    Stub("opencode", first=f"for n in $(seq 20); do {retry}; {progress}; done")
    cli_run("opencode", "P").exits(0)
    Stub("opencode", first=f"while true; do {retry}; done")
    assert "kept retrying" in cli_run("opencode", "P").exits(18).stderr


def test_a_lane_that_waits_out_a_rate_limit_is_stopped():
    Stub("qwen", first="echo 'Retrying in 60s (attempt 1/10): [API Error: 429 Slow down]' >&2; sleep 1000")
    reply = review("qwen")
    assert (reply.outcome, reply.reason) == ("quota", "killed")


def test_codex_reads_its_output_file_and_ignores_warnings(cli_run):
    warning = {"type": "item.completed", "item": {"type": "error", "message": "rate limit is near"}}
    write = 'while [ "$1" != -o ]; do shift; done; echo From the file. > "$2"'
    Stub("codex", lines(warning, {"type": "turn.completed"}), first=write)
    assert cli_run("codex", "P").exits(0).stdout == "From the file.\n"


@pytest.mark.parametrize(("feature", "outcome"), [("goals", "ok"), ("shell_tool", "rejected")])
def test_codex_drops_a_feature_that_it_lacks_unless_that_is_the_shell(feature, outcome):
    Stub("codex", first=f'case "$*" in *{feature}*) echo "Error: Unknown feature flag: {feature}" >&2; exit 1; esac')
    assert review("codex").outcome == outcome


def test_codex_credentials_stay_off_the_command_line(home):
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(
        'profile = "work"\n[profiles.work]\nmodel_provider = "a.b"\n[model_providers."a.b"]\n'
        'base_url = "https://gateway.invalid"\nexperimental_bearer_token = "hush1"\nhttp_headers = {K = "hush2"}\n'
    )
    stub = Stub("codex")
    assert review("codex").ok
    assert "https://gateway.invalid" in str(stub.argv)
    assert "hush" not in str(stub.argv)
    assert {"hush1", "hush2"} <= set(stub.env.values())


@pytest.mark.parametrize(
    ("variables", "key_is_used", "note"),
    [
        ({}, True, ""),
        ({"CLAUDE_CODE_OAUTH_TOKEN": "t"}, False, "used your subscription"),
        ({"CLAUDE_CODE_OAUTH_TOKEN": "t", "ANTHROPIC_BASE_URL": "https://gateway.invalid"}, True, "with your gateway"),
    ],
)
def test_a_key_never_silently_replaces_a_subscription(cli_run, monkeypatch, variables, key_is_used, note):
    for name, value in (variables | {"ANTHROPIC_API_KEY": "k"}).items():
        monkeypatch.setenv(name, value)
    stub = Stub("claude")
    said = cli_run("claude", "P", "--quiet").exits(0).stderr
    assert ("ANTHROPIC_API_KEY" in stub.env) == key_is_used
    assert note in said if note else not said


@pytest.mark.parametrize(
    ("asked", "is_switched"),
    [
        ("sonnet", False),
        ("claude-sonnet-5", False),
        ("opus", True),
        ("claude-sonnet-5-6", True),
        ("claude-sonnet", True),
    ],
)
def test_a_switched_model_is_reported(asked, is_switched):
    Stub("claude", json.loads((TRANSCRIPTS / "claude/model_fallback.json").read_text())["stdout"])
    reply = review("claude", model=asked)
    assert (reply.model, logged()[0]["model"], bool(reply.notes)) == ("claude-sonnet-5", "claude-sonnet-5", is_switched)


def test_pi_loads_only_listed_extensions_from_outside_the_project(checkout, home):
    checkout.write({"inside.ts": "", "sub/aunx.toml": ""})
    (home / "good.ts").touch()
    (home / "link.ts").symlink_to(checkout.root / "inside.ts")
    (checkout.root / "out.ts").symlink_to(home / "good.ts")
    stub = Stub("pi")

    def outcome(path):
        add_personal_config("")
        (home / ".config/aunx/config.toml").write_text(f'[lanes.pi]\nextensions = ["{path}"]')
        return call(Project.find(checkout.root / "sub"), Pick(lane="pi"), Request("review", "P")).outcome

    for path in ("inside.ts", checkout.root / "inside.ts", checkout.root / "out.ts", home / "link.ts", home / "no.ts"):
        assert (outcome(path), stub.ran) == ("rejected", False), path
    assert outcome(home / "good.ts") == "ok"
    assert f"--no-extensions --extension {home}/good.ts" in " ".join(stub.argv)
