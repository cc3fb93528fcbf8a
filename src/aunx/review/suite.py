"""The project's own tests: where a new one belongs, and which ones speak for some code."""

import posixpath
import re
from collections import Counter

from aunx.review.related import Mentions, module_name
from aunx.review.sources import Sources

_SMALL_SUITE, _MOST_FILES = 20, 60


def test_modules(sources: Sources) -> list[str]:
    prefix, layout = sources.project.prefix, sources.layout
    return [path for path in sources.entries if path.startswith(prefix) and layout.is_test_module(path)]


def regression_path(sources: Sources, cited: str, id: str) -> str:
    """From the repository's root, and named as the project's tests are, so that its pytest collects it."""
    name = re.sub(r"\W", "_", module_name(cited), flags=re.ASCII).strip("_")[:40] + f"_{id}"
    tests = test_modules(sources)
    by_suffix = tests and all(path.endswith("_test.py") for path in tests)
    return f"{_regression_folder(sources)}/" + (f"{name}_test.py" if by_suffix else f"test_{name}.py")


def _regression_folder(sources: Sources) -> str:
    project, entries = sources.project, sources.entries
    if chosen := project.policy.review.tests:
        return posixpath.normpath(project.prefix + chosen)
    homes = Counter(filter(None, (_test_home(sources, path) for path in test_modules(sources))))
    home = f"{project.prefix}tests"
    if homes and home not in homes:
        home = homes.most_common(1)[0][0]
    # A package of tests with no conftest.py may be all that puts the project on the import path.
    is_bare_package = f"{home}/__init__.py" in entries and f"{home}/conftest.py" not in entries
    return home if is_bare_package and f"{home}/regressions/__init__.py" not in entries else f"{home}/regressions"


def _test_home(sources: Sources, path: str) -> str:
    """The outermost folder around a test that holds nothing but tests."""
    home = ""
    while len(path := posixpath.dirname(path)) > len(sources.project.prefix):
        home = path if sources.layout.is_test_side(f"{path}/_") else home
    return home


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
    """The test files that a repair must not break: all of a small suite, else the nearest."""
    tests = test_modules(sources)
    return tests if len(tests) <= _SMALL_SUITE else nearest_tests(sources, paths, names)[:_MOST_FILES]
