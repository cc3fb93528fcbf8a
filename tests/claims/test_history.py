"""`once`, `changed` and `fails_before`."""

import json
import os

import pytest

from aunx.claims import done
from aunx.claims.before import exported
from aunx.claims.context import Context
from tests.claims.support import assert_verdicts, checks_text, done_text, judge, run_checks
from tests.claims.test_checks import aunx

LOG = {"id": "log", "claim": "The log names the flag", "file": "log.md", "contains": "--dry-run"}


def test_a_new_item_must_not_hold_at_the_base(checkout):
    base = checkout.commit({"log.md": "old", "wide": b"o\0", ".gitignore": "report.json"})
    checkout.write({"log.md": "old --dry-run", "wide": "new", "report.json": "{}", "tool": "#!/bin/sh\n"})
    os.chmod("tool", 0o755)
    later = checkout.commit({})
    cases = [
        ("MET", f"at the base {base[:12]}: log.md does not contain", LOG),
        ("NOT_MET", "already held at the base", {"file": "log.md", "contains": "old"}),
        ("NOT_MET", "does not contain", {"file": "log.md", "contains": "neither"}),
        ("UNVERIFIABLE", "could not be tried at the base", {"file": "wide", "contains": "new"}),
        ("MET", "there is no report.json", {"file": "report.json"}),
        ("MET", "not in the history", {"commit": later}),
        ("NOT_MET", "already held", {"commit": base}),
        ("MET", "exit 1", {"command": "grep -q dry log.md"}),
        ("MET", "ENOENT", {"command": ["./tool"]}),
        ("NOT_MET", "already held", {"command": "true"}),
        ("UNVERIFIABLE", "fails in a copy of today's files too", {"command": "git status"}),
    ]
    assert_verdicts([(verdict, words, item | {"fails_before": True}) for verdict, words, item in cases], base)


def test_a_new_check_must_not_pass_at_the_base(checkout):
    base = checkout.commit({"version": "1", ".gitignore": "dist/"})
    checkout.write({"version": "2"})
    new = {"fails_before": True}
    outcomes = run_checks(
        {"id": "build", "command": "mkdir -p dist; cp version dist/"},
        {"id": "real", "command": "grep 2 dist/version", "needs": ["build"], **new},
        {"id": "idle", "command": "test -e dist/version", "needs": ["build"], **new},
        {"id": "unbuilt", "command": "test -e dist/version", **new},
        {"id": "hangs", "command": "read v < version; [ $v = 2 ] || sleep 600", "timeoutMs": 2000, **new},
        base=base,
    )
    verdicts = [outcome.verdict for outcome in outcomes.values()]
    assert verdicts == ["PASS", "PASS", "FAIL", "UNVERIFIED", "UNVERIFIED"]
    assert outcomes["real"].evidence == f"exit 0; at the base {base[:12]}: exit 1\n2"
    assert checkout.read("dist/version") == "2"


@pytest.mark.parametrize(
    ("edit", "verdict"),
    [
        ({}, "MET"),
        ({"id": "renamed", "claim": "In other words"}, "MET"),
        ({"lacks": "TODO", "timeout": 9}, "MET"),
        ({"contains": "old"}, "NOT_MET"),
    ],
)
def test_only_another_probe_makes_an_item_new(checkout, edit, verdict):
    item = LOG | {"fails_before": True}
    base = checkout.commit({"log.md": "old --dry-run", "DONE.toml": done_text(item)})
    assert judge(base, **item | edit).verdict == verdict


@pytest.mark.parametrize(
    ("edit", "verdict"),
    [({"id": "renamed"}, "MET"), ({"claim": "Next"}, "NOT_MET"), ({"id": "next", "claim": "Next"}, "NOT_MET")],
)
def test_a_new_claim_cannot_live_off_a_retired_items_probe(checkout, edit, verdict):
    item = LOG | {"fails_before": True, "once": True}
    base = checkout.commit({"log.md": "--dry-run", "DONE.toml": done_text(item)})
    assert judge(base, **item | edit).verdict == verdict


