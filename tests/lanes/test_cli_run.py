import hashlib
import json
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aunx.errors import AunxError
from aunx.lanes import log
from aunx.lanes.brief import verify_commands
from tests.lanes.stubs import TRANSCRIPTS, Stub, answering, logged
from tests.support import Checkout, add_personal_config

LANES_JSON = "ai-orchestrator/bin/lanes.json"
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


def write(files):
    Checkout(Path.cwd()).write(files)


def test_an_accepted_run_prints_the_answer_and_logs_one_line(cli_run):
    Stub("claude", json.loads((TRANSCRIPTS / "claude/success.json").read_text())["stdout"])
    ran = cli_run("claude", "--effort", "auto", "Go 🚀", "--model", "opus", "--model", "sonnet").exits(0)

    assert ran.stdout == '{"verdict":"pass","findings":[]}\n'
    assert re.fullmatch(
        r"cli-run\[claude\] ok rc=0 class=ok refused=0 \d+\.\ds raw=\d+B route=provider:default model:sonnet "
        r"effort:medium :: answered by claude-sonnet-5-6, 100 tokens in, 20 out, \$0.0004\n",
        ran.stderr,
    )
    [record] = logged()
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", record.pop("ts"))
    assert record.pop("seconds") >= 0 < record.pop("raw_bytes")
    assert record == {
        "v": 1,
        "lane": "claude",
        "role": "cli-run",
        "prompt_chars": 5,
        "prompt_sha256_12": hashlib.sha256("Go 🚀".encode()).hexdigest()[:12],
        "model_requested": "sonnet",
        "model_source": "flag",
        "model": "claude-sonnet-5-6",
        "provider_requested": None,
        "provider_source": "lane_default",
        "effort_requested": "auto",
        "effort_source": "flag",
        "effort_resolved": "medium",
        "effort_basis": "prompt_chars",
        "effort_scope": 5,
        "effort_truncated": False,
        "verdict": "ok",
        "class": "ok",
        "rc": 0,
        "refused": 0,
        "reason": "ok",
        "cli_rc": 0,
        "signal": None,
        "deliverable_bytes": 32,
        "input_tokens": 100,
        "output_tokens": 20,
        "cost_usd": 0.0004,
    }
    assert log.path_of(log.CALLS).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "args",
    [
        *("", "claude", "nobody|P", "claude| ", "claude|P|more", "claude|P|--brief|x", "claude|--brief|absent.md"),
        *("claude|P|--what", "claude|P|--timeout|0", "claude|P|--timeout|nan", "claude|P|--timeout|2147484"),
        *("claude|P|--model|a b", "claude|P|--model|", "claude|P|--model|--quiet", "claude|P|--effort|automatic"),
        *("qwen|P|--effort|low", "claude|P|--provider|p", "claude|P|--safe-mode", "grok|P|--audit"),
        *("opencode|P|--provider|p", "pi|P|--provider|p"),
        *("claude|P|--verify| ", "--run", "claude|--doctor", "claude|P|--dir|.|--dir|.", "claude|P|--dir|absent"),
        "claude|P|--expect-file|",
    ],
)
def test_bad_usage_starts_and_logs_nothing(cli_run, args):
    stubs = [Stub(name) for name in ("claude", "qwen", "grok")]
    assert cli_run(*(args.split("|") if args else ())).exits(2).stderr.startswith("aunx: ")
    assert not any(stub.ran for stub in stubs)
    assert not logged()


def test_each_setting_comes_from_the_strongest_source(cli_run, checkout, monkeypatch):
    stub = Stub("codex")
    defaults = {"enabled": ["codex"], "defaults": {"codex": {"model": "a", "effort": "auto"}}, "note": "any"}
    checkout.write({LANES_JSON: b"\xef\xbb\xbf" + json.dumps(defaults).encode(), "sub/x": ""})
    monkeypatch.chdir("sub")

    def used(*flags):
        cli_run("codex", "x" * 4000, *flags).exits(0)
        assert 'model_reasoning_effort="high"' in stub.argv
        return stub.argv[stub.argv.index("-m") + 1], logged()[-1]["model_source"]

    assert used() == ("a", "lanes.json")
    checkout.write({"aunx.toml": '[lanes.codex]\nmodel = "b"'})
    assert used() == ("b", "project")
    add_personal_config('[lanes.codex]\nmodel = "c"')
    assert used() == ("c", "personal")
    monkeypatch.setenv("AUNX_MODEL", "d")
    assert used() == ("d", "AUNX_MODEL")
    assert used("--model", "e", "--audit") == ("e", "flag")
    assert (logged()[-1]["effort_basis"], "read-only" in stub.argv) == ("audit_floor", True)

    other = Stub("claude")
    assert "not enabled" in cli_run("claude", "P", "--quiet").exits(13).stderr
    assert (other.ran, logged()[-1]["reason"], "cli_rc" in logged()[-1]) == (False, "disabled", False)
    cli_run("claude", "P", "--dir", ".").exits(0)


