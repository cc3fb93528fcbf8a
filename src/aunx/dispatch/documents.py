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
_RULES_FILES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "QWEN.md")


def domain_places(policy: RoutingPolicy) -> list[str]:
    """Where the user's domains may be, from the project's root. The first that exists is read."""
    return [policy.domains] if policy.domains else [f"{folder}domain-complexity.csv" for folder in _CSV_FOLDERS]


def domain_rows(project: Project) -> list[Domain]:
    places = (project.root / place for place in domain_places(project.policy))
    path = next((place for place in places if project.policy.domains or os.path.lexists(place)), None)
    return parse_csv(files.read_text(path), str(path)) if path else []


def instruction_files(project: Project) -> set[str]:
    """Pages that a model is told to obey: the review rules, and what agents' files import or link to, at any depth."""
    repo, rules = project.repo, project.policy.review.rules
    patterns = (f":(glob)**/{name}" for name in _RULES_FILES)
    waiting = repo.with_env(GIT_LITERAL_PATHSPECS="0").fields("ls-files", "-z", "--", *patterns)
    waiting += [project.prefix + name for name in (*_RULES_FILES, ".claude/CLAUDE.md", rules) if name]
    found = set()
    while waiting:
        path = os.path.normpath(waiting.pop())
        if path not in found and not path.startswith(("..", "/")):
            found.add(path)
            waiting.append(os.path.relpath(os.path.realpath(repo.root / path), repo.root))
            imports = re.findall(r"(?<!\S)@([\w./-]*\w)", _text_if_any(repo.root / path))
            waiting += [os.path.join(os.path.dirname(path), imported) for imported in imports]
    return found


def _text_if_any(path: Path) -> str:
    try:
        return files.read_text(path)
    except AunxError:
        return ""
