"""The commit-msg hook: a commit that calls itself a fix must hold a test that fails without it."""

import sys
from pathlib import Path
from typing import NoReturn

from aunx import files
from aunx.cli.exits import run_and_exit
from aunx.cli.main import change_folder
from aunx.errors import AunxError
from aunx.project import Project
from aunx.proof.commits import check_commit


def main(argv: list[str]) -> int:
    start = Path.cwd()
    argv = change_folder(argv)
    if len(argv) != 1 or argv[0].startswith("-"):
        raise AunxError("aunx-prove is a commit-msg hook, and takes the message's file; by hand, run `aunx prove`")
    # `git commit -v` puts the whole diff in the file, in whatever encoding it has.
    message = files.read_bytes(start / argv[0], 256 * files.MIB).decode("utf-8-sig", errors="replace")
    return 0 if check_commit(Project.find(), message.replace("\r\n", "\n")) else 1


def console() -> NoReturn:
    run_and_exit(lambda: main(sys.argv[1:]))


if __name__ == "__main__":
    console()
