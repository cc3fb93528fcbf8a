"""The project's files that routing reads. None of them is code."""

import os
import re
from pathlib import Path

from aunx import files
from aunx.config.routing import RoutingPolicy
from aunx.errors import AunxError
from aunx.project import Project
from aunx.routing.domains import Domain, parse_csv

_CSV_FOLDERS = ("", ".claude/skills/scale-routing/data/", ".claude/skills/meow:scale-routing/data/")
_RULES_FILES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "QWEN.md", ".claude/CLAUDE.md")


def domain_places(policy: RoutingPolicy) -> list[str]:
    """Where the user's domains may be, from the project's root. The first that exists is read."""
    return [policy.domains] if policy.domains else [f"{folder}domain-complexity.csv" for folder in _CSV_FOLDERS]


def domain_rows(project: Project) -> list[Domain]:
    places = (project.root / place for place in domain_places(project.policy))
    path = next((place for place in places if project.policy.domains or os.path.lexists(place)), None)
    return parse_csv(files.read_text(path), str(path)) if path else []


def instruction_files(project: Project) -> set[str]:
    """Pages that a model is told to obey, from the project's root: the review rules, and what agents' files import."""
    found = {os.path.normpath(project.policy.review.rules)} if project.policy.review.rules else set()
    waiting = list(_RULES_FILES)
    while waiting:
        name = waiting.pop()
        for imported in re.findall(r"(?<!\S)@([\w./-]*\w)", _text_if_any(project.root / name)):
            path = os.path.normpath(os.path.join(os.path.dirname(name), imported))
            if path not in found and not path.startswith(("..", "/")):
                found.add(path)
                waiting.append(path)
    return found


def _text_if_any(path: Path) -> str:
    try:
        return files.read_text(path)
    except AunxError:
        return ""
