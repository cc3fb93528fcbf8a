"""What a request is about."""

from aunx.routing.domains import Match
from aunx.routing.request import Request

_HIGH = {"auth": "auth|password|login|credential|oauth", "payments": "payment|billing|refund", "schema": "migration"}


def domains_of(request: Request) -> list[Match]:
    return [Match(name, "high", f'"{cue}"') for name, words in _HIGH.items() if (cue := request.find(words))]


def is_about_prose(request: Request, role: str) -> str | None:
    return request.find("readme|typo|docstring|changelog")
