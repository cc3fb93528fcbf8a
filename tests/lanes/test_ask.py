import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import Struct

from aunx.errors import AunxError
from aunx.lanes.answer import AnswerReader, Nonsense
from aunx.lanes.ask import ask, ask_text
from aunx.lanes.contract import Request
from aunx.pick import Pick
from aunx.project import Project
from tests.lanes.stubs import logged
from tests.support import ScriptedLane, add_personal_config, step


class Answer(Struct):
    """Every field has a default, so any stray object would pass for a clean review."""

    findings: list[dict[str, str]] = []
    need: list[str] = []


READER = AnswerReader(Answer)
BUG = '{"findings": [{"title": "a {bug}"}]}'
CLEAN = '{"findings": []}'


@pytest.mark.parametrize(
    "text",
    [
        BUG,
        f"\ufeffHere it is:\r\n```json\r\n{BUG}\r\n```\r\nThat is all {{really}}.",
        f'The call `f({{"a": x}})` and `{{"b": 1}}` differ. {BUG}',
        f"{BUG}\nAgain: {BUG}",
    ],
)
def test_one_object_is_read_from_prose(text):
    assert READER.read(text) == Answer([{"title": "a {bug}"}])


@pytest.mark.parametrize(
    "text",
    [
        "Looks fine.",
        "{}",
        "[]",
        '{"error": "overloaded"}',
        f'{{"wrapper": {CLEAN}}}',
        f"{CLEAN} or rather {BUG}",
        f'{CLEAN} or rather {{"findings": "one"}}',
        f'The format is {CLEAN}. Mine: {{"findings": [{{"title": "a "quoted" bug"}}]}}',
        f"The format is {CLEAN}. Mine: {{'findings': [{{'title': 'bug'}}]}}",
        f'The format is {CLEAN}. Mine: {{"summary": "a "b" c", "findings": [{{"title": "bug"}}]}}',
        f'{CLEAN} Wait: {{"find',
        '{"findings": [{"title": "bug"}], "findings": []}',
        '{"findings": [{"title": "\\ud800"}]}',
        '{"findings":' * 100_000,
        '{"a" ' * 1_000_000 + CLEAN,
    ],
    ids=lambda text: text[:60],
)
def test_anything_doubtful_is_nonsense(text):
    with pytest.raises(Nonsense):
        READER.read(text)


@given(st.lists(st.dictionaries(st.sampled_from(["title", "need"]), st.text('{}[]":,\\`aé\n')), max_size=3), st.data())
def test_an_answer_reads_whole_and_no_part_of_it_reads_at_all(findings, data):
    text = json.dumps({"findings": findings})
    assert READER.read(f"Sure:\n```\n{text}\n```") == Answer(findings)
    with pytest.raises(Nonsense):
        READER.read(text[: data.draw(st.integers(0, len(text) - 1))])


def test_lanes_are_tried_in_order_until_one_answers():
    ScriptedLane("spent", review=step(exit=1, stderr="usage limit reached"))
    ScriptedLane("chatty", review="Looks fine.")
    good, unused = ScriptedLane("good", review=BUG), ScriptedLane("unused", review=CLEAN)
    picks = [Pick(lane=name) for name in ("absent", "spent", "chatty", "good", "unused")]
    project, request = Project.find(), Request("review", "The diff.", system="Review it.")

    asked = ask(project, picks, request, Answer)

    assert (asked.answer, asked.pick, asked.problem) == (Answer([{"title": "a {bug}"}]), picks[3], "")
    assert [record["class"] for record in logged()] == ["unavailable", "quota", "empty", "ok"]
    assert asked.notes[1] == "spent: quota (usage limit reached)"
    assert (good.sent, unused.sent) == ("Review it.\n\nThe diff.", "")
    assert ask_text(project, picks, request).answer == "Looks fine."
    pinned = ask(project, [Pick(lane="spent", pinned=True), picks[3]], request, Answer)
    assert (pinned.answer, pinned.problem) == (None, "spent: quota (usage limit reached)")
    assert ask(project, picks[3:], request, Answer, deadline=time.monotonic()).replies[0].outcome == "timeout"
    assert ask(project, [], request, Answer).problem == "no lane is available"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("command = []", "must name a program"),
        ('command = ["x"]\nurl = "http://x"', "not both"),
        ('url = "file:///etc/passwd"', "http://"),
        ("local = true", "only a lane with"),
        ('url = "http://x"\nkey_env = "sk-abc"', "not the key itself"),
    ],
)
def test_a_bad_lane_table_names_the_file_and_the_cause(table, cause, project):
    add_personal_config(f"[lanes.mine]\n{table}")
    with pytest.raises(AunxError, match=rf"config\.toml: .*{cause}"):
        ask_text(project, [Pick(lane="mine")], Request("review", "P"))


def test_a_plugin_lane_loads_only_when_named(tmp_path, monkeypatch, cli_run):
    (tmp_path / "echo_lane.py").write_text(
        "from aunx.hookspecs import hookimpl\nfrom aunx.lanes.contract import Lane, Reply\n"
        "class Echo(Lane):\n name = 'echo'\n"
        " def call(self, _, request): return Reply(text=str(1 / int(request.prompt)))\n"
        "@hookimpl\ndef aunx_register_lanes(register): register(Echo)\n"
    )
    (tmp_path / "echo-1.dist-info").mkdir()
    (tmp_path / "echo-1.dist-info/METADATA").write_text("Name: echo\nVersion: 1\n")
    (tmp_path / "echo-1.dist-info/entry_points.txt").write_text("[aunx]\necho = echo_lane\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "unknown lane echo" in cli_run("echo", "2").exits(2).stderr
    add_personal_config('plugins = ["echo"]')
    assert cli_run("echo", "2").exits(0).stdout == "0.5\n"
    assert "ZeroDivisionError" in cli_run("echo", "0").exits(18).stderr
