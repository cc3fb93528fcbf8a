"""The `aunx-review` hook: pre-commit and pre-merge-commit."""

import sys
from typing import NoReturn

from aunx.cli.exits import run_and_exit
from aunx.cli.main import change_folder
from aunx.project import Project
from aunx.review.hook import review_for_hook


def main(argv: list[str]) -> int:
    change_folder(argv)
    return review_for_hook(Project.find())


def console() -> NoReturn:
    run_and_exit(lambda: main(sys.argv[1:]))


if __name__ == "__main__":
    console()
