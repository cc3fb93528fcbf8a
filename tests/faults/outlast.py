"""Runs a command in a process group of its own, then waits for all that it left running. Linux only."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys

PR_SET_CHILD_SUBREAPER = 36

ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
for name in ("SIGINT", "SIGHUP"):  # a background job inherits these as ignored
    signal.signal(getattr(signal, name), signal.SIG_DFL)
code = subprocess.call(sys.argv[1:], start_new_session=True)
with contextlib.suppress(ChildProcessError):
    while True:
        os.wait()
sys.exit(128 - code if code < 0 else code)
