"""Each folder of `stored/` holds what one release wrote for the shop's bug. Every later release must go on from it."""

import json
import shutil
from pathlib import Path

import pytest

from aunx.proof import ledger
from tests.review.shop import BUGGY, CLAIM, PATH, PROOF, committed, found, shop
from tests.support import ScriptedLane, needs_sandbox

__all__ = ["shop"]
ID = "5b74607e20"


@pytest.fixture(params=sorted((Path(__file__).parent / "stored").iterdir()), ids=lambda folder: folder.name)
def restore(request):
    def copy(name, folder):
        folder.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(request.param / name, folder))

    return copy


@needs_sandbox
def test_an_open_finding_is_fixed_and_its_record_replays(shop, restore):
    lane = ScriptedLane(review=found(CLAIM), verify=PROOF)
    start = shop.git("rev-parse", "HEAD")
    shop.aunx("hooks", "install").exits(0)
    shop.stage({PATH: BUGGY + "\n\nDEFAULT_SIZE = 20\n"})
    restore(f"{ID}.json", shop.root / ".git/aunx/findings")
    assert [finding["id"] for finding in shop.aunx("review", "--json").exits(1).json["findings"]] == [ID]
    assert not lane.calls("verify")  # the same claim has the same id
    shop.aunx("fix").exits(0)
    shop.git("commit", "-m", "Add a default size")
    assert f".aunx/findings/{ID}.toml" in committed(shop)
    record = restore(f"{ID}.toml", shop.root / ledger.FOLDER)
    assert ledger.dumps(*ledger.load(shop.project)) == record.read_text()
    assert "fails with the bug back" in shop.aunx("gate", "--base", start).exits(0).stdout


def test_logs_floors_and_the_manifest_are_read(checkout, home, restore):
    for name in ("cli-run.log.jsonl", "route-metrics.jsonl"):
        restore(name, home / ".ai-orchestrator")
    summary = checkout.aunx("route-metrics", "--summary").exits(0).stdout
    assert all(line in summary for line in ("scripted: 2 calls, 2 ok", "cache hits: 1", "scripted: 1 of 1"))

    manifest = json.loads(restore("MANIFEST.json", checkout.root / "ai-orchestrator").read_text())
    asking = ("route", "rename this file", "--task", "t", "--json")
    assert checkout.aunx(*asking).exits(0).json["stack"] == manifest["roles"]["bulk"]
    (floor,) = (home / ".local/state/aunx/tasks").glob("*.json")
    restore("floor.json", floor.parent).replace(floor)
    assert checkout.aunx(*asking).exits(0).json["stakes"] == "high"
