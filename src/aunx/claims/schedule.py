"""Runs items side by side, each as soon as what it needs has ended."""

import threading
from collections.abc import Callable, Sequence
from heapq import heappop, heappush

from aunx.claims.item import T
from aunx.process import side_by_side


def run_when_ready(work: Callable[[T], None], items: Sequence[T], jobs: int) -> None:
    """`work(item)` for each item, earliest first. A need that is not among `items` counts as ended."""
    waiters: dict[str, list[int]] = {item.id: [] for item in items}
    waiting_for = [0] * len(items)
    for index, item in enumerate(items):
        for need in item.needs:
            if need in waiters:
                waiters[need].append(index)
                waiting_for[index] += 1
    ready = [index for index, count in enumerate(waiting_for) if not count]
    changed = threading.Condition()

    def run_next(_: int) -> None:
        with changed:
            changed.wait_for(lambda: ready)
            item = items[heappop(ready)]
        try:
            work(item)
        finally:  # also on an interrupt, or the waiting threads would never see it
            with changed:
                for index in waiters[item.id]:
                    waiting_for[index] -= 1
                    if not waiting_for[index]:
                        heappush(ready, index)
                        changed.notify()

    side_by_side(run_next, range(len(items)), jobs)
