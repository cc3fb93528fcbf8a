"""What a file is, going by its path."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal

from aunx.errors import AunxError
from aunx.routing.words import word_set

FileKind = Literal["code", "test", "prose", "generated", "lock", "dependencies", "ci", "instructions", "policy"]

_POLICY = word_set("aunx.toml done.toml acceptance_checks.json domain-complexity.csv classes.json lanes.json")
_INSTRUCTIONS = word_set(
    """agents agent claude gemini qwen codex copilot-instructions skill conventions task_brief context orchestrator
    routing delegation_matrix paste-into-your-agent warp crush review bugbot llms llms-full instructions system
    persona soul identity memory rules guidelines"""
)
_CI = word_set(
    """.gitlab-ci.yml .travis.yml jenkinsfile azure-pipelines.yml .pre-commit-config.yaml .pre-commit-hooks.yaml
    lefthook.yml action.yml action.yaml codeowners bitbucket-pipelines.yml prek.toml"""
)
_CI_FOLDERS = {".circleci", ".buildkite", ".ci", "ci", ".husky", ".githooks", "githooks", "git-hooks", "hooks"}
_DEPENDENCIES = word_set(
    """pyproject.toml setup.py setup.cfg pipfile package.json cargo.toml go.mod gemfile pom.xml build.gradle
    composer.json environment.yml environment.yaml"""
)
_LOCKS = word_set("package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum packages.lock.json pylock.toml")
_GENERATED_ENDS = (
    ".min.js",
    ".min.css",
    ".map",
    "_pb2.py",
    "_pb2.pyi",
    "_pb2_grpc.py",
    ".pb.go",
    ".snap",
    ".po",
    ".mo",
)
_TEST_FOLDERS = {"test", "tests", "testing", "__tests__", "testdata", "fixtures", "e2e"}

_MARKUP = ("md", "markdown", "rst", "adoc", "asciidoc")
PICTURES = ("png", "jpg", "jpeg", "gif", "webp", "ico")
_NEWS_KINDS = ("feature", "bugfix", "doc", "removal", "misc")
_FIXTURES = {"fixtures", "testdata"}
_SAMPLES = _FIXTURES | {"test_data", "test-data", "templates", "snapshots", "__snapshots__", "golden"}
_SAMPLES_IN_TESTS = word_set("data cases samples examples resources input inputs expected output")
_PROSE_NAMES = word_set(
    """readme changelog changes history news authors contributors contributing license licence copying notice thanks
    credits maintainers code_of_conduct security releasing release release_notes release-notes upgrading todo notes faq
    support governance roadmap install pull_request_template"""
)
_PROSE_FOLDERS = word_set(
    """doc docs documentation docs_src docsite guide guides manual handbook wiki notes adr adrs rfcs tutorial tutorials
    changelog changelog.d changelogs changes news newsfragments releasenotes release-notes blog"""
)
_PROSE_ANYWHERE = word_set("doc docs newsfragments issue_template")
_READ_BY_PROGRAMS = word_set("prompt prompts skills instructions templates _templates ai-orchestrator rules")


@lru_cache(maxsize=1 << 16)
def kind_of(path: str) -> FileKind:
    *folders, name = path.lower().split("/")
    if name in _POLICY or ".aunx" in folders:
        return "policy"
    if _instructs_agents(path, folders, name):
        return "instructions"
    if name in _LOCKS or name.endswith((".lock", ".lockb")):
        return "lock"
    if name in _DEPENDENCIES or _lists_requirements(folders, name):
        return "dependencies"
    if _is_prose(folders, name):
        return "prose"
    if name in _CI or (folders and (folders[0] in _CI_FOLDERS or folders[0] == ".github")):
        return "ci"
    if name.endswith(_GENERATED_ENDS) or ".generated." in name or {"generated", "__generated__"} & set(folders):
        return "generated"
    return "test" if is_named_like_a_test(path) else "code"


def is_named_like_a_test(path: str) -> bool:
    """In any language."""
    *folders, name = path.lower().split("/")
    is_marked = any(mark in name for mark in ("_test.", ".test.", ".spec."))
    return is_marked or name.startswith(("test_", "conftest.", "tests.")) or not _TEST_FOLDERS.isdisjoint(folders)


def is_sample(path: str) -> bool:
    """Whether a source file may be another program's input, so that its comments and layout are data."""
    folders = set(path.lower().split("/")[:-1])
    return bool(folders & _SAMPLES or (folders & _TEST_FOLDERS and folders & _SAMPLES_IN_TESTS)) or "{{" in path


def _instructs_agents(path: str, folders: list[str], name: str) -> bool:
    base, _, extension = name.partition(".")
    if name.endswith(("rules", ".mdc", ".prompt", ".prompty")) and (not base or extension):
        return True
    if not name.endswith((".md", ".txt", ".rst")):
        return False
    # Agents' own files are in capitals, wherever they are; `docs/routing.md` is a page like any other.
    capitals = path.rpartition("/")[2].partition(".")[0].isupper()
    if base in _INSTRUCTIONS and (capitals or not folders or base in ("agents", "claude", "gemini", "qwen")):
        return True
    if any(folder.startswith(".") for folder in folders) and not _is_github_page(folders, base):
        return True
    return "prompt" in name or extension.startswith(("instructions.", "agent.", "snippet.", "chatmode."))


def _is_github_page(folders: list[str], base: str) -> bool:
    return folders == [".github", "issue_template"] or (folders == [".github"] and base in _PROSE_NAMES)


def _lists_requirements(folders: list[str], name: str) -> bool:
    marks = ("requirements", "constraints", "reqs", "deps")
    return name.endswith((".txt", ".in")) and any(mark in part for part in (*folders, name) for mark in marks)


def _is_prose(folders: list[str], name: str) -> bool:
    """Only where people keep pages to read: text anywhere else may be a template, a fixture or a prompt."""
    base, dot, extension = name.removesuffix(".inc").rpartition(".")
    base, extension = (base.partition(".")[0], extension) if dot else (name, "")
    top = folders[:1]
    if _READ_BY_PROGRAMS.intersection(folders) or _CI_FOLDERS.intersection(top) or _FIXTURES.intersection(folders):
        return False
    if _TEST_FOLDERS.intersection(top):
        return base == "readme" and len(folders) == 1 and extension in _MARKUP
    is_well_known = base in _PROSE_NAMES and folders in ([], [".github"])
    among_pages = bool(_PROSE_FOLDERS.intersection(top) or _PROSE_ANYWHERE.intersection(folders))
    if extension in _MARKUP:
        return among_pages or not folders or is_well_known or base in ("readme", "changelog", "changes")
    if extension == "txt":
        return is_well_known or (among_pages and base not in ("cmakelists", "robots", "runtime", "version"))
    if not extension:
        return is_well_known and base not in ("release", "install")  # as often scripts
    return among_pages and (extension in PICTURES or (extension in _NEWS_KINDS and base.isdigit()))


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """A test of paths against gitignore patterns."""
    if not any(re.search(r"[*?\[!\\]|^/", pattern) or "/" not in pattern.rstrip("/") for pattern in patterns):
        # Plain paths are the usual case, and need no import.
        folders = tuple(f"{pattern.rstrip('/')}/" for pattern in patterns)
        return lambda path: f"{path}/".startswith(folders)
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns).match_file
    except (ValueError, re.error) as error:
        raise AunxError(f"the policy has a bad path pattern among {', '.join(patterns)}: {error}") from error
