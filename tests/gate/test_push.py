"""The pre-push hook, through real `git push`."""

import pytest

from tests.gate.projects import BUGGY, CHECKS, FIXED, checks
from tests.support import ScriptedLane

RUNNER_CONFIG = """
repos:
  - repo: local
    hooks:
      - {id: aunx-gate, name: gate, entry: aunx-gate, language: system, stages: [pre-push],
         pass_filenames: false, always_run: true}
"""
CLAIMS = checks(built="test -f built", tracked="git grep -q . -- aunx.toml && git diff --quiet HEAD -- aunx.toml")


@pytest.fixture
def remote(checkout, tmp_path):
    checkout.git("init", "-q", "--bare", tmp_path / "remote.git")
    checkout.git("remote", "add", "origin", tmp_path / "remote.git")
    checkout.commit({"aunx.toml": "# on", CHECKS: CLAIMS, "built": "", ".pre-commit-config.yaml": RUNNER_CONFIG})


def push(checkout, *refs, **options):
    return checkout.run("git", "push", "origin", *refs, **options)


def branch(checkout, name, *commits):
    checkout.git("switch", "-qc", name)
    for edits in commits:
        checkout.commit(edits)
    checkout.git("switch", "-q", "main")


@pytest.mark.parametrize(
    "host", ["aunx hooks install aunx-gate", "pre-commit install -t pre-push", "prek install -t pre-push"]
)
def test_it_judges_the_pushed_commits_whatever_is_checked_out(checkout, remote, host):
    checkout.run(*host.split()).exits(0)
    push(checkout, "main").exits(0)
    branch(checkout, "cheat", {"built": None, CHECKS: checks(easy="true")}, {"later": "x"})
    branch(checkout, "honest", {"feature": "x"})
    assert "FAIL (weakened) check built" in push(checkout, "cheat").exits(1).output
    checkout.commit({"built": None, "aunx.toml": "broken"})
    push(checkout, "honest").exits(0)
    assert checkout.git("status", "--porcelain") == ""


def test_a_plain_hook_sees_every_ref_and_takes_waivers_from_the_environment(checkout, remote):
    push(checkout, "main").exits(0)
    checkout.aunx("hooks", "install", "aunx-gate").exits(0)
    branch(checkout, "good", {"feature": "x"})
    branch(checkout, "weak", {"built": None, CHECKS: checks(easy="true")})
    push(checkout, "good", "weak").exits(1)
    push(checkout, "weak", env={"AUNX_WAIVE": "built"}).exits(0)
    # Neither a second push nor one to the default branch clears it.
    checkout.git("switch", "-q", "weak")
    checkout.commit({"later": "x"})
    push(checkout, "weak").exits(1)
    push(checkout, "weak:main").exits(1)
    checkout.git("tag", "-am", "old", "v1", "origin/weak")
    assert "aunx gate" not in push(checkout, "v1", ":weak").exits(0).output


def test_uncommitted_work_does_not_stand_in_for_the_commit(checkout, remote):
    checkout.aunx("hooks", "install", "aunx-gate").exits(0)
    checkout.commit({"built": None})
    checkout.write({"built": ""})
    assert "FAIL check built" in push(checkout, "main").exits(1).output


def test_run_by_hand_it_says_what_to_run_instead(checkout):
    assert "run `aunx gate`" in checkout.run("aunx-gate").exits(2).stderr


def test_an_open_local_finding_stops_the_commits_that_have_its_code(checkout, remote):
    finding = {"file": "src/cart.py", "line": 2, "severity": "high", "title": "skips a price", "trigger": "[1, 2]"}
    test = "from cart import total\n\ndef test_total():\n    assert total([1, 2]) == 3\n"
    repair = [{"file": "src/cart.py", "old": "prices[1:]", "new": "prices"}]
    ScriptedLane(review={"findings": [finding]}, verify={"test": test, "repair": repair})
    checkout.make_venv()
    checkout.commit({"aunx.toml": 'ais = ["scripted"]', "src/cart.py": FIXED})
    push(checkout, "main").exits(0)
    checkout.aunx("hooks", "install", "aunx-gate").exits(0)
    branch(checkout, "innocent", {"feature": "x"})
    checkout.git("switch", "-qc", "buggy")
    checkout.stage({"src/cart.py": BUGGY})
    checkout.aunx("review").exits(1)
    checkout.commit({"more": "x"})
    assert "CONFIRMED (open) finding" in checkout.aunx("gate").exits(1).stdout
    push(checkout, "innocent").exits(0)
    checkout.git("switch", "-q", "main")
    assert "skips a price" in push(checkout, "buggy").exits(1).output