@pytest.mark.parametrize(
    "text",
    [
        *("{", "[]", "{}", '{"enabled": "codex"}', '{"enabled": ["nobody"]}', '{"enabled": [], "defaults": []}'),
        *(
            f'{{"enabled": ["codex"], "defaults": {defaults}}}'
            for defaults in (
                *('{"nobody": {}}', '{"codex": {"speed": "1"}}', '{"codex": {"model": null}}'),
                *('{"qwen": {"effort": "low"}}', '{"codex": {"provider": "p"}}'),
            )
        ),
    ],
)
def test_a_malformed_lanes_file_stops_every_lane(cli_run, text):
    stub = Stub("codex")
    write({LANES_JSON: text})
    assert "lanes.json" in cli_run("codex", "P").exits(13).stderr
    assert (stub.ran, logged()[0]["reason"]) == (False, "lanes_json_malformed")
    cli_run("--doctor").exits(2)


def test_expect_json(cli_run):
    for answer, code in [("null", 0), ("```json\n[1]\n```", 0), ("NaN", 10), ("{} ok", 10), ("See ```\n{}\n```", 10)]:
        Stub("claude", answering("claude", answer))
        assert cli_run("claude", "P", "--expect-json").exits(code).stdout == ("" if code else f"{answer}\n")


def test_an_answer_is_escaped_for_a_screen_and_whole_as_data(cli_run, checkout):
    page = "Usage\n::\n\n    x ##[a] \x1b[2J \u2028."
    Stub("claude", answering("claude", page))
    assert not re.search(r"\n::|##\[|\x1b", cli_run("claude", "P").exits(0).stdout)
    checkout.run("sh", "-c", "aunx cli-run claude P > page.rst").exits(0)
    assert checkout.read("page.rst") == f"{page}\n"

    Stub("claude", answering("claude", json.dumps({"page": page}, ensure_ascii=False)))
    ran = cli_run("claude", "P", "--expect-json").exits(0)
    assert (ran.json, "##[" in ran.stdout) == ({"page": page}, False)


def test_expect_file(cli_run):
    for action, code in [("", 10), ("touch out", 10), ("echo a > out", 0), ("", 10), ("echo b > out", 0)]:
        Stub("claude", first=action)
        cli_run("claude", "P", "--expect-file", "out").exits(code)
    assert logged()[0]["reason"] == "contract_unmet"


def test_verify_runs_the_brief_then_the_flags_and_stops_at_a_failure(cli_run, monkeypatch):
    Stub("claude")
    monkeypatch.setenv("LEAK", TOKEN)
    write({"brief.md": b"\xef\xbb\xbfDo it.\r\n## Verify commands\r\n$ echo $LEAK\r\n## Next\r\ntouch never\r\n"})
    ran = cli_run("claude", "--brief", "brief.md", "--verify", "echo why >&2; exit 3", "--verify", "touch never")

    assert ran.exits(24).stdout == "Done.\n"
    assert re.search(
        r"verify: PASS rc=0 \d+\.\d\ds :: echo \$LEAK\n.*FAIL rc=3 .*\n.*exited 3: .*\n  \| why", ran.stderr
    )
    assert not Path("never").exists()
    [record] = logged()
    assert (record["verdict"], record["class"], record["rc"]) == ("verify_failed", "verify", 24)
    assert ([entry["exit"] for entry in record["verify"]], record["verify_output"]) == ([0, 3], "[REDACTED]\nwhy\n")
    assert Path(record["verify_log"]).read_text() == "$ echo $LEAK\n[REDACTED]\n$ echo why >&2; exit 3\nwhy\n"

    cli_run("claude", "P", "--verify", "sleep 1000", "--verify-timeout", "0.1").exits(24)
    assert logged()[-1]["verify"][0]["exit"] == "timeout"
    cli_run("claude", "## Verify commands\nfalse").exits(0)
    Stub("claude", "")
    cli_run("claude", "P", "--verify", "touch never").exits(11)
    assert not Path("never").exists()


@pytest.mark.parametrize(
    ("text", "commands", "warns"),
    [
        ("**Verify commands.**\n\n a\n<!-- b\nc -->\n<hint>\n$ d\n**Next.** e\nf", ["a", "d"], False),
        ("```\n## Verify commands\na\n```\n## Verify commands\nb\n### c\n## Verify commands\nd", ["b"], True),
        ("## Verify commands\n<one command a line>\n\n## Next", [], False),
        ("## Verify commands\nnone (it only reads)", [], False),
        ("## Verify commands\nnonesuch --flag", ["nonesuch --flag"], False),
        ("## Verify commands\na\n~~~~\n~~~\nb\n~~~~", ["a"], True),
        ("## Verify commands\na\n# then\nb", ["a"], True),
        ("## Verify Commands\na", [], True),
        ("**Verify commands.** a", [], True),
        ("```\n## Verify commands\na\n```", [], True),
        ("```make``` first\n## Verify commands\na", ["a"], False),
    ],
)
def test_the_verify_section(text, commands, warns, capsys):
    assert verify_commands(text, "brief.md") == commands
    assert ("brief.md" in capsys.readouterr().err) == warns


