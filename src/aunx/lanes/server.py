"""A lane that is any OpenAI-compatible server: Ollama, llama.cpp, vLLM or a gateway."""

import json
import os
import re
import sys
import time
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from aunx import process
from aunx.config.lanes import LaneSettings
from aunx.formats import at
from aunx.lanes.contract import Ended, Lane, Outcome, Reply, Request, failure
from aunx.lanes.output import dollars, error_in, parsed, with_status
from aunx.lanes.program import OUTPUT_LIMIT, PROBE_SECONDS, utf8
from aunx.lanes.signals import outcome_in
from aunx.pick import Pick
from aunx.secrets import MASK

_SMALLEST_CONTEXT = 500  # tokens
_PADDING = "\n" + " 1 2 3 4" * 4


class _Response(Struct):
    status: int = 0
    body: Any = None
    size: int = 0
    fault: Reply | None = None


class ServerLane(Lane):
    isolates = True
    read_only = True
    writes = False
    takes_effort = False  # servers disagree on the field, and some refuse it for a model that does not reason
    prompt_limit = 60_000

    def __init__(self, name: str, settings: LaneSettings, root: Path) -> None:
        super().__init__(settings, root)
        self.name = name
        self.url = (settings.url or "").rstrip("/").removesuffix("/chat/completions")
        self._key = os.environ.get(settings.key_env or "", "").strip()

    def has_auth(self, pick: Pick) -> bool | None:
        return bool(self._key) if self.settings.key_env else None

    def models(self) -> list[str] | None:
        listed = at(self._send("models", None, time.monotonic() + PROBE_SECONDS).body, "data", list)
        return None if listed is None else [name for entry in listed if (name := at(entry, "id", str))]

    def unsupported(self, pick: Pick, request: Request) -> str | None:
        if self.local and re.search(r"[:-]cloud$", pick.model or self.settings.model or "", re.IGNORECASE):
            return "Ollama sends a cloud model's prompts off this machine, and this lane is local"
        return super().unsupported(pick, request)

    def call(self, pick: Pick, request: Request) -> Reply:
        if self.has_auth(pick) is False:
            return failure("auth", "unavailable", f"{self.settings.key_env} is not set")
        deadline = time.monotonic() + request.timeout
        body = self._body(pick, request)
        response = self._send("chat/completions", body, deadline)
        if response.status in (400, 422) and re.search("response_format|schema|grammar", error_in(response.body)):
            # We validate the answer ourselves, so a server that cannot enforce a schema still serves.
            request = replace(request, schema=None)
            response = self._send("chat/completions", self._body(pick, request), deadline)
        reply = response.fault or _read(response.body)
        if reply.ok and _may_be_cut(response.body, request):
            reply = self._checked_for_cut(reply, pick, request, deadline)
        detail = reply.detail.replace(self._key, MASK) if self._key else reply.detail
        return replace(reply, detail=detail, ended=Ended(None, None, response.size))

    def _body(self, pick: Pick, request: Request) -> dict[str, Any]:
        texts = {"system": request.system, "user": request.prompt}
        body: dict[str, Any] = {"messages": [{"role": role, "content": text} for role, text in texts.items() if text]}
        if model := pick.model or self.settings.model:
            body["model"] = model
        if request.schema:
            # llama.cpp silently ignores the flat form of this.
            named = {"name": "answer", "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        return body

    def _checked_for_cut(self, reply: Reply, pick: Pick, request: Request, deadline: float) -> Reply:
        """A server that cuts prompts to its context counts no more tokens for a longer one."""
        longer = self._body(pick, replace(request, prompt=request.prompt + _PADDING, schema=None))
        response = self._send("chat/completions", longer | {"max_tokens": 1}, deadline)
        count = at(response.body, "usage.prompt_tokens", int)
        if count is None:
            why = f"cannot tell whether the server read the whole prompt: {response.fault and response.fault.detail}"
        elif count <= (reply.input_tokens or 0):
            why = f"the server cut the prompt to {reply.input_tokens} tokens; raise its context length"
        else:
            return reply
        return replace(reply, outcome="cut_short", reason="prompt_truncated", detail=why)

    def _send(self, path: str, body: object, deadline: float) -> _Response:
        headers = {"Content-Type": "application/json", "User-Agent": "aunx"}
        if not (self._key.isascii() and self._key.isprintable()):
            return _Response(fault=failure("auth", "unavailable", f"{self.settings.key_env} is not one line of ASCII"))
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        is_loopback = re.match(r"https?://(?:localhost|127\.[\d.]+|\[::1\])(?:[:/]|$)", self.url) is not None
        wanted = {"url": f"{self.url}/{path}", "headers": headers, "body": body, "direct": self.local or is_loopback}
        finished = process.run(
            [sys.executable, "-I", "-S", str(Path(__file__).with_name("post.py"))],
            timeout=deadline - time.monotonic(),
            stdin=utf8(json.dumps(wanted, ensure_ascii=False)),
            limit=OUTPUT_LIMIT,
            stop_at_limit=True,
        )
        if finished.timed_out:
            return _Response(fault=failure("timeout", "timeout", "no answer in time"))
        if finished.overflowed:
            return _Response(fault=failure("cut_short", "unknown", f"more than {OUTPUT_LIMIT >> 20} MiB of output"))
        if not finished.ok:
            outcome: Outcome = "cut_short" if finished.stdout else "unavailable"
            why = finished.stderr.decode(errors="replace") or finished.ending
            return _Response(fault=failure(outcome, "unavailable", f"{self.url}: {why}"))
        status, _, content = finished.stdout.partition(b"\n")
        response = _Response(int(status), parsed(content), len(content))
        if response.status != 200 or error_in(response.body):
            response.fault = _refusal(response, content)
        return response


def _refusal(response: _Response, content: bytes) -> Reply:
    if 300 <= response.status < 400:
        return failure("rejected", "is_error", f"status {response.status}: redirects are not followed; correct `url`")
    status = at(response.body, "error.code", int) if response.status == 200 else response.status
    detail = with_status(status, error_in(response.body) or content.decode(errors="replace"))
    return failure(outcome_in(detail) or "cut_short", "is_error", detail)


def _read(body: object) -> Reply:
    choice = next(iter(at(body, "choices", list) or ()), None)
    if choice is None:
        return failure("cut_short", "not_json", "the response is not a whole chat completion")
    text = at(choice, "message.content", str) or ""
    if text.lstrip().startswith("<think>"):
        text = text.partition("</think>")[2]
    reply = Reply(
        text=text,
        model=at(body, "model", str),
        input_tokens=at(body, "usage.prompt_tokens", int),
        output_tokens=at(body, "usage.completion_tokens", int),
        cost=dollars([body], "usage.cost"),
    )
    stop = at(choice, "finish_reason", str)
    if stop == "content_filter" or at(choice, "message.refusal", str):
        return replace(reply, outcome="refused", reason="bad_stop_reason", detail="the model refused")
    if stop not in ("stop", "eos"):
        return replace(reply, outcome="cut_short", reason="bad_stop_reason", detail=f"the answer ended with {stop}")
    return reply


def _may_be_cut(body: object, request: Request) -> bool:
    """Ollama is known to cut silently. Behind a gateway, the signs are too few tokens or a round number of them."""
    count = at(body, "usage.prompt_tokens", int) or 0
    is_ollama = at(body, "system_fingerprint", str) == "fp_ollama"
    is_odd = len(request.whole_prompt) > 6 * count or (count + 4) % 512 <= 8
    return count >= _SMALLEST_CONTEXT and (is_ollama or is_odd)
