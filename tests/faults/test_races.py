"""A run that clears up after killed ones must not harm one that is alive."""

import subprocess
import sys
from pathlib import Path

from aunx import files

SCRATCHER = """
from aunx.scratch import scratch_folder
for _ in range(200):
    with scratch_folder() as folder:
        (folder / "mine").write_text("1")
        assert (folder / "mine").read_text() == "1"
"""


def test_scratch_folders_of_runs_side_by_side(home):
    runs = [subprocess.Popen([sys.executable, "-c", SCRATCHER]) for _ in range(4)]
    assert [run.wait() for run in runs] == [0] * 4
    assert list((home.parent / "tmp").iterdir()) == []


def test_a_write_whose_partial_file_is_cleared_is_made_again(tmp_path, monkeypatch):
    write_bytes, sweeps = Path.write_bytes, [tmp_path, tmp_path]

    def write_then_sweep(path, data):
        write_bytes(path, data)
        if sweeps:
            files.remove_partials(sweeps.pop())

    monkeypatch.setattr(Path, "write_bytes", write_then_sweep)
    files.write_atomically(tmp_path / "file", "whole")
    assert (sweeps, {path.name: path.read_text() for path in tmp_path.iterdir()}) == ([], {"file": "whole"})
