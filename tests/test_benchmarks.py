"""`make benchmark` runs each module of `benchmarks` that has a `main`."""

import re
import runpy
import sys
from importlib import import_module

import pytest


def test_every_part_takes_a_command_line(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["benchmarks", "--help"])
    with pytest.raises(SystemExit):
        runpy.run_module("benchmarks", run_name="__main__")
    parts = re.search(r"(?s)PART +of (.*);", capsys.readouterr().out)[1].replace(",", " ").split()
    assert "review" in parts
    for part in parts:
        with pytest.raises(SystemExit, match="0"):
            import_module(f"benchmarks.{part}").main(["--help"])
