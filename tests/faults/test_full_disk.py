"""Each command meets a really full disk. `AUNX_FREE_PAGES="2 6 20"` also tries ones that fill up on the way."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.faults import scenes
from tests.support import needs_sandbox

SCENES = (
    scenes.block,
    scenes.accept,
    scenes.fix,
    scenes.prove,
    scenes.red_gate,
    scenes.red_gate_under_pytest,
    scenes.init,
    scenes.wave,
)
FREE_PAGES = os.environ.get("AUNX_FREE_PAGES", "").split()
NEARLY_ENOUGH = (4, 20)  # the export fails; the test itself does
TOOLS = {name: shutil.which(name) for name in ("mount", "umount", "rmdir")}
NAMESPACE = ("unshare", "--user", "--map-root-user", "--mount")


def can_mount():
    probe = [*NAMESPACE, "mount", "-t", "tmpfs", "tmpfs", Path(__file__).parent]
    return all(TOOLS.values()) and shutil.which("unshare") and not subprocess.run(probe, capture_output=True).returncode


pytestmark = [needs_sandbox, pytest.mark.skipif(not can_mount(), reason="needs a mount namespace")]


def fill(scene, place, pages):
    scene.rewind()
    ran = scene.run(*NAMESPACE, "sh", Path(__file__).with_name("full_disk.sh"), scene.places[place], pages)
    assert "Traceback" not in ran.output, ran.output
    scene.assert_nothing_lost(ran)
    if ran.returncode == scene.code and scene.says in ran.output:
        assert not scenes.differences(scenes.state(scene.checkout), scene.after), ran.output
    else:
        assert re.search("No space left|Out of diskspace", ran.output), ran.output
        scene.assert_next_run_recovers()


@pytest.mark.parametrize("set_up", SCENES)
def test_a_full_disk_is_named_and_loses_nothing(checkout, tmp_path, monkeypatch, set_up):
    (tmp_path / "bin").mkdir()
    for name, program in TOOLS.items():
        (tmp_path / "bin" / name).symlink_to(program)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    scene = set_up(checkout)
    scene.rehearse()
    points = [(place, pages) for place in scene.places for pages in (0, *FREE_PAGES)]
    if set_up is scenes.block:
        points += [("tmp", pages) for pages in NEARLY_ENOUGH]
    scenes.try_each(fill, scene, points)


def test_a_report_that_cannot_be_written_is_named(checkout):
    checkout.commit({"aunx.toml": "", "ACCEPTANCE_CHECKS.json": scenes.A_CHECK})
    said = "/dev/full: cannot write: No space left"
    assert said in checkout.aunx("gate", "--junit", "/dev/full").exits(2).stderr
    assert said in checkout.pytest("--aunx-gate", "--aunx-junit=/dev/full").exits(2).output
