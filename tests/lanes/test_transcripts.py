"""Output captured from the real programs gets the class that it is labelled with."""

import json
from typing import Literal

import pytest
from msgspec import Struct

from aunx.lanes.ask import ask
from aunx.lanes.contract import Request
from aunx.lanes.registry import lane_named
from aunx.pick import Pick
from tests.lanes.stubs import TRANSCRIPTS, Stub
from tests.support import add_personal_config
from tests.vendor.wire import Raw

PATHS = sorted(TRANSCRIPTS.glob("*/*.json"))
STATUS = [path for path in PATHS if path.stem.startswith("auth_status")]


class Verdict(Struct):
    verdict: Literal["pass", "fail"]
    findings: list[str]


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


@pytest.mark.parametrize("path", [path for path in PATHS if path not in STATUS], ids=name_of)
def test_inference(path, project, api):
    lane, run = path.parent.name, json.loads(path.read_text())
    if lane in ("llama-server", "ollama"):
        add_personal_config(f'[lanes.{lane}]\nurl = "{api.listen()}/v1"')
        api.answer(Raw(json.loads(run["stdout"]), run["exit_code"]))
    else:
        Stub(lane, run["stdout"], run["stderr"], run["exit_code"])

    asked = ask(project, [Pick(lane=lane)], Request("review", "Review this diff."), Verdict)

    [reply] = asked.replies
    assert reply.outcome == run["expected_class"], reply
    assert (asked.answer is not None) == reply.ok == (not asked.problem)
    assert bool(reply.input_tokens and reply.output_tokens) if reply.ok else reply.detail


@pytest.mark.parametrize("path", STATUS, ids=name_of)
def test_auth_status(path, project):
    lane, run = path.parent.name, json.loads(path.read_text())
    Stub(lane, run["stdout"], run["stderr"], run["exit_code"])
    assert lane_named(project, lane).has_auth(Pick(lane=lane, provider="mock")) is (run["expected_class"] == "ok")
