"""One pytest session: picks the wanted tests, runs them whatever the project's options say, and reports each."""

from __future__ import annotations

import faulthandler
import gc
import inspect
import os
import random
import signal
import sys
import threading
from collections.abc import Callable, Generator
from types import CodeType
from typing import TYPE_CHECKING, Any

import pytest

from . import bytecode, django_db, failures, lines
from .watch import Places, Watch

if TYPE_CHECKING:
    from .supervisor import Orders

# What `addopts` may ask for that would stop early, spread out, reorder, retry or not run the tests.
_OVERRIDES: dict[str, Any] = {
    **dict.fromkeys(("lf", "failedfirst", "newfirst", "stepwise", "stepwise_skip", "usepdb", "trace"), False),
    **dict.fromkeys(("collectonly", "setuponly", "setupplan", "looponfail", "distload", "testmon"), False),
    **dict.fromkeys(("maxfail", "numprocesses", "reruns", "randomly_seed"), 0),
    **dict.fromkeys(("randomly_reorganize", "random_order_enabled", "forked"), False),
    "reuse_db": False,  # pytest-django would show the old code a database that the new code has migrated
    **dict.fromkeys(("xmlpath", "basetemp"), None),
    "timeout_method": "signal",  # pytest-timeout's other method ends the process
    "dist": "no",
    "tx": [],
    "cov_source": [],
    "color": "no",
    "verbose": -1,
}
_FILTERS = {"keyword": "", "markexpr": "", "deselect": None}
_CHANCE = {"random", "urandom", "secrets", "uuid4", "time_ns", "monotonic", "perf_counter", "getpid", "Thread"}
Wrapper = Generator[None, Any, None]


