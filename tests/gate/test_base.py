import json
import shlex
from types import SimpleNamespace

import pytest

from aunx.base import find_base
from aunx.errors import AunxError
from aunx.project import Project

ZEROS = "0" * 40


@pytest.fixture
def history(checkout, tmp_path):
    """`main` and `topic` part at `fork`; the clone has `topic` checked out."""
    first, fork = checkout.commit({"a": "1"}), checkout.commit({"a": "2"})
    checkout.git("switch", "-qc", "topic")
    pushed, tip = checkout.commit({"b": "1"}), checkout.commit({"b": "2"})
    checkout.git("switch", "-q", "main")
    main = checkout.commit({"a": "3"})
    clone = checkout.clone(tmp_path / "clone")
    clone.git("switch", "-q", "topic")
    return SimpleNamespace(clone=clone, first=first, fork=fork, pushed=pushed, tip=tip, main=main)


@pytest.fixture
def base_under(monkeypatch, tmp_path):
    def find(clone, event=None, flag=None, **variables):
        with monkeypatch.context() as patch:
            if event is not None:
                (tmp_path / "event.json").write_text(json.dumps(event))
                variables["GITHUB_EVENT_PATH"] = str(tmp_path / "event.json")
            for name, value in variables.items():
                patch.setenv(name, value)
            return find_base(clone.project, flag)

    return find


def push(branch, before):
    return {"ref": f"refs/heads/{branch}", "before": before, "repository": {"default_branch": "main"}}


def test_the_flag_then_ci_then_the_default_branch_when_ahead_of_it(history, base_under):
    clone = history.clone
    assert base_under(clone, flag=history.pushed, GITHUB_BASE_REF="main") == history.pushed
    assert base_under(clone) == history.fork
    clone.git("remote", "set-head", "origin", "--delete")
    clone.git("remote", "rename", "origin", "upstream")
    assert base_under(clone) == history.fork
    clone.git("switch", "-q", "main")
    assert base_under(clone) is None


def test_no_base_outside_git_before_a_commit_or_with_no_remote(checkout, tmp_path):
    assert find_base(Project.find(tmp_path)) is None
    assert find_base(checkout.project) is None
    checkout.commit({"a": "1"})
    assert find_base(checkout.project) is None


def test_github_events(history, base_under):
    clone = history.clone
    assert base_under(clone, GITHUB_BASE_REF="main") == history.fork
    assert base_under(clone, {"merge_group": {"base_sha": history.pushed}}) == history.pushed
    # A second push to a topic branch must not clear what the first one did.
    assert base_under(clone, push("topic", history.pushed)) == history.fork
    assert base_under(clone, push("topic", ZEROS)) == history.fork
    assert base_under(clone, push("topic", history.pushed), GITHUB_REF_PROTECTED="true") == history.pushed
    clone.git("switch", "-q", "main")
    assert base_under(clone, push("main", history.first)) == history.first
    assert base_under(clone, push("main", ZEROS)) is None
    assert base_under(clone, {"schedule": "0 0 * * *"}) is None


def test_a_pull_requests_merge_is_held_against_the_branch_and_not_the_stale_payload(history, base_under):
    clone = history.clone
    clone.git("switch", "-q", "--detach", "origin/main")
    clone.git("merge", "-q", "--no-edit", "topic")
    event = {"pull_request": {"base": {"ref": "main", "sha": history.fork}, "head": {"sha": history.tip}}}
    assert base_under(clone, event) == history.main
    clone.git("remote", "remove", "origin")
    assert base_under(clone, event) == history.main


def test_gitlab_pipelines(history, base_under):
    clone, request = history.clone, {"CI_MERGE_REQUEST_DIFF_BASE_SHA": history.first}
    assert base_under(clone, **request, CI_MERGE_REQUEST_TARGET_BRANCH_SHA="") == history.first
    assert base_under(clone, **request, CI_MERGE_REQUEST_TARGET_BRANCH_SHA=history.pushed) == history.pushed
    branch = {"CI_DEFAULT_BRANCH": "main", "CI_COMMIT_BEFORE_SHA": history.pushed}
    assert base_under(clone, **branch, CI_COMMIT_BRANCH="topic") == history.fork
    assert base_under(clone, **branch, CI_COMMIT_BRANCH="main") == history.pushed


def test_a_shallow_clone_has_no_base_until_one_is_named_and_the_fetch_it_names_works(
    history, checkout, tmp_path, base_under
):
    assert base_under(checkout.clone(tmp_path / "default", "--depth=1")) is None
    shallow = checkout.clone(tmp_path / "shallow", "--depth=1", "--branch=topic")
    with pytest.raises(AunxError, match="fetch it with: git fetch") as error:
        base_under(shallow, GITHUB_BASE_REF="main")
    shallow.run(*shlex.split(str(error.value).partition("with: ")[2])).exits(0)
    assert base_under(shallow, GITHUB_BASE_REF="main") == history.fork


def test_a_fork_does_not_answer_for_what_upstream_has_merged(history, base_under):
    clone = history.clone
    clone.git("update-ref", "refs/remotes/upstream/main", history.pushed)
    assert base_under(clone) == history.pushed
    clone.git("update-ref", "refs/remotes/upstream/main", history.first)
    assert base_under(clone) == history.fork
    clone.git("merge", "-q", "origin/main")  # the fork has work of its own, which a change must answer to
    clone.git(
        "update-ref",
        "refs/remotes/upstream/main",
        newest := clone.git("commit-tree", "-p", history.tip, "-m", "x", "HEAD^{tree}"),
    )
    clone.git("merge", "-q", newest)
    assert base_under(clone) == history.main


def test_develop_is_the_default_branch_of_a_remote_that_names_none(history, base_under):
    clone = history.clone
    clone.git("remote", "set-head", "origin", "--delete")
    clone.git("update-ref", "refs/remotes/origin/develop", history.pushed)
    assert base_under(clone) == history.fork
    clone.git("update-ref", "-d", "refs/remotes/origin/main")
    assert base_under(clone) == history.pushed
