"""Decides which files become items, wherever pytest was told to look."""

import contextlib
from collections.abc import Generator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from aunx.claims.context import is_nested
from aunx.errors import AunxError
from aunx.gate.subject import Subject
from aunx.project import Project
from aunx.text import printable
from pytest_aunx import CHECKS, DONE, RECORDS
from pytest_aunx.nodes import ChecksCollector, ClaimItem, DeclaredFile, DoneCollector, RecordCollector

_KEY = pytest.StashKey["Collection"]()
_MARKERS = {
    "aunx": "any check, done item or finding",
    "aunx_check": "an acceptance check",
    "aunx_done": "an item of the definition of done",
    "aunx_finding": "a recorded finding",
}


class Collection:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._collected: set[Path] = set()
        self._subjects: dict[Path, Subject] = {}

    @classmethod
    def of(cls, config: pytest.Config) -> "Collection":
        if _KEY not in config.stash:
            config.stash[_KEY] = cls(config)
        return config.stash[_KEY]

    def wake(self) -> None:
        for name, meaning in _MARKERS.items():
            self._config.addinivalue_line("markers", f"{name}: {meaning}")
        self._config.pluginmanager.register(self, "aunx-collection")

    @cached_property
    def subject(self) -> Subject:
        """The project where pytest was started, if there is one: a rootdir can be set from inside the change."""
        here, rootdir = self._config.invocation_params.dir, self._config.rootpath
        for start in (here, rootdir):
            project = Project.find(start)
            if project.policy_file or _declared_paths(project.root):
                return self._subject_of(project, start)
        return self._subject_of(Project.find(here), here)

    def _subject_of(self, project: Project, start: Path) -> Subject:
        return self._subjects.setdefault(
            project.root, Subject.of_work_tree(project, self._config.option.aunx_base, start)
        )

    def pytest_unconfigure(self) -> None:
        for subject in self._subjects.values():
            with contextlib.suppress(AunxError):  # a full disk, which each item that met it has reported
                subject.close()

    @cached_property
    def _named(self) -> dict[Path, Path]:
        """The paths on the command line: each as it really is, and as it was given."""
        given = self._config.args if self._config.args_source is pytest.Config.ArgsSource.ARGS else []
        paths = (self._config.invocation_params.dir / arg.partition("::")[0] for arg in given)
        return {_real(path): path for path in paths}

    @cached_property
    def _unnamed(self) -> dict[Path, None]:
        """The project's files that pytest would not come to by itself. Narrow paths keep a run narrow."""
        root, option = self.subject.project.root, self._config.option
        whole = option.aunx or option.aunx_gate or not self._named or any(map(root.is_relative_to, self._named))
        return dict.fromkeys(_declared_paths(root) if whole and not is_nested(root) else ())

    def pytest_sessionstart(self) -> None:
        try:
            self._unnamed  # noqa: B018
        except AunxError as error:
            pytest.exit(printable(f"aunx: {error}"), returncode=error.exit_code)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> DeclaredFile | None:
        # Not each such file that pytest walks past: it may be an example, or another project's.
        if (kind := _collector_of(file_path)) is None:
            return None
        path = _real(file_path)
        in_named_ledger = kind is RecordCollector and not self._named.keys().isdisjoint(path.parents[:2])
        return self._collector(file_path, parent) if path in self._named or in_named_ledger else None

    def _collector(self, path: Path, parent: pytest.Collector) -> DeclaredFile:
        self._collected.add(_real(path))
        kind = _collector_of(path)
        assert kind is not None
        # Outside the rootdir, pytest would give the file an empty id.
        named: dict[str, Any] = {} if path.is_relative_to(self._config.rootpath) else {"nodeid": self._node_id(path)}
        option = self._config.option
        asked = option.aunx or option.aunx_gate or _real(path) in self._named
        return kind.from_parent(parent, path=path, find_subject=lambda: self._subject_for(path), asked=asked, **named)

    def _subject_for(self, path: Path) -> Subject:
        return self.subject if path in self._unnamed else self._subject_of(Project.find(path.parent), path.parent)

    def _node_id(self, path: Path) -> str:
        roots = (self._config.rootpath, self.subject.project.root, path.parent)
        return path.relative_to(next(filter(path.is_relative_to, roots))).as_posix()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        """Add ours before `-k` and the like see the list, and undo any shuffling of them afterwards."""
        for path in self._unnamed:
            if path not in self._collected and not self._is_ignored(path):
                items.extend(session.genitems(self._collector(path, session)))
        try:
            yield
        finally:
            items[:] = _with_chains_in_order(items)

    def _is_ignored(self, path: Path) -> bool:
        """By `--ignore` and the like. Its folders are not asked about: pytest ignores any that starts with a dot."""
        folders = [self._config.invocation_params.dir / name for name in self._config.option.ignore or ()]
        hook = self._config.hook
        return any(map(path.is_relative_to, folders)) or hook.pytest_ignore_collect(
            collection_path=path, config=self._config
        )

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, ClaimItem) and call.when == "call":
            item.attach_outcome(report)
        return report

    @pytest.hookimpl(optionalhook=True, trylast=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> object:
        """The other modes keep a file or a group on one worker already."""
        if config.getoption("dist") not in ("load", "worksteal"):
            return None
        chains: dict[str, str] = {}
        for path in [*self._unnamed, *self._named.values()]:
            if kind := _collector_of(path):
                node_id = self._node_id(path)
                chains |= {f"{node_id}::{id}": kind.kind for id in kind.chained_ids(path, self._subject_for(path))}
        if not chains:
            return None
        from pytest_aunx.scheduling import ChainScheduling

        return ChainScheduling(config, log, chains)


def _declared_paths(root: Path) -> list[Path]:
    claims = [path for path in (root / CHECKS, root / DONE) if path.exists() or path.is_symlink()]
    return claims + sorted((root / RECORDS).glob("[!.]*.toml"))


def _collector_of(path: Path) -> type[DeclaredFile] | None:
    if path.suffix == ".toml" and path.parent.match(RECORDS):
        return RecordCollector
    return ChecksCollector if path.name == CHECKS else DoneCollector if path.name == DONE else None


def _real(path: Path) -> Path:
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _with_chains_in_order(items: list[pytest.Item]) -> list[pytest.Item]:
    """The items of a chain stand together, in their file's order, where the first of them stood."""
    chains: dict[str, list[ClaimItem]] = {}
    groups: list[list[Any]] = []
    for item in items:
        if not (isinstance(item, ClaimItem) and item.chained):
            groups.append([item])
            continue
        if item.parent.kind not in chains:
            groups.append(chains.setdefault(item.parent.kind, []))
        chains[item.parent.kind].append(item)
    for chain in chains.values():
        chain.sort(key=lambda item: (item.path, item.position))
    return [item for group in groups for item in group]
