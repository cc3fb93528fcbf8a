"""The pre-push hook: the commits being pushed must pass the gate."""

import os
import sys
from pathlib import Path
from typing import NoReturn

from aunx.cli.exits import run_and_exit
from aunx.cli.main import change_folder
from aunx.errors import AunxError
from aunx.gate import push
from aunx.gate.reports import console as report
from aunx.terminal import say
from aunx.text import one_line


def main(argv: list[str]) -> int:
    argv = change_folder(argv)
    if len(argv) == 2:  # the remote's name and address
        pushes = push.from_git(os.fsdecode(sys.stdin.buffer.read()), argv[0])
    elif "PRE_COMMIT" in os.environ and not argv:
        pushes = push.from_hook_runner(os.environ)
    else:
        raise AunxError("aunx-gate is a pre-push hook, which git starts; by hand, run `aunx gate`")
    passed = True
    for pushed, decision in push.gate_pushes(Path.cwd(), pushes, os.environ.get("AUNX_WAIVE", "").split()):
        say(("strong", "aunx gate"), f" {one_line(pushed.remote_ref or pushed.source)}")
        report.show(decision, passes=False)
        passed &= decision.passed
    return 0 if passed else 1


def console() -> NoReturn:
    run_and_exit(lambda: main(sys.argv[1:]))


if __name__ == "__main__":
    console()
