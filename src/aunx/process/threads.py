"""Work on several threads, which stop together."""

import os
import signal
import threading
from collections.abc import Callable, Iterable
from typing import TypeVar

from aunx.errors import Interrupted

T = TypeVar("T")
R = TypeVar("R")


class _Scope(threading.local):
    """The stop flags of the `side_by_side` calls that this thread works for."""

    stops: tuple[threading.Event, ...] = ()


_scope = _Scope()


def side_by_side(work: Callable[[T], R], items: Iterable[T], jobs: int) -> list[R]:
    """`work(item)` for each item, on up to `jobs` threads, with the results in order.

    An exception or an interrupt ends the other threads' processes, and is raised once they have cleaned up.
    """
    queue = list(enumerate(items))[::-1]
    if jobs <= 1 or len(queue) <= 1:
        return [work(item) for _, item in reversed(queue)]
    results: dict[int, R] = {}
    failures: list[BaseException] = []
    stop = threading.Event()
    stops = (*_scope.stops, stop)

    def drain_queue(done: threading.Event) -> None:
        _scope.stops = stops
        try:
            while entry := _next(queue):
                stop_if_asked()
                results[entry[0]] = work(entry[1])
        except BaseException as error:
            failures.append(error)
            stop.set()
        finally:
            done.set()

    # Events, not Thread.join: an interrupted join takes its thread for finished.
    workers: list[threading.Event] = []
    try:
        for _ in range(min(jobs, len(queue))):
            done = threading.Event()
            threading.Thread(target=drain_queue, args=(done,), daemon=True).start()
            workers.append(done)
        for done in workers:
            done.wait()
    except BaseException:
        stop.set()
        for done in workers:
            done.wait(10)
        raise
    if failures:
        raise failures[0]
    return [results[index] for index in range(len(results))]


def default_jobs() -> int:
    # Some commands only wait, so a few more than the cores; many more would time each other out.
    return min(32, (os.cpu_count() or 1) + 4)


def _next(queue: list[T]) -> T | None:
    try:
        return queue.pop()
    except IndexError:
        return None


def stop_if_asked() -> None:
    """Raise if a `side_by_side` call that this thread works for is being stopped."""
    if any(stop.is_set() for stop in _scope.stops):
        raise Interrupted(signal.SIGINT)
