"""The `[new] [PATH]` arguments that `aunx brief` and `aunx context` share."""

import argparse
from pathlib import Path

from aunx import files
from aunx.errors import AunxError
from aunx.text import one_line


def add_path(parser: argparse.ArgumentParser, default: str) -> None:
    parser.usage = "%(prog)s [new] [PATH]"
    parser.add_argument("words", nargs="*", metavar="PATH", help=f"the file to create, by default {default}")
    parser.set_defaults(default_path=default)


def create(args: argparse.Namespace, template: str) -> str:
    paths = args.words[1:] if args.words[:1] == ["new"] else args.words
    if len(paths) > 1 or any(not path or path.startswith("-") for path in paths):
        raise AunxError("give one path, which does not start with -")
    return one_line(files.scaffold(Path(paths[0] if paths else args.default_path), template))
