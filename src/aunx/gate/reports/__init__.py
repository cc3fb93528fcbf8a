"""A decision as files for a CI system. Each format is one module, loaded when it is asked for."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path

from aunx.errors import AunxError
from aunx.gate.decision import Decision

FORMATS = {"junit": "JUnit XML", "sarif": "SARIF 2.1.0", "markdown": "Markdown"}


def add_report_options(parser: argparse.ArgumentParser) -> None:
    for name, title in FORMATS.items():
        parser.add_argument(f"--{name}", type=Path, metavar="PATH", help=f"also write the result to PATH as {title}")


def write_reports(args: argparse.Namespace, title: str, decision: Decision) -> None:
    """Write the files that were asked for. On GitHub Actions, also the job summary and annotations."""
    for name in FORMATS:
        if path := getattr(args, name, None):
            _write(path, "w", _render(name, title, decision))
    if os.environ.get("GITHUB_ACTIONS") == "true":
        # The runner obeys both streams, and stdout may be JSON.
        sys.stderr.write(_render("annotations", title, decision))
    summary = os.environ.get("GITHUB_STEP_SUMMARY")
    if summary and Path(summary) != getattr(args, "markdown", None):
        _write(Path(summary), "a", _render("markdown", title, decision))


def _write(path: Path, mode: str, text: str) -> None:
    """In place, since the path may be a pipe or a file that the runner holds open."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open(mode, encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise AunxError(f"{path}: cannot write: {error.strerror}") from error


def _render(name: str, title: str, decision: Decision) -> str:
    return str(import_module(f"{__name__}.{name}").render(title, decision))
