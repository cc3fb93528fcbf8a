"""Starter files, and the `[new] [PATH]` arguments that `aunx brief` and `aunx context` share."""

import argparse
import os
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
    return scaffold(Path(paths[0] if paths else args.default_path), template)


def scaffold(path: Path, content: str) -> str:
    """Create a starter file unless one is there. Returns the line to show the user."""
    path = Path(os.path.abspath(path))
    # Links above the current folder are the system's own business, such as /tmp on macOS.
    here = Path.cwd()
    for parent in path.parents:
        if not here.is_relative_to(parent) and parent.is_symlink():
            raise AunxError(f"{parent} is a symbolic link; name the real folder")
    if os.path.lexists(path):
        return one_line(f"{path.name} already exists; kept it")
    files.write_atomically(path, content, 0o600)
    return one_line(f"Created {path}")