class Session:
    """A pytest plugin. What it sends reaches the supervisor, which outlives a crash."""

    def __init__(self, job: dict[str, Any], places: Places, fork: Callable[[], Orders]) -> None:
        self._job = job
        self._places = places
        self._fork = fork
        self._result: dict[str, Any] = {}
        self._index = 0
        self._outer_names = self._names_by_file(0)
        bytecode.rewrite_only(self._names_by_file(-1))

    def _names_by_file(self, position: int) -> dict[str, set[str]]:
        """One part of each wanted `Class::function`. An empty name stands for the whole file."""
        names: dict[str, set[str]] = {}
        for target in self._job["tests"]:
            file, _, rest = target.partition("::")
            name = rest.partition("[")[0].split("::")[position]
            names.setdefault(os.path.join(self._job["rootdir"], file), set()).add(name)
        return names

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Wrapper:
        # Its options are known by now, so `addopts` may still name them.
        for plugin in early_config.pluginmanager.get_plugins():
            if inspect.ismodule(plugin) and plugin.__name__.partition(".")[0] == "pytest_aunx":
                early_config.pluginmanager.unregister(plugin)
        self._override(early_config.known_args_namespace)
        self._orders = self._fork()
        self._send = self._orders.send
        self._watch = Watch(self._places, lambda name, value: self._send("note", name=name, value=value))
        gc.enable()
        self._thresholds = gc.get_threshold()
        gc.set_threshold(100_000)  # collecting allocates much and frees little
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Wrapper:
        self._override(config.option)
        yield

    def _override(self, options: Any) -> None:
        for name, value in {**_OVERRIDES, **({} if self._job["keep_filters"] else _FILTERS)}.items():
            if hasattr(options, name):
                setattr(options, name, value)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        """Have Hypothesis try the same examples each time, and stop at the first that fails."""
        if hypothesis := sys.modules.get("hypothesis"):
            phases = [phase for phase in hypothesis.Phase if phase.name not in ("shrink", "explain")]
            steady = {"derandomize": True, "database": None, "report_multiple_bugs": False, "phases": phases}
            hypothesis.settings.register_profile("aunx", hypothesis.settings.default, **steady)
            hypothesis.settings.load_profile("aunx")

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: Any, name: str, obj: object) -> list[Any] | None:
        """Spend no time on the rest of a large module."""
        wanted = self._outer_names.get(str(collector.path), {""})
        if "" in wanted or name in wanted or not isinstance(collector, pytest.Module):
            return None
        is_heir = issubclass(type(obj), type) and any(base.__name__ in wanted for base in getattr(obj, "__mro__", ()))
        return None if is_heir else []

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Wrapper:
        items[:] = offered = [item for item in items if self._is_wanted(item)]
        yield
        kept = set(items)
        self._send("deselected", ids=[item.nodeid for item in offered if item not in kept])

    def _is_wanted(self, item: pytest.Item) -> bool:
        file = item.nodeid.partition("::")[0]
        defined = getattr(getattr(item, "function", None), "__qualname__", "").replace(".", "::")
        ids = (item.nodeid, f"{file}::{defined}") if self._job["discover"] else (item.nodeid,)
        return any(
            id == target or id.startswith((f"{target}::", f"{target}[", f"{target}/")) or target == "."
            for target in self._job["tests"]
            for id in ids
        )

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            text = report.longrepr[2] if isinstance(report.longrepr, tuple) else str(report.longrepr)
            self._send("uncollected", id=report.nodeid, skipped=report.skipped, report=text[-50_000:])

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        items = session.items
        gc.set_threshold(*self._thresholds)
        self._send("collected", ids=[item.nodeid for item in items], stray=self._places.stray_import())
        django_db.isolate()
        is_steady = self._prepare_screens(items)
        faulthandler.enable(self._orders.dump)
        faulthandler.register(signal.SIGXCPU, self._orders.dump)
        for index in range(self._orders.start, 0 if self._job["collect_only"] else len(items)):
            self._send("start", index=index)
            chance = random.getstate()
            result = self._run(items, index)
            names = getattr(_code_of(items[index]), "co_names", ())
            result["chancy"] = chance != random.getstate() or not _CHANCE.isdisjoint(names)
            result["read_at_import"] = self._watch.read_at_import.get(str(items[index].path))
            self._send("result", result=result)
        loaded = self._watch.executed_source or self._places.loaded_source()
        self._send("ran", stray=self._places.stray_import(), loaded_source=loaded, unsteady=not is_steady())
        gc.freeze()  # pytest collects several times as it ends
        return True

    def _prepare_screens(self, items: list[pytest.Item]) -> Callable[[], bool]:
        """Keep a fork of this moment. It repeats the tests after the real run, so that it cannot disturb that."""
        if not self._orders.screens or threading.active_count() > 1:
            return lambda: True
        reader, writer = os.pipe()
        if not (keeper := os.fork()):
            code = 1
            try:
                os.close(writer)
                code = not (os.read(reader, 1) and all(self._screen(items) for _ in range(self._orders.screens)))
            finally:
                os._exit(code)
        return lambda: os.write(writer, b".") == 1 and os.waitpid(keeper, 0)[1] == 0

    def _screen(self, items: list[pytest.Item]) -> bool:
        """Whether the tests end as they did before. A fork repeats them for far less than a new session costs."""
        if child := os.fork():
            return os.waitpid(child, 0)[1] == 0
        outcomes = []
        try:
            signal.alarm(5)
            outcomes = [self._run(items, index).get("outcome") for index in range(len(items))]
        finally:
            os._exit(outcomes != self._orders.expected)

    def _run(self, items: list[pytest.Item], index: int) -> dict[str, Any]:
        item, following = items[index], items[index + 1] if index + 1 < len(items) else None
        # We describe failures ourselves, and pytest's account of one can cost more than the test.
        item.repr_failure = item._repr_failure_py = lambda *_, **__: "failed"  # type: ignore[method-assign, assignment]
        self._index, self._result = index, {}
        self._watch.begin(item.path)
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        self._watch.end()
        return self._result

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Wrapper:
        self._send("note", name="called", value=True)
        lines.mark(str(self._index))
        self._watch.look_for_project_code()
        yield
        self._watch.stop_looking()
        lines.mark("fixture")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Wrapper:
        report = (yield).get_result()
        if self._result.get("outcome") in ("failed", "error"):
            return  # the first failure stands, a subtest's too
        if report.failed:
            self._result = self._failure(item, call, report)
        elif report.skipped:
            why = report.longrepr[2] if isinstance(report.longrepr, tuple) else "it is marked xfail"
            self._result = {"outcome": "skipped", "message": why.removeprefix("Skipped: ")}
        elif call.when == "call":
            self._result = {"outcome": "passed"}

    def _failure(self, item: pytest.Item, call: pytest.CallInfo[None], report: pytest.TestReport) -> dict[str, Any]:
        if call.excinfo is None:  # a strict xfail that passed, or a plugin's own verdict
            return {"outcome": "error", "message": str(report.longrepr)[:2000]}
        self._watch.end()
        error = call.excinfo.value
        found = failures.describe(error, _code_of(item), self._places)
        if isinstance(error, pytest.FixtureLookupError):
            found["message"] = found["report"] = f"fixture {error.argname!r} not found"
        found["in_fixture"] |= call.when != "call"
        for title, text in report.sections:
            found["report"] += f"\n--- {title} ---\n" + (text if len(text) < 4000 else text[-4000:].partition("\n")[2])
        return {"outcome": "error" if found["in_fixture"] or found["exited"] else "failed", **found}


def _code_of(item: pytest.Item) -> CodeType | None:
    function = getattr(item, "function", None)
    return getattr(function and inspect.unwrap(function), "__code__", None)
