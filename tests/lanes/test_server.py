"""The OpenAI-compatible lane, against a server of the test's own."""

import socket
import threading

import pytest
from msgspec import Struct

from aunx.lanes.ask import ask
from aunx.lanes.contract import Request
from aunx.lanes.runner import call
from aunx.pick import Pick
from aunx.project import Project
from tests.support import add_personal_config
from tests.vendor import wire
from tests.vendor.api import Api


class Answer(Struct):
    findings: list[str]


@pytest.fixture(autouse=True)
def url(api):
    url = api.listen()
    add_personal_config(f'[lanes.box]\nurl = "{url}/v1/"\nmodel = "m"\nlocal = true')
    return url


@pytest.fixture
def elsewhere():
    other = Api()
    other.answer("Leaked.")
    yield other
    other.close()


def review(prompt="Review.", lane="box", model=None, timeout=600):
    return call(Project.find(), Pick(lane=lane, model=model), Request("review", prompt, timeout=timeout))


def test_the_schema_is_sent_and_dropped_if_the_server_refuses_it(api, project):
    api.answer(
        wire.Error(400, "response_format is not supported"), '<think>{"findings": []}</think>{"findings": ["a"]}'
    )
    asked = ask(project, [Pick(lane="box")], Request("review", "P", system="S"), Answer)
    assert asked.answer == Answer(["a"])
    first, second = (request.body for request in api.requests)
    assert first["response_format"]["json_schema"]["schema"]["required"] == ["findings"]
    assert second == {"model": "m", "messages": [{"role": "system", "content": "S"}, {"role": "user", "content": "P"}]}


def test_failures(api):
    for answer, outcome in [
        (wire.BAD_KEY, "auth"),
        (wire.RATE_LIMIT, "quota"),
        (wire.Raw({"error": {"code": 402, "message": "Pay up"}}), "quota"),
        (wire.Error(503, "Loading model", "unavailable_error"), "cut_short"),
        (wire.Raw({}), "cut_short"),
        (wire.CUT, "cut_short"),
        (wire.Say("", ending="content_filter"), "refused"),
        (" ", "empty"),
    ]:
        api.answer(answer)
        assert review().outcome == outcome, answer


def test_a_server_that_is_down_or_hangs(api):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        add_personal_config(f'[lanes.down]\nurl = "http://127.0.0.1:{unused.getsockname()[1]}"')
        assert review(lane="down").outcome == "unavailable"
    release = threading.Event()
    api.answer(lambda _: release.wait() and "Late.")
    assert review(timeout=0.3).outcome == "timeout"
    release.set()


@pytest.mark.parametrize("fingerprint", ["fp_ollama", "a gateway"])
@pytest.mark.parametrize(("tokens", "outcome"), [(1024, "ok"), (2000, "ok"), (2100, "cut_short"), (9000, "cut_short")])
def test_a_prompt_cut_to_the_context_is_a_failure(api, fingerprint, tokens, outcome):
    def count(request):
        usage = {"prompt_tokens": min(2048, len(request.body["messages"][0]["content"].split()))}
        choice = {"message": {"content": "Fine."}, "finish_reason": "stop"}
        return wire.Raw({"choices": [choice], "usage": usage, "system_fingerprint": fingerprint})

    api.answer(count)
    assert review("abc " * tokens).outcome == outcome


def test_a_local_lane_uses_no_proxy_and_follows_no_redirect(api, url, elsewhere, monkeypatch):
    other = elsewhere.listen()
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, other)
    # A name for loopback that is not spelled like one, so only `local` keeps it from the proxy.
    address = url.replace("127.0.0.1", "2130706433")
    add_personal_config(f'[lanes.near]\nurl = "{address}"\nlocal = true\n[lanes.far]\nurl = "{address}"')
    api.answer("Fine.")
    assert review(lane="near").text == "Fine."
    for status in (302, 307):
        api.answer(wire.Error(status, "Moved", headers={"location": f"{other}/v1/chat/completions"}))
        assert "redirects are not followed" in review(lane="near").detail
    assert review(model="big:120b-cloud").outcome == "rejected"
    assert elsewhere.requests == []
    assert review(lane="far").text == "Leaked."


def test_only_the_named_key_is_sent_and_it_is_never_shown(api, url, monkeypatch):
    add_personal_config(f'[lanes.paid]\nurl = "{url}"\nkey_env = "GATEWAY"')
    monkeypatch.setenv("OPENAI_API_KEY", "other")
    assert review(lane="paid").problem == "paid: auth (GATEWAY is not set)"
    monkeypatch.setenv("GATEWAY", "hush")
    api.answer(wire.Error(401, "hush is wrong"))
    assert review(lane="paid").detail == "status 401: [REDACTED] is wrong"
    review()
    assert [request.headers.get("authorization") for request in api.requests] == ["Bearer hush", None]
    monkeypatch.setenv("GATEWAY", "hush\nmore")
    assert "hush" not in review(lane="paid").detail
