"""Commit messages: which call themselves a fix, and which say that the fix cannot have a test."""

import re
from typing import NamedTuple

from aunx.project import Project

TRAILER = "No-Test"
_FIX = re.compile(
    r"(?:(?:\[[^\]]*\]|[\w./#-]+:|[^\w\s]+|[A-Z]+-\d+)\s*){0,3}(?:(?:bug|hot)[ -]?)?fix(?:es|ed|ing)?(?![\w-])|bug:",
    re.I,
)
# A conventional type other than `fix` is the author's word that this is something else.
_OTHER_TYPE = re.compile(r"(?:docs?|tests?|style|chore|ci|build|refactor|perf|feat|revert|fixup|squash|amend)\b", re.I)


class Untested(NamedTuple):
    commit: str
    subject: str
    why: str


def is_fix(message: str) -> bool:
    subject = message.strip().partition("\n")[0]
    return bool(_FIX.match(subject)) and not _OTHER_TYPE.match(subject)


def excuse(message: str) -> str | None:
    """The reason that a message's trailer gives. A trailer with no reason is none."""
    found = re.search(rf"(?im)^{TRAILER}:[ \t]*(\S.*)", message.strip().partition("\n")[2])
    return found[1].strip() if found else None


def untested_fixes(project: Project, base: str, head: str = "HEAD") -> list[Untested]:
    """The commits since `base` that have the trailer, oldest first."""
    options = (
        "-z",
        "--reverse",
        "--no-show-signature",
        "--encoding=UTF-8",
        "--format=%H %B",
        "-i",
        f"--grep=^{TRAILER}:",
    )
    rows = (row.partition(" ") for row in project.repo.fields("log", *options, f"{base}..{head}", "--"))
    return [Untested(commit, text.partition("\n")[0], why) for commit, _, text in rows if (why := excuse(text))]
