"""Which files of a tree are tests and their support, and which are the source that a fix changes."""

import posixpath
import re
from collections.abc import Iterable
from fnmatch import translate
from functools import cached_property
from pathlib import PurePosixPath

from aunx.change import as_text
from aunx.project import Project
from aunx.proof import pytest_config
from aunx.proof.ids import file_of

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_USUAL_PATTERNS = (*pytest_config.DEFAULT_PYTHON_FILES, "tests.py")
_ALWAYS = {"tests", "testdata", "test_data", "__snapshots__", ".inline-snapshot"}
_TEST_DATA = re.compile(r".*\.(?:feature|ambr)|\.env\.test(?:ing|s)?|\.?test\.env")
_DATA_AT_THE_TOP = ("fixtures", "golden", "snapshots", "test-data", "test_files", "test_fixtures")
# These also name parts of libraries, such as `django/test`, so they count only when they hold tests.
_IF_TESTS = re.compile(r"test|testing|unittests?|.*[_-]tests?|tests?[_-].*")
_IF_TESTS_OUTSIDE_PACKAGES = re.compile(r"t|qa|specs?|e2e|unit|integration|functional|acceptance|regressions?")

_HELPERS = {"__init__", "conftest", "base", "common", "fixtures", "helper", "helpers", "support", "util", "utils"}


class Layout:
    """Paths are from the repository's root."""

    def __init__(self, project: Project, tree: str) -> None:
        self._project = project
        self._entries = project.repo.entries(tree)
        self._config_texts: dict[str, dict[str, str]] = {}  # by folder, then by name
        patterns = [*_USUAL_PATTERNS, *self.setting("python_files")]
        # `*.py` is how a project says "all in my test folders"; it does not make the source a test.
        self._names = _any_of(pattern for pattern in patterns if pattern.strip("*") not in ".py")
        everything = ["tests/*"] * ("*.py" in patterns)
        self._paths = _any_of(f"*/{pattern}" for pattern in (*patterns, *everything) if "/" in pattern)

    def is_test_module(self, path: str) -> bool:
        return path.endswith(".py") and bool(
            self._names.match(path.rpartition("/")[2]) or self._paths.match(f"/{path}")
        )

    def is_test_side(self, path: str) -> bool:
        """Whether a file belongs to the tests, so that both sides of a proof get the same version of it."""
        *folders, name = path.removeprefix(self._project.prefix).split("/")
        if (
            name == "conftest.py"
            or name in pytest_config.FILES
            or _TEST_DATA.fullmatch(name)
            or self.is_test_module(path)
        ):
            return True
        return bool(_ALWAYS.intersection(folders)) or path.startswith(self._test_folders)

    def is_source(self, path: str) -> bool:
        """Whether a file may be the project's own code: a module, an extension or a script."""
        is_code = path.endswith((".py", ".so")) or "." not in path.rpartition("/")[2]
        return is_code and not self.is_test_side(path)

    def home_of(self, path: str) -> str:
        """The folder that a test is run from: the nearest Python project above it. Empty, or ending in a slash."""
        while len(path := posixpath.dirname(path)) > len(self._project.prefix):
            if any(f"{path}/{name}" in self._entries for name in _PROJECT_FILES) and not self.is_test_side(f"{path}/_"):
                return f"{path}/"
        return self._project.prefix

    def home_of_test(self, id: str) -> str:
        return self.home_of(self._project.prefix + file_of(id))

    @cached_property
    def _test_folders(self) -> tuple[str, ...]:
        holders: set[str] = set()
        for path in self._entries:
            if path.endswith(".py") and (path.endswith("/conftest.py") or self.is_test_module(path)):
                while (path := posixpath.dirname(path)) and path not in holders:
                    holders.add(path)
        declared = {posixpath.normpath(self._project.prefix + path) for path in self.setting("testpaths")}
        data = (self._project.prefix + name for name in _DATA_AT_THE_TOP)
        folders = [folder for folder in data if f"{folder}/__init__.py" not in self._entries]
        folders += [folder for folder in holders if self._is_for_tests(folder, folder in declared)]
        return tuple(f"{folder}/" for folder in folders if not self._project.prefix.startswith(f"{folder}/"))

    def _is_for_tests(self, folder: str, is_declared: bool) -> bool:
        parent, name = posixpath.split(folder)
        if (
            any(f"{folder}/{marker}" in self._entries for marker in _PROJECT_FILES)
            or posixpath.basename(parent) == "src"
        ):
            return name == "test"  # a project or a package may well be called `smoke-test`
        if _IF_TESTS.fullmatch(name):
            # `lab_tests` with migrations is a Django app; `test_app` with them is still the tests' own.
            return name.startswith("test") or f"{folder}/migrations/0001_initial.py" not in self._entries
        if f"{parent}/__init__.py" in self._entries:
            return False
        is_source = name in ("src", "lib") or f"{folder}/__init__.py" in self._entries
        if _IF_TESTS_OUTSIDE_PACKAGES.fullmatch(name):  # `qa` and `integration` are also the names of apps
            return name == "e2e" or not (is_source and self._holds_what_it_tests(folder))
        return is_declared and not (is_source or self._holds_what_it_tests(folder))

    def _holds_what_it_tests(self, folder: str) -> bool:
        """A folder of source has its tests below it or beside its modules."""
        inside = [
            path[len(folder) :] for path in self._entries if path.startswith(f"{folder}/") and path.endswith(".py")
        ]
        tests = {path for path in inside if self.is_test_module(folder + path)}
        apart = {path for path in inside if re.search("/tests?/", path)}
        modules = {PurePosixPath(path).stem for path in inside if path not in tests and path not in apart} - _HELPERS
        beside = sum(re.sub(r"^test_|_test$", "", PurePosixPath(path).stem) in modules for path in tests)
        is_laid_out_so = not apart.isdisjoint(tests) or 2 * beside >= len(tests) > 0
        return bool(modules) and (is_laid_out_so or (beside > 0 and not self._has_source_outside(folder)))

    def _has_source_outside(self, folder: str) -> bool:
        ours = (path for path in self._entries if path.endswith(".py") and path.startswith(self._project.prefix))
        others = (path for path in ours if not path.startswith(f"{folder}/") and not self.is_test_module(path))
        return any(PurePosixPath(path).stem not in ("setup", "conftest", "noxfile", "conf") for path in others)

    def setting(self, name: str, home: str | None = None) -> list[str]:
        """The words of a pytest setting of the project, or of the Python project in `home`."""
        folder = self._project.prefix if home is None else home
        if folder not in self._config_texts:
            ids = {name: entry.blob for name in pytest_config.FILES if (entry := self._entries.get(folder + name))}
            blobs = self._project.repo.blobs(ids.values())
            self._config_texts[folder] = {name: as_text(blobs.get(blob, b"")) for name, blob in ids.items()}
        return pytest_config.look_up(self._config_texts[folder], name)


def reads_data(test_file: str, text: str, path: str) -> bool:
    """Whether a test module with this text may read a file of the tests: by its name, or by a plugin's convention."""
    file = PurePosixPath(path)
    if re.search(rf"\b{re.escape(file.stem)}\b", text):
        return True
    if file.suffix == ".py":
        return False
    is_named_for_it = PurePosixPath(test_file).stem in (file.stem, *file.parts)  # as snapshots are
    in_named_folder = re.search(rf"""["'/]{re.escape(file.parent.name)}/?["']""", text) is not None
    return is_named_for_it or in_named_folder or (file.suffix == ".feature" and "scenario" in text)


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or "(?!)")
