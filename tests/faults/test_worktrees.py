"""Two commits at once, in linked worktrees that share a cache, hooks and an object store."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults.scenes import COMMIT, stage_bug
from tests.review.shop import BUGGY, GOOD, PATH, committed, finding_id
from tests.support import Checkout, needs_sandbox

# Holds each commit until the other is at its hook too.
MEET = """#!/bin/sh
touch "$HOME/$ROUND-${PWD##*/}"
until [ -e "$HOME/$ROUND-project" ] && [ -e "$HOME/$ROUND-linked" ]; do sleep 0.01; done
"""


def commit_at_once(name, *checkouts):
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda checkout: checkout.run(*COMMIT, env={"ROUND": name}), checkouts))


@needs_sandbox
@pytest.mark.parametrize("theirs", ["DEFAULT_SIZE = 20", "MOST_PAGES = 9"], ids=["the same change", "another"])
def test_each_commit_gets_its_own_verdict_and_its_own_proof(checkout, tmp_path, home, theirs):
    checkout.write({".git/hooks/pre-commit": MEET})
    (checkout.root / ".git/hooks/pre-commit").chmod(0o755)
    stage_bug(checkout)
    checkout.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Checkout(tmp_path / "linked")
    linked.stage({PATH: f"{BUGGY}\n\n{theirs}\n", "notes.txt": "staged\n"})

    ours, others = (finding_id(ran.exits(1).output) for ran in commit_at_once("both-buggy", checkout, linked))

    checkout.aunx("fix", ours).exits(0)
    fixed, unfixed = commit_at_once("one-fixed", checkout, linked)
    assert "FIXED" in fixed.exits(0).output
    assert finding_id(unfixed.exits(1).output) == others

    linked.aunx("fix", others).exits(0)
    linked.run(*COMMIT, env={"ROUND": "one-fixed"}).exits(0)
    for each, id in ((checkout, ours), (linked, others)):
        assert committed(each) == [
            f".aunx/findings/{id}.toml",
            "notes.txt",
            PATH,
            f"tests/regressions/test_paging_{id}.py",
        ]
        assert each.read(PATH).startswith(GOOD)
    assert (checkout.read("notes.txt"), linked.git("status", "--short")) == ("unstaged\n", "")
    assert list((home.parent / "tmp").iterdir()) == []