@pytest.mark.parametrize(
    "section",
    [
        "```sh\npytest\n```",
        "# the tests\npytest",
        "<hint>\n```\npytest",
        "<!--\npytest",
        "### Unit\npytest",
        "**Unit:**\npytest",
    ],
)
def test_a_verify_section_that_would_run_nothing_is_an_error(cli_run, section):
    stub = Stub("claude")
    write({"brief.md": f"## Verify commands\n{section}\n"})
    assert "brief.md: no command" in cli_run("claude", "--brief", "brief.md").exits(2).stderr
    assert not stub.ran


def test_a_fence_left_open_cannot_hide_the_verify_section():
    with pytest.raises(AunxError, match="never closed"):
        verify_commands("```py\nx = 1\n\n## Verify commands\npytest", "brief.md")


@given(st.lists(st.sampled_from(["## Verify commands", "```", "~~~", "a", "$ ", "$", "", "#", "<!--", "-->", "**b**"])))
def test_any_brief_gives_commands_or_a_clear_error(parts):
    try:
        commands = verify_commands("\n".join(parts), "brief.md")
    except AunxError:
        return
    assert set(commands) <= {"a", "$", "-->"}


def is_alive(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().rpartition(") ")[2][0] not in "ZX"


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="reads /proc")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, None])
@pytest.mark.parametrize("stage", ["lane", "verify"])
def test_a_signal_or_a_timeout_leaves_no_process(stage, number, capfd):
    hang = "sleep 1000 & a=$!; setsid sleep 1000 & echo $$ $a $! > partial; mv partial pids; wait"
    Stub("claude", first=hang if stage == "lane" else "")
    command = [
        "aunx",
        "cli-run",
        "claude",
        "P",
        "--verify",
        hang,
        "--timeout" if stage == "lane" else "--verify-timeout",
    ]
    for seconds in ["1000"] if number else ["0.5", "5", "50"]:  # until it is long enough for the children to start
        with subprocess.Popen(
            [*command, seconds], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        ) as runner:
            while runner.poll() is None and not Path("pids").exists():
                time.sleep(0.01)
            if number:
                assert all(map(is_alive, Path("pids").read_text().split()))
                runner.send_signal(number)
        if Path("pids").exists():
            break
    pids = Path("pids").read_text().split()
    assert runner.returncode == logged()[-1]["rc"] == (128 + number if number else 12 if stage == "lane" else 24)
    assert f"cli-run[claude] {logged()[-1]['verdict']} rc={runner.returncode} " in capfd.readouterr().err
    assert len(pids) == 3
    assert not any(map(is_alive, pids))


def test_doctor(cli_run):
    write({LANES_JSON: '{"enabled": []}'})
    cli_run("--doctor").exits(13)
    write({LANES_JSON: '{"enabled": ["claude", "grok"], "defaults": {"grok": {"model": "m"}}}'})
    claude = Stub("claude")
    assert re.search(r"grok +enabled +binary MISSING +route model:m", cli_run("--doctor").exits(10).stdout)
    Stub("grok", "", "Not logged in", 1)
    cli_run("--doctor").exits(0)
    assert not claude.ran
    assert "canary FAILED rc=14" in cli_run("--doctor", "--run").exits(10).stdout
    Stub("grok")
    assert cli_run("--doctor", "--run").exits(0).stdout.count("canary ok") == 2


def test_doctor_expects_the_selected_lanes(cli_run):
    write({"aunx.toml": 'ais = ["claude-code"]'})
    cli_run("--doctor").exits(10)
    Stub("claude")
    cli_run("--doctor").exits(0)
    write({"aunx.toml": 'ais = ["claude-code", "undefined"]'})
    assert re.search(r"undefined +enabled +not defined", cli_run("--doctor").exits(10).stdout)


def test_a_private_brief_goes_to_no_remote_lane(cli_run):
    stub = Stub("claude")
    write({"aunx.toml": 'private = ["secret.md"]', "secret.md": "Do it.", "open.md": "Do it."})
    assert "secret.md is private" in cli_run("claude", "--brief", "secret.md").exits(2).stderr
    assert not stub.ran
    cli_run("claude", "--brief", "open.md").exits(0)


def test_a_brief_is_private_by_the_policy_of_a_project_above(checkout):
    Stub("claude")
    checkout.write({"aunx.toml": 'private = ["app/secret.md"]', "app/aunx.toml": "", "app/secret.md": "Do it."})
    assert "is private" in checkout.aunx("cli-run", "claude", "--brief", "secret.md", cwd="app").exits(2).stderr
