"""Lets a hook return in time. A caller that kills a slow hook strands the edits that the hook runner set aside."""

import contextlib
import os
import time
from collections.abc import Callable

import msgspec

from aunx.digest import digest
from aunx.process import try_lock
from aunx.process.worker import wait_or_leave
from aunx.review.job import Job, Work

_FRESH_SECONDS = 900


class _Handover(msgspec.Struct):
    finished_at: float
    work: Work


def within(seconds: float, job: Job, work: Callable[[], Work], *, not_before: float) -> Work | None:
    """The result of `work`, or None if it is not ready in time. It then goes on, for the next attempt to pick up.

    The result is handed over once and whole, failures included: the cache keeps no failure, so a lane that takes
    longer than this to fail would otherwise hold the commit for ever. One from before `not_before` knows too little.
    """
    project, change, cache = job.project, job.change, job.cache
    subject = (project.root, change.base, change.tree, [(file.path, file.merged) for file in change.files])
    key = digest("handover", subject, project.policy, project.personal, job.route.picks)

    def fresh() -> Work | None:
        handover = cache.get(key, _Handover)
        oldest = max(not_before, time.time() - _FRESH_SECONDS)
        return handover.work if handover and handover.finished_at >= oldest else None

    def work_once() -> None:
        cache.folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(cache.folder / f"{key}.lock", os.O_WRONLY | os.O_CREAT, 0o600)
        while not try_lock(lock):  # an earlier attempt's worker is still at it
            if time.monotonic() > job.deadline:
                return
            time.sleep(0.05)
        if not fresh():
            result = work()
            cache.put(key, _Handover(time.time(), result))

    if not wait_or_leave(work_once, seconds):
        return None
    result = fresh()
    for name in (key, f"{key}.lock"):
        with contextlib.suppress(OSError):
            (cache.folder / name).unlink()
    # With nothing handed over the worker met an error. Meeting it again here shows it.
    return result or work()
