"""Work on several threads, which stop together."""

import os
import signal
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

from aunx.errors import Interrupted

if TYPE_CHECKING:
    from threading import Event

T = TypeVar("T")
R = TypeVar("R")

# The stop flags of the `side_by_side` calls that this thread works for.
_stops: "ContextVar[tuple[Event, ...]]" = ContextVar("stops", default=())


def side_by_side(work: Callable[[T], R], items: Iterable[T], jobs: int) -> list[R]:
    """`work(item)` for each item, on up to `jobs` threads, with the results in order.

    An exception or an interrupt ends the other threads' processes, and is raised once they have cleaned up.
    """
    queue = list(enumerate(items))[::-1]
    if jobs <= 1 or len(queue) <= 1:
        return [work(item) for _, item in reversed(queue)]
    from threading import Event, Thread

    results: dict[int, R] = {}
    failures: list[BaseException] = []
    stop = Event()
    stops = (*_stops.get(), stop)

    def drain_queue(done: Event) -> None:
        _stops.set(stops)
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
    workers: list[Event] = []
    try:
        for _ in range(min(jobs, len(queue))):
            done = Event()
            Thread(target=drain_queue, args=(done,), daemon=True).start()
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
    for stop in _stops.get():
        if stop.is_set():
            raise Interrupted(signal.SIGINT)
