"""One live line on the terminal. Hook runners hold back stdout and stderr, so it goes to the terminal itself."""

import contextlib
import threading
from collections import Counter
from collections.abc import Iterator
from typing import TextIO

from aunx.process.tty import open_terminal
from aunx.text import one_line

_QUIET_SECONDS = 0.5  # a review that ends sooner shows nothing, and does not pay for importing rich


def has_terminal() -> bool:
    if terminal := open_terminal():
        terminal.close()
    return terminal is not None


class Progress:
    def __init__(self) -> None:
        self._under_way: Counter[str] = Counter()
        self._done = 0
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def step(self, label: str) -> Iterator[None]:
        with self._lock:
            self._under_way[label] += 1
        try:
            yield
        finally:
            with self._lock:
                self._under_way -= Counter([label])
                self._done += 1

    def __str__(self) -> str:
        with self._lock:
            labels = [label if count == 1 else f"{label} x{count}" for label, count in self._under_way.items()]
            return one_line(f"aunx: {', '.join(labels) or 'working'}") + f" ({self._done} done)" * bool(self._done)

    @contextlib.contextmanager
    def shown(self) -> Iterator[None]:
        if not (terminal := open_terminal()):
            yield
            return
        finished = threading.Event()
        with terminal:
            painter = threading.Thread(target=self._paint, args=(terminal, finished), daemon=True)
            painter.start()
            try:
                yield
            finally:
                finished.set()
                painter.join()

    def _paint(self, terminal: TextIO, finished: threading.Event) -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        spinner, console = Spinner("dots"), Console(file=terminal)
        with Live(spinner, console=console, transient=True, redirect_stdout=False, redirect_stderr=False):
            while not finished.is_set():
                spinner.update(text=Text(str(self), no_wrap=True, overflow="ellipsis"))
                finished.wait(0.1)
