"""What aunx stores is damaged as disks, editors and merges do it. The next run recovers, or names the file."""

import json
import random

import pytest

from tests.faults import scenes
from tests.support import needs_sandbox

DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "noise": lambda data: random.Random(0).randbytes(len(data)),
    "conflict": lambda data: b"<<<<<<< ours\n%s=======\n%s>>>>>>> theirs\n" % (data, data),
    "another shape": lambda data: b"[[]]",
    "nested": lambda data: b"[" * 100_000,
}


def damaged(*paths):
    """Each kind of damage in turn."""
    assert paths
    sound = {path: path.read_bytes() for path in paths}
    for spoil in DAMAGE.values():
        for path, data in sound.items():
            path.write_bytes(spoil(data))
        yield
    for path, data in sound.items():
        path.write_bytes(data)


def names(ran, path):
    assert path.name in ran.exits(2).output


@needs_sandbox
def test_a_damaged_cache_clears_no_bug(checkout, aunx):
    scenes.stage_bug(checkout)
    calls = aunx("review", "--json").exits(1).json["calls"]
    for path in checkout.root.glob(".git/aunx/cache/*"):
        seal, _, body = path.read_bytes().partition(b"\n")
        path.write_bytes(seal + b"\n" + (b"[]" if body.startswith(b"[{") else body[: len(body) // 2]))
    for path in checkout.root.glob(".git/aunx/findings/*"):
        path.unlink()
    again = aunx("review", "--json").exits(1).json
    assert (again["calls"], [finding["line"] for finding in again["findings"]]) == (calls, [12])

    [pending] = checkout.root.glob(".git/aunx/findings/*")
    for _ in damaged(pending):
        for command in (["review"], ["gate"], ["fix", pending.stem], ["findings", "list"]):
            names(aunx(*command), pending)


def test_a_damaged_record_stops_all_that_goes_by_the_ledger(checkout, aunx):
    scenes.write_fix(checkout, {"ACCEPTANCE_CHECKS.json": scenes.A_CHECK})
    [name] = aunx("prove", "--record", "--json").exits(0).json["records"]
    record = checkout.root / name
    aunx("gate").exits(0)
    for _ in damaged(record):
        names(aunx("gate"), record)
        names(aunx("findings", "list"), record)
    record.write_text("")
    ran = checkout.pytest("--aunx-gate")
    assert (ran.returncode != 0, record.name in ran.output) == (True, True), ran.output
    names(aunx("prove", "--record"), record)


def test_a_ledger_that_cannot_be_listed_is_not_an_empty_one(checkout, aunx):
    checkout.write({".aunx/keep": ""})
    (checkout.root / ".aunx/findings").symlink_to("findings")
    names(aunx("findings", "list"), checkout.root / ".aunx/findings")


def test_no_record_that_is_cut_short_passes_the_gate(checkout, aunx):
    """Cut between two keys, it is still TOML."""
    scenes.write_fix(checkout, {"ACCEPTANCE_CHECKS.json": scenes.A_CHECK})
    [name] = aunx("prove", "--record", "--json").exits(0).json["records"]
    whole = checkout.read(name)
    for key in ("state", "test", "failure", "undo"):
        checkout.write({name: whole[: whole.index(f"\n{key} = ")]})
        ran = aunx("gate", "--base", "HEAD")
        assert (ran.returncode != 0, name[-17:-5] in ran.output) == (True, True), ran.output


@pytest.mark.parametrize("part", ["refs", "work"])
def test_a_wave_whose_state_is_damaged_builds_again(checkout, aunx, part):
    scene = scenes.wave(checkout)
    first = aunx(*scenes.WAVE[1:], "--json").exits(0).json
    tree = checkout.git("rev-parse", f"{first['commit']}^{{tree}}")
    checkout.git("branch", "-D", first["branch"])
    if part == "refs":
        kinds = (b"", b"nonsense\n", b"1" * 40 + b"\n", checkout.git("rev-parse", "HEAD^{tree}").encode())
        for ref, content in zip(sorted(checkout.root.glob(".git/refs/aunx/*/*")), kinds, strict=True):
            ref.write_bytes(content)
    else:
        for id in (first["commit"], first["slices"][0]["commit"]):
            (checkout.root / ".git/objects" / id[:2] / id[2:]).unlink()
    again = aunx(*scenes.WAVE[1:], "--json").exits(0).json
    assert again["calls"] > 0
    assert checkout.git("rev-parse", f"{again['commit']}^{{tree}}") == tree
    assert scenes.differences(scene.before, scenes.state(checkout)).keys() == {f"branch refs/heads/{again['branch']}"}


def test_a_damaged_manifest_is_named_with_a_remedy_that_works(checkout, aunx):
    scene = scenes.init(checkout)
    aunx(*scene.argv[1:]).exits(0)
    manifest = checkout.root / "ai-orchestrator/MANIFEST.json"
    roles = json.loads(manifest.read_text())["roles"]
    for _ in damaged(manifest):
        before = scenes.state(checkout)
        for command in (scene.argv[1:], ["init", "--uninstall"]):
            names(ran := aunx(*command), manifest)
            assert "delete it" in ran.output
        aunx("route", "Fix the parser").exits(0)
        assert scenes.state(checkout) == before
    manifest.unlink()
    aunx(*scene.argv[1:]).exits(0)
    assert json.loads(manifest.read_text())["roles"] == roles
    assert checkout.read("CLAUDE.md").count("ROUTING.md") == 1
