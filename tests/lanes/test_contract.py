"""What holds for every lane that is a program."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aunx.lanes.contract import Request
from aunx.lanes.job import Job
from aunx.lanes.registry import BUILT_IN, lane_named
from aunx.lanes.runner import call
from aunx.pick import Pick
from aunx.process import Finished
from tests.lanes.stubs import Stub, answering, logged
from tests.support import add_personal_config

KEY = "sk-ant-" + "a1B2c3D4e5F6" * 3
ON_COMMAND_LINE = ("grok", "agy", "hermes")


@pytest.fixture(params=[*(name for name in BUILT_IN if name != "ollama"), "mine"])
def lane(request):
    add_personal_config('[lanes.mine]\ncommand = ["mine"]')
    return request.param


def work(project, lane, prompt="Do it.", **options):
    return call(project, Pick(lane=lane), Request("build", prompt, cwd=Path.cwd(), **options))


def test_a_working_call(lane, project):
    assert work(project, lane).outcome == "unavailable"
    stub = Stub(lane, answering(lane, " The answer: 401 rate limit\n"))
    pick = Pick(lane=lane, model="m-1", effort="high")
    prompt = "--help $(touch x) 'é'"

    reply = call(project, pick, Request("build", prompt, system="Be brief.", cwd=Path.cwd()))

    assert (reply.outcome, reply.text, reply.notes) == ("ok", "The answer: 401 rate limit", ())
    sent = f"Be brief.\n\n{prompt}"
    assert (sent in stub.argv, stub.stdin) == ((True, "") if lane in ON_COMMAND_LINE else (False, sent))
    assert (stub.env["PWD"], stub.env["AUNX_ROLE"]) == (str(Path.cwd()), "build")
    given_to_it = [*stub.argv, *stub.env.values()]
    assert "m-1" in given_to_it
    assert any("high" in word for word in given_to_it) == lane_named(project, lane).takes_effort
    assert not any(text in json.dumps(logged()) for text in ("touch", "The answer", "Be brief"))


def test_an_isolated_call(lane, project, monkeypatch):
    for name in ("GIT_INDEX_FILE", "GIT_AUTHOR_NAME", "OLDPWD"):
        monkeypatch.setenv(name, str(Path.cwd()))
    stub = Stub(lane, first='ls > "$HOME/listing"')

    reply = call(project, Pick(lane=lane), Request("review", f'key = "{KEY}"'))

    if lane in ON_COMMAND_LINE:
        assert (reply.outcome, stub.ran) == ("rejected", False)
        assert "isolated = true" in reply.detail
        return
    assert reply.ok
    assert stub.stdin == 'key = "[REDACTED]"'
    assert not [name for name in stub.env if name.startswith(("GIT_", "OLDPWD"))]
    assert (Path.home() / "listing").read_text() == ""
    assert not Path(stub.env["PWD"]).exists()


def test_failures(lane, project):
    good = answering(lane)
    cases = [
        (("", "", 0), "no_output"),
        (("", "", 3), "no_output"),
        ((answering(lane, " "), "note", 0), "empty"),
        ((good, "", 1), "cut_short"),
        ((good, "", -9), "cut_short"),
        ((answering(lane, "Error: 429, invalid API key"), "", 1), "cut_short"),
        (("", f"Error: 401 Unauthorized {KEY}\x1b[2J", 1), "auth"),
        (("", "Rate limit reached", 1), "quota"),
        (("", "write failed: Disk quota exceeded; recursion limit", 1), "cut_short"),
        (("", "error: unknown option '--x'", 1), "rejected"),
    ]
    if lane not in ("hermes", "mine"):
        cases.append(((good[:-10], "", 0), "cut_short"))
    for output, outcome in cases:
        Stub(lane, *output)
        reply = work(project, lane)
        assert (reply.outcome, reply.text) == (outcome, ""), output
        assert reply.detail
        assert KEY not in reply.detail
        assert "\x1b" not in reply.detail
    assert [record["class"] for record in logged()] == [outcome for _, outcome in cases]
    assert "Unauthorized" not in json.dumps(logged())


def test_a_large_prompt_goes_on_stdin_or_is_refused_unstarted(lane, project):
    stub = Stub(lane)
    reply = work(project, lane, "x" * 300_000)
    if lane in ON_COMMAND_LINE and sys.platform == "linux":
        assert (reply.outcome, reply.reason, stub.ran) == ("rejected", "prompt_too_large", False)
    else:
        assert (reply.outcome, len(stub.stdin)) == ("ok", 300_000)


def test_a_setting_that_could_be_read_as_a_flag_is_refused(lane, project):
    stub = Stub(lane)
    for pick in (
        Pick(lane=lane, model="--yolo"),
        Pick(lane=lane, effort='x" sandbox="off'),
        Pick(lane=lane, local=True),
    ):
        assert call(project, pick, Request("build", "Do it.", cwd=Path.cwd())).outcome == "rejected"
    assert not stub.ran


def test_no_output_however_odd_raises(lane, project):
    adapter = lane_named(project, lane)
    job = Job(Pick(lane=lane), Request("build", "", cwd=Path.cwd()), cleanup := contextlib.ExitStack())
    odd = st.sampled_from([None, True, 1.5, -1, "", "result", [], {}, [None], {"message": 3}, [{"type": []}], 10**30])

    def mutated(data, value):
        if data.draw(st.integers(0, 5)) == 0:
            return data.draw(odd)
        if isinstance(value, dict):
            extra = {key: data.draw(odd) for key in ("error", "errors", "usage") if data.draw(st.booleans())}
            return {key: mutated(data, item) for key, item in value.items()} | extra
        return [mutated(data, item) for item in value] if isinstance(value, list) else value

    @settings(max_examples=25)
    @given(st.data(), st.sampled_from([b"", b"\xff\xfe", b"[" * 100_000, b'{"a":' * 100_000]), st.integers(0, 2))
    def check(data, noise, code):
        sample = answering(lane if lane not in ("hermes", "mine") else "claude")
        stdout = "\n".join(json.dumps(mutated(data, json.loads(line))) for line in sample.splitlines()).encode()
        reply = adapter.judge(Finished(code=code, stdout=stdout + noise, stderr=noise), job)
        assert not reply.ok or (code == 0 and reply.text.strip())

    with cleanup:
        check()


def test_endless_output_is_cut_short(project):
    Stub("claude", first="yes")
    assert work(project, "claude").detail == "more than 16 MiB of output"


def test_a_call_to_a_command_lane_loads_no_other_adapter():
    add_personal_config('[lanes.mine]\ncommand = ["cat"]')
    script = """if True:
        import sys
        from aunx.lanes import ask, contract
        from aunx.pick import Pick
        from aunx.project import Project
        assert ask.ask(Project.find(), [Pick(lane="mine")], contract.Request("review", '{"a": 1}'), dict).answer
        print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"aunx.lanes.vendors", "aunx.lanes.server", "pluggy", "urllib.request", "git", "rich"} & set(loaded)


def test_the_current_folder_is_never_searched_for_a_program(project, monkeypatch):
    Stub("claude")
    monkeypatch.chdir(Path.home() / "bin")
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", "../bin"]))
    assert work(project, "claude").outcome == "unavailable"