def test_with_no_base_the_last_commit_serves_and_the_evidence_says_when_nothing_did(checkout):
    item = LOG | {"fails_before": True}
    checkout.write({"log.md": "--dry-run"})
    assert "fails_before was not tried, as there is no base" in judge(**item).evidence
    checkout.commit({"log.md": "--dry-run"})
    assert judge(**item).verdict == "NOT_MET"
    checkout.commit({"DONE.toml": done_text(item)})
    assert "fails_before was not tried, as there is no base" in judge(**item).evidence


def test_changed(checkout):
    names = ["same.md", "edited.md", "gone.md", "moved.md", "docs/a.md", "docs-old/b.md"]
    base = checkout.commit({name: name for name in names} | {".gitignore": "*.log"})
    checkout.git("mv", "moved.md", "there.md")
    checkout.commit({"docs-old/b.md": "committed"})
    checkout.write({"edited.md": "new", "gone.md": None, "new\tfolder/é.py": "", "x.log": "", "same.md": "same.md"})
    changed = ["edited.md", "./gone.md", "moved.md", "there.md", "docs-old/", "new\tfolder", "**/*.py"]
    unchanged = ["same.md", "docs", "docs/*.md", "x.log", "*.py", "*.toml", "never.md"]
    cases = [("MET", "changed since", {"changed": path}) for path in changed]
    assert_verdicts(cases + [("NOT_MET", "has not changed", {"changed": path}) for path in unchanged], base)
    assert_verdicts([("UNVERIFIABLE", "--base", {"changed": "edited.md"})])


@pytest.mark.parametrize(
    ("edit", "verdict"),
    [({}, "RETIRED"), ({"id": "next"}, "NOT_MET"), ({"claim": "Next"}, "NOT_MET"), ({"changed": "b"}, "NOT_MET")],
)
def test_only_an_untouched_item_retires(checkout, edit, verdict):
    item = {"id": "log", "claim": "Logged", "changed": "log.md"}
    outcome = judge(checkout.commit({"DONE.toml": done_text(item)}), **item | edit)
    assert (outcome.verdict, outcome.state == "retired") == (verdict, verdict == "RETIRED")


def test_adding_once_does_not_retire_a_standing_item(checkout):
    assert judge(checkout.commit({"DONE.toml": done_text(LOG)}), **LOG, once=True).verdict == "NOT_MET"


def test_the_life_of_a_once_item(checkout, tmp_path, monkeypatch, capsys):
    def verdicts(*options):
        for command in ("done", "checks"):
            aunx(command, "run", "--json", *options)
            yield json.loads(capsys.readouterr().out)["items"][0]["verdict"]

    checkout.commit({})
    checkout.git("config", "receive.denyCurrentBranch", "ignore")
    clone = checkout.clone(tmp_path / "clone")
    monkeypatch.chdir(clone.root)
    check = {"id": "a", "command": "false", "once": True}
    clone.write({"DONE.toml": done_text(LOG | {"once": True}), "ACCEPTANCE_CHECKS.json": checks_text(check)})
    assert [*verdicts()] == ["NOT_MET", "FAIL"]
    clone.git("add", ".")
    clone.commit({})
    assert [*verdicts()] == ["NOT_MET", "FAIL"]
    clone.git("push", "-q")
    assert [*verdicts()] == ["RETIRED", "RETIRED"]
    assert [*verdicts("--base", "HEAD~")] == ["NOT_MET", "FAIL"]
    clone.git("remote", "rename", "origin", "upstream")
    assert [*verdicts()] == ["RETIRED", "RETIRED"]
    clone.git("remote", "remove", "upstream")
    assert [*verdicts()] == ["NOT_MET", "FAIL"]  # nothing retires on a guess


def test_a_commit_is_judged_in_its_export_from_a_subfolder(checkout):
    items = [LOG | {"fails_before": True}, {"changed": "log.md"}, {"command": "grep dry log.md"}, {"changed": "other"}]
    base = checkout.commit({"sub/log.md": ""})
    head = checkout.commit({"sub/log.md": "--dry-run", "sub/DONE.toml": done_text(*items)})
    checkout.write({"sub/log.md": "", "sub/other": ""})
    project = checkout.project
    with exported(project, head) as there:
        context = Context(project, base, root=there.root, head=head)
        outcomes = done.run_file(done.load(checkout.root / "sub/DONE.toml", project), context)
    assert [outcome.verdict for outcome in outcomes] == ["MET", "MET", "MET", "NOT_MET"]
    assert outcomes[0].file == "sub/DONE.toml"
