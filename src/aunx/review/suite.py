"""The project's own tests: where a new one belongs, and which ones speak for some code."""

import posixpath
import re
from collections import Counter
from pathlib import PurePosixPath

from aunx.review.related import Mentions, module_name
from aunx.review.sources import Sources

_SMALL_SUITE, _MOST_FILES = 20, 60


def test_modules(sources: Sources) -> list[str]:
    prefix, layout = sources.project.prefix, sources.layout
    return [path for path in sources.entries if path.startswith(prefix) and layout.is_test_module(path)]


def regression_path(sources: Sources, cited: str, id: str) -> str:
    """From the repository's root, and named as the project's tests are, so that its pytest collects it."""
    name = re.sub(r"\W", "_", module_name(cited), flags=re.ASCII).strip("_")[:40] + f"_{id}"
    home, tests = _tests_beside(sources, cited)
    by_suffix = tests and all(path.endswith("_test.py") for path in tests)
    return f"{_regression_folder(sources, home, tests)}/" + (f"{name}_test.py" if by_suffix else f"test_{name}.py")


def _tests_beside(sources: Sources, cited: str) -> tuple[str, list[str]]:
    """The folder and the tests of the Python project that holds a file, or else of the nearest one above with tests."""
    layout, prefix = sources.layout, sources.project.prefix
    by_home: dict[str, list[str]] = {}
    for path in test_modules(sources):
        by_home.setdefault(layout.home_of(path), []).append(path)
    own = layout.home_of(cited) if cited.startswith(prefix) else prefix
    home = max((home for home in by_home if own.startswith(home)), key=len, default=own)
    return home, by_home.get(home, [])


def _regression_folder(sources: Sources, top: str, tests: list[str]) -> str:
    project, entries = sources.project, sources.entries
    if chosen := project.policy.review.tests:
        return posixpath.normpath(project.prefix + chosen)
    folders = Counter(filter(None, (_outermost_folder(sources, top, path) for path in tests)))
    folder = f"{top}tests"
    if folders and folder not in folders:
        folder = folders.most_common(1)[0][0]
    # A package of tests with no conftest.py may be all that puts the project on the import path.
    is_bare_package = f"{folder}/__init__.py" in entries and f"{folder}/conftest.py" not in entries
    return folder if is_bare_package and f"{folder}/regressions/__init__.py" not in entries else f"{folder}/regressions"


def _outermost_folder(sources: Sources, top: str, path: str) -> str:
    """The outermost folder around a test that holds nothing but tests."""
    folder = ""
    while len(path := posixpath.dirname(path)) > len(top):
        folder = path if sources.layout.is_test_side(f"{path}/_") else folder
    return folder


def nearest_tests(sources: Sources, paths: list[str], names: list[str]) -> list[str]:
    """Test files that name those modules or definitions, or a module that uses them. The closest come first."""
    modules = list(map(module_name, paths))
    direct = Mentions(sources, [*names, *modules])
    users = {path for name in names or modules for path in direct.files(name) if not sources.layout.is_test_side(path)}
    indirect = Mentions(sources, map(module_name, users))
    weights: Counter[str] = Counter()
    for weight, mentions, words in (
        (100, direct, names),
        (20, direct, modules),
        (1, indirect, map(module_name, users)),
    ):
        for word in set(words):
            weights.update(dict.fromkeys(mentions.files(word), weight))
    tests = test_modules(sources)
    weights.update({path: 200 for path in tests if any(f"_{name}" in f"_{module_name(path)}" for name in modules)})
    return sorted((path for path in tests if weights[path]), key=lambda path: -weights[path])


def tests_for(sources: Sources, paths: list[str], names: list[str]) -> list[str]:
    """The files whose tests a repair must not break: all of a small suite, else the nearest; and doctests."""
    tests = test_modules(sources)
    chosen = tests if len(tests) <= _SMALL_SUITE else nearest_tests(sources, paths, names)[:_MOST_FILES]
    return list(dict.fromkeys([*chosen, *_doctests(sources, paths)]))


def runs_docstrings(sources: Sources, path: str) -> bool:
    return "--doctest-modules" in _options(sources, path)


def _doctests(sources: Sources, paths: list[str]) -> list[str]:
    """Where the project runs doctests: those of the modules, and of the pages that name them."""
    ours = [path for path in paths if path.startswith(sources.project.prefix)]
    found = [path for path in ours if runs_docstrings(sources, path)]
    globs = {
        glob for path in ours for glob in re.findall(r"--doctest-glob[= ](\S+)", " ".join(_options(sources, path)))
    }
    if globs:
        modules = list(map(module_name, paths))
        mentions = Mentions(sources, modules, (posixpath.splitext(glob)[1] for glob in globs))
        pages = {page for name in modules for page in mentions.files(name) if page.startswith(sources.project.prefix)}
        found += sorted(page for page in pages if any(map(PurePosixPath(page).match, globs)))[:_MOST_FILES]
    return found


def _options(sources: Sources, path: str) -> list[str]:
    layout = sources.layout
    return layout.setting("addopts", layout.home_of(path)) or layout.setting("addopts")
