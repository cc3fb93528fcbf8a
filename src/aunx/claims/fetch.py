"""One HTTP GET, within limits of time and size."""

import contextlib
import queue
import threading
import time
import urllib.error
import urllib.request
from typing import Any, NamedTuple

from aunx import __version__, files
from aunx.errors import AunxError
from aunx.process import stop_if_asked

MAX_BYTES = 8 * files.MIB


class Page(NamedTuple):
    status: int
    url: str
    redirected: bool
    text: str
    whole: bool


class _Redirects(urllib.request.HTTPRedirectHandler):
    def __init__(self, follow: bool) -> None:
        self._follow = follow

    def redirect_request(self, *args: Any, **options: Any) -> urllib.request.Request | None:
        request = super().redirect_request(*args, **options) if self._follow else None
        return request if request and request.type in ("http", "https") else None


def get(url: str, timeout: float, *, follow: bool, read: bool) -> Page:
    """The page, whatever its status. The body is left unread unless `read`."""
    answers: queue.SimpleQueue[Page | Exception] = queue.SimpleQueue()

    def fetch() -> None:
        try:
            answers.put(_get(url, timeout, follow, read))
        except Exception as error:
            answers.put(error)

    # A socket's timeout is for each read, so a server that drips would hold us for ever.
    threading.Thread(target=fetch, daemon=True).start()
    deadline = time.monotonic() + timeout
    while (left := deadline - time.monotonic()) > 0:
        stop_if_asked()
        with contextlib.suppress(queue.Empty):
            answer = answers.get(timeout=min(left, 0.1))
            break
    else:
        answer = TimeoutError("timed out")
    if isinstance(answer, Exception):
        raise AunxError(f"no answer from {url}: {getattr(answer, 'reason', answer)}")
    return answer


def _get(url: str, timeout: float, follow: bool, read: bool) -> Page:
    request = urllib.request.Request(url, headers={"User-Agent": f"aunx/{__version__}"})
    try:
        response = urllib.request.build_opener(_Redirects(follow)).open(request, timeout=timeout)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        body = response.read(MAX_BYTES + 1) if read else b""
        text = body.decode(response.headers.get_content_charset("utf-8"), errors="replace")
        return Page(response.status, response.url, response.url != request.full_url, text, len(body) <= MAX_BYTES)
