"""A command about to run in a repository full of unsaved work, and what it must come to however it is disturbed."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.review.shop import BUG, BUGGY, CLAIM, CLEAN, FILES, GOOD, PATH, PROOF, finding_id, found
from tests.support import ScriptedLane, step

COMMIT = ("git", "commit", "-m", "change")
WAVE = ("aunx", "wave", "PLAN.toml", "--yes")
A_CHECK = '{"version": 1, "checks": [{"id": "fine", "command": "true"}]}'
OUTLAST = (sys.executable, "-IS", Path(__file__).with_name("outlast.py"))
linux = sys.platform == "linux"


class Scene:
    def __init__(self, checkout, argv, code, says):
        self.checkout, self.argv, self.code, self.says = checkout, argv, code, says
        self.places = {"repository": checkout.root, "home": Path.home(), "tmp": Path(os.environ["TMPDIR"])}
        self._saved = checkout.root.with_name("saved")
        for name, folder in self.places.items():
            shutil.copytree(folder, self._saved / name, symlinks=True)
        self.before = state(checkout)

    def rehearse(self, **options):
        """Run it undisturbed, to learn where it leads."""
        ran = self.run(**options).exits(self.code)
        assert self.says in ran.output, ran.output
        self.after = state(self.checkout)

    def rewind(self):
        for name, folder in self.places.items():
            for child in folder.iterdir():
                shutil.rmtree(child) if child.is_dir() and not child.is_symlink() else child.unlink()
            shutil.copytree(self._saved / name, folder, symlinks=True, dirs_exist_ok=True)

    def run(self, *wrapper, **options):
        ran = self.checkout.run(*wrapper, *OUTLAST, *self.argv, **options)
        assert "internal error" not in ran.output, ran.output
        return ran

    def assert_nothing_lost(self, ran):
        """Each thing is as it was or as it would have become, and success is claimed only for the whole."""
        now = state(self.checkout)
        for key in self.before | self.after:
            assert now.get(key) in (self.before.get(key), self.after.get(key)), f"{key} is damaged:\n{ran.output}"
        if ran.returncode == 0:
            assert self.code == 0, f"a false green:\n{ran.output}"
        if ran.returncode == 0 or now["commits"] != self.before["commits"]:
            assert not differences(now, self.after), ran.output

    def assert_next_run_recovers(self):
        if state(self.checkout)["commits"] == self.before["commits"]:
            ran = self.run().exits(self.code)
            assert self.says in ran.output, ran.output
        assert not differences(state(self.checkout), self.after)
        assert self.litter() == []

    def litter(self):
        """Scratch folders, half-written files, and git's locks. Ours go with their process, so cannot be stale."""
        store = self.checkout.root / ".git"
        locks = [path for path in store.rglob("*.lock") if not path.is_relative_to(store / "aunx")]
        partials = [path for name in ("repository", "home") for path in self.places[name].rglob(".*tmp")]
        return [*self.places["tmp"].iterdir(), *locks, *partials, *store.glob("*.journal")]


def state(checkout):
    """The work tree, the hooks, the index, the stash and the branches."""
    found = {"commits": checkout.git("log", "--format=%T"), "stash": checkout.git("stash", "list", "--format=%H")}
    for folder, folders, names in os.walk(checkout.root):
        folders[:] = set(folders) - {".git", ".venv", "__pycache__", ".pytest_cache"}
        for path in (Path(folder, name) for name in names):
            found[f"file {path.relative_to(checkout.root)}"] = path.read_bytes(), path.stat().st_mode
    found |= {f"hook {path.name}": path.read_bytes() for path in checkout.root.glob(".git/hooks/*")}
    for kind, command in (("index", ("ls-files", "-s")), ("branch", ("branch", "--format=%(tree)\t%(refname)"))):
        rows = (row.split("\t") for row in checkout.git(*command).splitlines())
        found |= {f"{kind} {name}": value for value, name in rows}
    return found


def differences(one, another):
    return {key: (one.get(key), another.get(key)) for key in one | another if one.get(key) != another.get(key)}


