"""Counts regular expressions' matches in a child process, since a thread cannot stop one that runs away."""

import marshal
import sys
from collections.abc import Sequence

from aunx.errors import AunxError
from aunx.process import run

# One line a search: the number of matches, or `-` if time ran out. A pattern that ran away is not tried again.
_WORKER = """
import marshal, re, signal, sys
signal.signal(signal.SIGALRM, signal.default_int_handler)
slow = set()
for pattern, text, seconds in marshal.loads(sys.stdin.buffer.read()):
    count = "-"
    if (pattern, seconds) not in slow:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            found = sum(1 for _ in re.finditer(pattern, text, re.MULTILINE))
            signal.setitimer(signal.ITIMER_REAL, 0)
            count = found
        except KeyboardInterrupt:
            slow.add((pattern, seconds))
    print(count)
"""


def count_all(searches: Sequence[tuple[str, str, float]]) -> list[int | None]:
    """For each pattern, text and time limit, the number of matches, or None if time ran out."""
    finished = run(
        [sys.executable, "-IS", "-Wignore", "-c", _WORKER],
        stdin=marshal.dumps(list(searches)),  # marshal writes a text once, however many patterns search it
        timeout=60 + sum(seconds for _, _, seconds in searches),
        limit=32 * len(searches) + 4096,
    )
    if not finished.ok:
        raise AunxError(f"a pattern search broke ({finished.ending}): {finished.stderr.decode(errors='replace')}")
    return [None if count == b"-" else int(count) for count in finished.stdout.split()]
