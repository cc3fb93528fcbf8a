"""Kinds of argument that several commands take."""

import argparse
import contextlib
from collections.abc import Callable
from typing import Any


class Once(argparse.Action):
    """Refuses an option that is repeated or empty. With `nargs=0` it is a switch."""

    def __call__(self, parser: argparse.ArgumentParser, args: argparse.Namespace, value: Any, flag: Any = None) -> None:
        if getattr(args, self.dest) is not None:
            parser.error(f"{flag} is given twice")
        if isinstance(value, str) and not value.strip(", "):
            parser.error(f"{flag} needs a value")
        setattr(args, self.dest, True if self.nargs == 0 else value)


def whole(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text} is not a whole number from {least} to {most}")
        return int(text)

    return parse


def seconds(most: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        with contextlib.suppress(ValueError):
            if 0 < float(text) <= most:
                return float(text)
        raise argparse.ArgumentTypeError(f"must be a number of seconds above 0 and at most {most}")

    return parse


def not_blank(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("must not be blank")
    return text


job_count = whole(1, 256)
