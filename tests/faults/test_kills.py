"""Commands are killed at seeded points. `AUNX_KILL_POINTS=200` tries them all; by default it is the first few."""

import json
import os
import random
import signal
from collections import Counter
from functools import partial
from pathlib import Path

import pytest

from tests.faults import scenes
from tests.support import needs_sandbox

SCENES = (scenes.block, scenes.accept, scenes.prove, scenes.wave, scenes.init, scenes.fix)
POINTS = int(os.environ.get("AUNX_KILL_POINTS", 12))
SIGNALS = [signal.SIGKILL] * 4 + [signal.SIGTERM, signal.SIGINT]
# A terminal or an agent signals the whole group; the kernel, short of memory, just the process that is at work.
TARGETS = ("group", "group", "process", "worker")

pytestmark = [needs_sandbox, pytest.mark.skipif(not scenes.linux, reason="waits for orphans as only Linux can")]


class Tripwire:
    def __init__(self, scene):
        self._log = scene.checkout.root.with_name("steps")
        self._places = {"git directory": scene.checkout.root / ".git", **scene.places}

    def env(self, step=None, turn=0, number=0, target=None):
        for path in self._log.parent.glob("steps*"):
            path.unlink()
        wire = {"log": self._log, "places": self._places, "step": step, "turn": turn, "signal": number}
        folder = Path(__file__).with_name("tripwire")
        return {"PYTHONPATH": str(folder), "TRIPWIRE": json.dumps(wire | {"target": target}, default=str)}

    @property
    def steps(self):
        return Counter(self._log.read_text().splitlines())

    @property
    def tripped(self):
        return self._log.with_suffix(".tripped").exists()


def points(steps, seed, count):
    """Each kind of step in turn, so that the few that matter are not lost among the many in scratch folders."""
    chance = random.Random(seed)
    kinds = chance.sample(sorted(steps), len(steps))
    for kind in (kinds[index % len(kinds)] for index in range(count)):
        yield kind, 1 + int(chance.random() * steps[kind]), chance.choice(SIGNALS), chance.choice(TARGETS)


def kill_at(wire, scene, *point):
    scene.rewind()
    ran = scene.run(env=wire.env(*point))
    assert wire.tripped, "the point was never reached"
    assert "Traceback" not in ran.output, ran.output
    scene.assert_nothing_lost(ran)
    scene.assert_next_run_recovers()


@pytest.mark.parametrize("set_up", SCENES)
def test_a_kill_loses_nothing_and_the_next_run_recovers(checkout, set_up):
    scene = set_up(checkout)
    wire = Tripwire(scene)
    scene.rehearse(env=wire.env())
    count = len(range(SCENES.index(set_up), POINTS, len(SCENES)))
    scenes.try_each(partial(kill_at, wire), scene, points(wire.steps, set_up.__name__, count))


def test_the_moments_when_a_lock_is_held_or_a_file_is_half_written(checkout):
    scene = scenes.fix(checkout)
    scene.rehearse()
    moments = [(step, 1, signal.SIGKILL, "group") for step in ("inside git update-index", "os.rename repository")]
    scenes.try_each(partial(kill_at, Tripwire(scene)), scene, moments)


def test_a_kill_during_the_hook_that_runs_before_ours(checkout):
    checkout.write({".git/hooks/pre-commit": '#!/bin/sh\necho 1 >> "${0%/*}/log"\n[ -z "$DIE" ] || kill -9 0\n'})
    (checkout.root / ".git/hooks/pre-commit").chmod(0o755)
    checkout.aunx("hooks", "install").exits(0)
    checkout.stage({"notes.txt": "1"})
    checkout.run(*scenes.OUTLAST, *scenes.COMMIT, env={"DIE": "1"}).exits(128 + signal.SIGKILL)
    assert len(list(checkout.root.glob(".git/hooks.*"))) == 1
    checkout.run(*scenes.COMMIT).exits(0)
    assert (list(checkout.root.glob(".git/hooks.*")), checkout.read(".git/hooks/log")) == ([], "1\n1\n")