def try_each(disturb, scene, points):
    """One run tells of every point that fails."""
    faults = []
    for point in points:
        try:
            disturb(scene, *point)
        except AssertionError as error:
            faults.append(f"{point}: {str(error).partition(chr(10) + 'assert ')[0]}")
    if faults:
        pytest.fail("\n\n".join(faults), pytrace=False)


def busy_shop(checkout, files=None):
    """The shop, with a stash, and staged, unstaged and untracked work."""
    checkout.root.with_name("lanes").mkdir()
    (Path.home() / "lanes").symlink_to(checkout.root.with_name("lanes"))  # a scripted lane is not on trial here
    checkout.commit(FILES | {"notes.txt": "committed\n"} | (files or {}))
    checkout.make_venv()
    checkout.write({"notes.txt": "stashed\n"})
    checkout.git("stash", "-q")
    checkout.stage({"notes.txt": "staged\n"})
    checkout.write({"notes.txt": "unstaged\n", "untracked.txt": "untracked\n"})


def stage_bug(checkout):
    busy_shop(checkout)
    ScriptedLane(review=[step(found(CLAIM), when=f"+    return items[start : {BUG}"), CLEAN], verify=PROOF)
    checkout.aunx("hooks", "install").exits(0)
    checkout.stage({PATH: BUGGY + "\n\nDEFAULT_SIZE = 20\n"})


def blocked(checkout):
    stage_bug(checkout)
    return finding_id(checkout.run(*COMMIT).exits(1).output)


def block(checkout):
    stage_bug(checkout)
    return Scene(checkout, COMMIT, 1, "CONFIRMED")


def fix(checkout):
    return Scene(checkout, ("aunx", "fix", blocked(checkout)), 0, "")


def accept(checkout):
    checkout.aunx("fix", blocked(checkout)).exits(0)
    return Scene(checkout, COMMIT, 0, "FIXED")


def write_fix(checkout, files=None):
    busy_shop(checkout, {PATH: BUGGY} | (files or {}))
    checkout.write({PATH: GOOD, "tests/test_claim.py": PROOF["test"]})


def prove(checkout):
    write_fix(checkout)
    return Scene(checkout, ("aunx", "prove", "--record"), 0, "CONFIRMED")


def red_gate(checkout):
    """All holds but a record whose patch does not put the bug back, which only a whole replay can tell."""
    write_fix(checkout, {"ACCEPTANCE_CHECKS.json": A_CHECK})
    [record] = checkout.aunx("prove", "--record", "--json").exits(0).json["records"]
    checkout.write({record: checkout.read(record).replace(BUG, "start + size + 0]")})
    return Scene(checkout, ("aunx", "gate", "--base", "HEAD", "--sarif", ".git/report.sarif"), 1, "Gate FAILED")


def red_gate_under_pytest(checkout):
    scene = red_gate(checkout)
    lean = ("env", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", "pytest", "-paunx", "--capture=sys")  # no files of its own
    scene.argv = (*lean, "--aunx-gate", "--aunx-base=HEAD", "ACCEPTANCE_CHECKS.json")
    return scene


def init(checkout):
    busy_shop(checkout, {"pyproject.toml": "# mine\n", "CLAUDE.md": "Mine.\n"})
    checkout.write({".git/hooks/pre-commit": "#!/bin/sh\necho mine\n"})
    (checkout.root / ".git/hooks/pre-commit").chmod(0o755)
    return Scene(checkout, ("aunx", "init", "--yes", "--ais", "claude-code,codex", "--apply-snippets"), 0, "aunx gate")


def wave(checkout):
    slices = [
        {"id": id, "task": f"Write module {id}.", "files": [f"{id}.py"], "checks": [f"test -s {id}.py"], "needs": needs}
        for id, needs in (("a", []), ("b", []), ("c", ["a"]))
    ]
    plan = "".join("[[slice]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in one.items()) for one in slices)
    busy_shop(checkout, {"PLAN.toml": plan})
    builds = [step("Done.", when=f"Write module {id}.", write={f"{id}.py": f"{id} = 1\n"}) for id in "abc"]
    ScriptedLane(build=builds, review=CLEAN)
    return Scene(checkout, WAVE, 0, "PASS")
