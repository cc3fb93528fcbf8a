"""The one place where errors and signals become exit codes."""

import atexit
import contextlib
import gc
import os
import sys
from collections.abc import Callable
from typing import NoReturn

from aunx.errors import AunxError, Interrupted
from aunx.terminal import say

INTERNAL_ERROR = 70
_CTRL_C = 130


def run_and_exit(command: Callable[[], int]) -> NoReturn:
    """Run a command or a hook as the whole of this process."""
    # Imports allocate much and free little, so collecting during them only costs start-up time.
    gc.set_threshold(100_000)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    _load_msgspec()
    from aunx.process.signals import unwind_when_asked_to_stop

    unwind_when_asked_to_stop()
    code = exit_code(command)
    # The interpreter would take longer to free what we loaded than a short command took to run.
    atexit._run_exitfuncs()
    os._exit(exit_code(_flush) or code)


def _flush() -> int:
    sys.stdout.flush()
    sys.stderr.flush()
    return 0


def _load_msgspec() -> None:
    """Without typing_extensions, which it does not need but takes if installed: that is a sixth of a short run."""
    if sys.modules.setdefault("typing_extensions", None) is None:  # type: ignore[arg-type]
        try:
            import msgspec  # noqa: F401
        finally:
            del sys.modules["typing_extensions"]


def exit_code(command: Callable[[], int]) -> int:
    try:
        return command()
    except AunxError as error:
        _complain(str(error))
        return error.exit_code
    except KeyboardInterrupt as interrupt:
        code = 128 + interrupt.signal_number if isinstance(interrupt, Interrupted) else _CTRL_C
        if code == _CTRL_C and sys.stderr.isatty():
            say(err=True)  # the terminal has echoed ^C, and the shell's prompt would follow on that line
        return code
    except BrokenPipeError:
        from aunx.process.signals import BROKEN_PIPE

        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + BROKEN_PIPE
    except OSError as error:
        _complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 2
    except Exception as error:
        _complain(f"internal error: {type(error).__name__}: {error}{_log_traceback()}")
        return INTERNAL_ERROR


def _complain(message: str) -> None:
    from aunx.secrets import mask

    with contextlib.suppress(OSError):
        say(("bad", "aunx:"), f" {mask(message)}", err=True)


def _log_traceback() -> str:
    import traceback

    from aunx import __version__
    from aunx.environment import state_folder
    from aunx.files import write_atomically
    from aunx.secrets import redact
    from aunx.text import printable

    log = state_folder() / "last-error.log"
    try:
        write_atomically(log, printable(redact(f"aunx {__version__}, Python {sys.version}\n{traceback.format_exc()}")))
    except (AunxError, OSError):
        return ""
    return f"\nThis is a bug in aunx. Please report it with {log}"
