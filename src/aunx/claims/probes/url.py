"""`url`: a GET agrees."""

from collections.abc import Callable
from typing import Annotated, ClassVar

from msgspec import Meta

from aunx.claims.probe import Found, Place, Probe, Seconds, Text, met, not_met, unverifiable
from aunx.hookspecs import hookimpl


class UrlProbe(Probe, kw_only=True):
    kind: ClassVar[str] = "url"
    has_past: ClassVar[bool] = False

    url: str
    status: Annotated[int, Meta(ge=200, le=599)] = 200
    contains: Text | None = None
    timeout: Seconds = 30

    def __post_init__(self) -> None:
        if not self.url.lower().startswith(("http://", "https://")):
            raise ValueError("`url` must start with http:// or https://")

    def expected(self) -> str:
        return f"GET {self.url} gives {self.status}" + (f" with {self.contains!r}" if self.contains else "")

    def run(self, place: Place) -> Found:
        from aunx.claims.fetch import MAX_BYTES, get

        page = get(self.url, self.timeout, follow=self.status // 100 != 3, read=self.contains is not None)
        answer = f"status {page.status}" + (f" from {page.url}" if page.redirected else "")
        if page.status != self.status:
            return not_met(answer)
        if self.contains is None or self.contains in page.text:
            return met(answer + (f", with {self.contains!r}" if self.contains else ""))
        if not page.whole:
            return unverifiable(f"{answer}, but the body is larger than {MAX_BYTES >> 20} MiB")
        return not_met(f"{answer}, but the body lacks {self.contains!r}")


@hookimpl
def aunx_register_probes(register: Callable[[type[Probe]], None]) -> None:
    register(UrlProbe)
