"""Signs that a change to code is high stakes."""

from collections.abc import Sequence

from aunx.change import FileChange
from aunx.routing.domains import Match
from aunx.routing.words import split

_WORDS = {
    "auth": "auth password passwd credential credentials oauth jwt login permission permissions csrf xsrf",
    "security": "sanitize unsafe crypto secret ssl tls xss traversal pickle",
    "payments": "payment payments billing invoice refund stripe",
    "privacy": "hipaa gdpr pii patient ssn",
    "schema": "migrations alembic",
    "data-loss": "rmtree purge",
}


def high_stakes(files: Sequence[FileChange]) -> list[Match]:
    matches = []
    for file in files:
        lines = [line for side in (file.removed(), file.added()) for _, line in side]
        words = set(split("\n".join([file.path, *lines])))
        for domain, marks in _WORDS.items():
            if found := sorted(words.intersection(marks.split())):
                matches.append(Match(domain, "high", f'"{found[0]}" in {file.path}'))
    return matches
