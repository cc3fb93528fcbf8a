"""The action and the CI examples: valid by their schemas, and their scripts run for real."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.gate.projects import CHECKS, checks
from tests.support import ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
LINTERS = [path for name in ("actionlint", "shellcheck") if (path := shutil.which(name))]
BASH = ("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c")
LABELS = "bug\naunx-waive:built\naunx-waive:$(touch owned) --json"


@pytest.mark.parametrize(
    ("schema", "path"),
    [
        ("github-actions", "action.yml"),
        ("github-workflows", "examples/ci/github.yml"),
        ("gitlab-ci", "examples/ci/gitlab.yml"),
    ],
)
def test_schemas(checkout, schema, path):
    checkout.run(sys.executable, "-m", "check_jsonschema", "--builtin-schema", f"vendor.{schema}", ROOT / path).exits(0)


@pytest.mark.skipif(not any(path.endswith("actionlint") for path in LINTERS), reason="actionlint is not on PATH")
def test_actionlint_accepts_the_example_and_the_actions_steps(checkout, home):
    for path in map(Path, LINTERS):
        (home / "bin" / path.name).symlink_to(path)
    example = (ROOT / "examples/ci/github.yml").read_text().replace("OWNER/pytest-aunx@COMMIT", "./")
    # actionlint reads an action's inputs but not its steps, so those are also given to it as a workflow's.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    steps = yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}})
    checkout.write({"action.yml": (ROOT / "action.yml").read_bytes(), ".github/workflows/steps.yml": steps})
    checkout.write({".github/workflows/gate.yml": example})
    checkout.run("actionlint").exits(0)
    checkout.write({".github/workflows/gate.yml": example.replace("label-prefix", "prefix")})
    assert 'input "prefix" is not defined' in checkout.run("actionlint").exits(1).output


@pytest.fixture
def weakened(checkout):
    """A pull request's merge commit that drops a failing check. Returns the base's id."""
    checkout.commit({"old": "1"})
    base = checkout.commit({CHECKS: checks(built="test -f built"), "built": ""})
    checkout.git("switch", "-qc", "topic")
    checkout.commit({CHECKS: checks(easy="true"), "built": None})
    checkout.git("switch", "-q", "--detach", "main")
    checkout.git("merge", "-q", "--no-ff", "--no-edit", "topic")
    checkout.git("update-ref", "refs/pull/7/merge", "HEAD")
    return base


@pytest.fixture
def run_action(checkout, weakened, tmp_path, home):
    """Runs the steps after the install, in a clone made as actions/checkout makes it."""
    runner = type(checkout).create(tmp_path / "runner")
    runner.git("remote", "add", "origin", checkout.root.as_uri())
    runner.git("fetch", "-q", "--depth=1", "origin", "+refs/pull/7/merge:refs/remotes/pull/7/merge")
    runner.git("checkout", "-q", "refs/remotes/pull/7/merge")
    (tmp_path / "aunx").symlink_to(Path(sys.executable).parent.parent)
    (home / "bin/gh").write_text(f'#!/bin/sh\necho "$2" > {tmp_path}/asked\necho "$ANSWER"\n')
    (home / "bin/gh").chmod(0o755)

    def run(name, event, **given):
        (tmp_path / "event.json").write_text(json.dumps(event))
        paths = {
            "RUNNER_TEMP": "",
            "GITHUB_OUTPUT": "out",
            "GITHUB_STEP_SUMMARY": "summary",
            "GITHUB_EVENT_PATH": "event.json",
        }
        env = {name: os.path.join(tmp_path, path) for name, path in paths.items()}
        env |= {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": name, "GITHUB_REPOSITORY": "o/r", "GITHUB_SHA": "abc"}
        env |= {"BRANCH": "main", "PREFIX": ACTION["inputs"]["label-prefix"]["default"]} | given
        *first, last = (runner.run(*BASH, step["run"], env=env) for step in ACTION["runs"]["steps"][1:])
        assert [ran.output for ran in first if ran.returncode] == []
        assert runner.git("status", "--porcelain") == ""
        return last

    return run


def test_the_action_fetches_the_base_and_takes_waivers_from_labels(run_action, tmp_path):
    event = {"pull_request": {"base": {"ref": "main"}}}
    assert "::error title=aunx gate%3A FAIL (weakened) built" in run_action("pull_request", event).exits(1).stderr
    assert "## aunx gate: FAILED" in (tmp_path / "summary").read_text()
    assert all(os.path.getsize(line.partition("=")[2]) for line in (tmp_path / "out").read_text().splitlines())
    run_action("pull_request", event, LABELS=LABELS).exits(0)


def test_the_waiver_follows_the_change_through_the_queue_and_the_merge(run_action, weakened, tmp_path):
    queued = {"QUEUED": f"refs/heads/gh-readonly-queue/main/pr-7-{weakened}"}
    run_action("merge_group", {"merge_group": {"base_sha": weakened}}, **queued, ANSWER="bug").exits(1)
    run_action("merge_group", {"merge_group": {"base_sha": weakened}}, **queued, ANSWER=LABELS).exits(0)
    assert (tmp_path / "asked").read_text() == "repos/o/r/pulls/7\n"
    run_action("push", {"before": weakened}, BEFORE=weakened, ANSWER=LABELS).exits(0)
    assert (tmp_path / "asked").read_text() == "repos/o/r/commits/abc/pulls\n"


def test_the_gitlab_job(checkout, weakened):
    (script,) = yaml.safe_load((ROOT / "examples/ci/gitlab.yml").read_text())["gate"]["script"]
    env = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": weakened}
    checkout.run(*BASH, script, env=env).exits(1)
    assert "<failure" in checkout.read("gate.xml")
    checkout.run(*BASH, script, env=env | {"CI_MERGE_REQUEST_LABELS": LABELS.replace("\n", ",")}).exits(0)
    assert not (checkout.root / "owned").exists()
