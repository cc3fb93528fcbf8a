"""Real git runs the scripts. Most tests put a recorder in Python's place, to see exactly what it is given."""

import shutil
import sys
import venv

import pytest

from tests.install.support import aunx, program, snapshot
from tests.support import Checkout, fake_key

RUNNER_CONFIG = """
repos:
- repo: local
  hooks:
  - {id: %s, name: x, language: system, entry: sh -c 'echo runner >> "$HOME/log"', always_run: true}
"""


@pytest.fixture
def log(home, monkeypatch):
    """Takes the lines that hooks have logged. The recorder exits with $STATUS."""
    text = '#!/bin/sh\n[ "$2" = -c ] && exit\n{ echo "$*"; cat; } >> "$HOME/log"\nexit ${STATUS:-0}\n'
    monkeypatch.setattr(sys, "executable", str(program(home / "it's a $dir @HOOK@/python", text)))

    def take():
        (home / "log").touch()
        lines = (home / "log").read_text().splitlines()
        (home / "log").unlink()
        return lines

    return take


def commit(checkout, **env):
    return checkout.run("git", "commit", "--allow-empty", "-m", "x", env=env)


REVIEW = "-P -m aunx_hooks.review"


def test_the_default_is_review_at_commit_and_merge_in_every_worktree(checkout, log, tmp_path, capsys):
    before = snapshot(checkout.root)
    aunx("hooks", "install", "--dry-run")
    assert snapshot(checkout.root) == before
    aunx("hooks", "install")
    installed = snapshot(checkout.root)
    assert installed.keys() - before.keys() == {".git/hooks/pre-commit", ".git/hooks/pre-merge-commit"}
    aunx("hooks", "install")
    assert snapshot(checkout.root) == installed
    assert capsys.readouterr().out.endswith("Nothing to change.\n")

    commit(checkout, STATUS="3").exits(1)
    commit(checkout).exits(0)
    checkout.git("worktree", "add", "-b", "side", tmp_path / "linked")
    commit(Checkout(tmp_path / "linked")).exits(0)
    checkout.git("merge", "--no-ff", "side", "-m", "merge")
    assert log() == [REVIEW] * 4
    aunx("-C", tmp_path / "linked", "hooks", "uninstall")
    assert snapshot(checkout.root) == before


def test_earlier_hooks_keep_their_name_neighbours_arguments_input_and_exit_code(checkout, log, tmp_path):
    hooks = checkout.root / ".git/hooks"
    program(hooks / "lib.sh", 'note() { { echo "$*"; cat; } >> "$HOME/log"; }\n')
    # One dispatcher with no shebang, reached through relative links.
    program(hooks / "pre-commit", '. "${0%/*}/../../.git/hooks/lib.sh"; . "${0%/*}/lib.sh"; note "${0##*/}" "$@"')
    for name in ("commit-msg", "post-commit"):
        (hooks / name).symlink_to("pre-commit")
    python = "import os, sys\nopen(os.environ['HOME'] + '/log', 'a').write(sys.argv[1] + ' ' + sys.stdin.read())\n"
    program(hooks / "pre-push", f"#!/usr/bin/env python\n{python}sys.exit(int(os.environ.get('OWN', 0)))")
    before = snapshot(checkout.root)
    aunx("hooks", "install", "all")

    commit(checkout).exits(0)
    prove = f"-P -m aunx_hooks.prove {checkout.root}/.git/COMMIT_EDITMSG"
    assert log() == ["pre-commit", REVIEW, "commit-msg .git/COMMIT_EDITMSG", prove, "post-commit"]
    checkout.git("init", "--bare", tmp_path / "remote")
    checkout.git("remote", "add", "origin", tmp_path / "remote")
    checkout.run("git", "push", "origin", "main", env={"STATUS": "1"}).exits(1)
    ref = f"refs/heads/main {checkout.git('rev-parse', 'HEAD')} refs/heads/main {'0' * 40}"
    assert log() == [f"origin {ref}", f"-P -m aunx_hooks.gate origin {tmp_path}/remote", ref]
    checkout.run(hooks / "pre-push", "origin", "url", env={"OWN": "7"}, stdin="line\n").exits(7)
    assert log() == ["origin line"]
    aunx("hooks", "uninstall")
    assert snapshot(checkout.root) == before


def test_an_earlier_hook_finds_its_parts_once_and_keeps_what_it_writes(checkout, log):
    hooks = checkout.root / ".git/hooks"
    (hooks / "pre-commit.sample").unlink(missing_ok=True)
    parts = 'for part in $(find "$0.d" -type f) .git/hooks/pre-commit.*; do [ -d "$part" ] || "$part"; done'
    program(hooks / "pre-commit", f'#!/bin/sh\n{parts}\necho ran >> "${{0%/*}}/.count"\n')
    for name in ("pre-commit.d/a", "pre-commit.b"):
        program(hooks / name, f'#!/bin/sh\necho {name} >> "$HOME/log"\n')
    aunx("hooks", "install")
    for _ in range(2):
        commit(checkout).exits(0)
        assert log() == ["pre-commit.d/a", "pre-commit.b", REVIEW]
    assert checkout.read(".git/hooks/.count") == "ran\nran\n"


def test_a_hook_that_git_skipped_stays_skipped(checkout, log):
    checkout.write({".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n"})
    aunx("hooks", "install")
    commit(checkout).exits(0)
    assert log() == [REVIEW]


def test_a_hook_that_replaced_ours_is_chained_and_the_older_one_is_not_lost(checkout, log):
    hook = checkout.root / ".git/hooks/pre-commit"
    program(hook, '#!/bin/sh\necho old >> "$HOME/log"\n')
    aunx("hooks", "install")
    hook.rename(hook.with_name("moved"))
    program(hook, '#!/bin/sh\necho new >> "$HOME/log"\n.git/hooks/moved\n')
    aunx("hooks", "install")
    commit(checkout).exits(0)
    assert log() == ["new", REVIEW, REVIEW]
    assert "echo old" in checkout.read(".git/hooks/before-aunx.pre-commit.1")


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_a_runner_and_its_legacy_hook_run_first_and_survive_the_runners_reinstall(checkout, log, runner):
    checkout.commit({".pre-commit-config.yaml": RUNNER_CONFIG % "format"})
    program(checkout.root / ".git/hooks/pre-commit", '#!/bin/sh\necho own >> "$HOME/log"\n')
    checkout.run(runner, "install").exits(0)
    before = snapshot(checkout.root)
    aunx("hooks", "install")
    commit(checkout).exits(0)
    assert log() == ["own", "runner", REVIEW]

    checkout.run(runner, "install").exits(0)
    commit(checkout).exits(0)
    assert log() == ["own", REVIEW, "runner"]
    aunx("hooks", "install")
    commit(checkout).exits(0)
    assert log() == ["own", "runner", REVIEW]
    checkout.run(runner, "install").exits(0)
    aunx("hooks", "uninstall")
    assert snapshot(checkout.root) == before


def test_a_runner_that_lists_our_hook_is_left_to_run_it(checkout, capsys):
    checkout.commit({".pre-commit-config.yaml": RUNNER_CONFIG % "aunx-review"})
    checkout.run("prek", "install").exits(0)
    aunx("hooks", "install")
    assert "already run by your hook runner" in capsys.readouterr().out
    assert "generated by prek" in checkout.read(".git/hooks/pre-commit")
    assert "aunx_hooks.review" in checkout.read(".git/hooks/pre-merge-commit")


def test_projects_in_subfolders_share_one_hook(checkout, log):
    odd = "-it's {a} $(dir)"
    checkout.commit({f"{odd}/aunx.toml": "", "web/aunx.toml": ""})
    for folder in (odd, "web"):
        aunx("-C", checkout.root / folder, "hooks", "install")
    commit(checkout).exits(0)
    assert log() == [f"{REVIEW} -C ./{odd}/", f"{REVIEW} -C ./web/"]
    aunx("hooks", "uninstall")
    shutil.rmtree(checkout.root / odd)
    assert "runs at its top" in commit(checkout).exits(0).stderr
    assert log() == [REVIEW]


def test_a_hooks_path_in_the_work_tree_is_used_and_stays_out_of_commits(checkout, log):
    checkout.commit({".githooks/README": "hooks"})
    checkout.git("config", "core.hooksPath", ".githooks")
    before = snapshot(checkout.root)
    aunx("hooks", "install")
    commit(checkout).exits(0)
    assert (log(), checkout.git("status", "--porcelain")) == ([REVIEW], "")
    aunx("hooks", "uninstall")
    assert snapshot(checkout.root) == before


@pytest.mark.parametrize("kind", ["tracked", "linked", "shared", "husky", "off"])
def test_hooks_that_are_not_ours_to_edit_get_advice(checkout, tmp_path, capsys, kind):
    checkout.commit({".githooks/pre-commit": "#!/bin/sh\n", ".husky/_/h": ""})
    if kind == "linked":
        shutil.rmtree(checkout.root / ".git/hooks")
        (checkout.root / ".git/hooks").symlink_to("../.githooks")
    else:
        paths = {"tracked": ".githooks", "shared": tmp_path / "shared", "husky": ".husky/_", "off": "/dev/null"}
        checkout.git("config", "--global", "core.hooksPath", paths[kind])
    before = snapshot(tmp_path)
    aunx("hooks", "install", code=1)
    assert snapshot(tmp_path) == before
    assert "/pre-commit:  aunx-review || exit" in capsys.readouterr().err
    aunx("hooks", "install", "--force", code=0 if kind == "shared" else 1)
    assert (tmp_path / "shared/pre-commit").exists() == (kind == "shared")


def test_following_the_advice_satisfies_the_next_install(checkout, capsys):
    program(checkout.root / ".githooks/pre-commit", "#!/bin/sh\naunx-review || exit\n")
    checkout.git("add", ".githooks")
    checkout.git("config", "core.hooksPath", ".githooks")
    aunx("hooks", "install")
    aunx("hooks", "status")
    rows = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()[-4:]]
    assert rows == [
        f"aunx-review pre-commit run by {checkout.root}/.githooks/pre-commit",
        "aunx-review pre-merge-commit installed",
        "aunx-prove commit-msg not installed",
        "aunx-gate pre-push not installed",
    ]


def test_lines_added_to_our_hook_run_and_are_kept(checkout, log):
    aunx("hooks", "install")
    with (checkout.root / ".git/hooks/pre-commit").open("a") as hook:
        hook.write('echo added >> "$HOME/log"\n')
    aunx("hooks", "install")
    aunx("hooks", "uninstall")
    commit(checkout).exits(0)
    assert log() == [REVIEW, "added"]
    aunx("hooks", "uninstall", "--force")
    assert not (checkout.root / ".git/hooks/pre-commit").exists()


def test_without_aunx_the_hook_fails_closed_with_a_remedy(checkout, tmp_path, monkeypatch):
    venv.create(tmp_path / "bare", symlinks=True)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "bare/bin/python"))
    aunx("hooks", "install")
    assert "no longer has aunx.\nInstall pytest-aunx and run `aunx hooks install" in commit(checkout).exits(1).stderr
    shutil.rmtree(tmp_path / "bare")
    assert "is gone.\nInstall pytest-aunx and run `aunx hooks install" in commit(checkout).exits(1).stderr


@pytest.mark.parametrize("folder", [".", "back end"])
def test_the_real_review_sees_what_a_formatter_staged_and_cannot_be_shadowed(checkout, folder):
    shadow = {f"{place}/aunx_hooks/{name}.py": "" for place in {".", folder} for name in ("__init__", "review")}
    checkout.commit({f"{folder}/aunx.toml": "", f"{folder}/app.py": "x = 1\n", **shadow})
    formatter = f'#!/bin/sh\n[ -z "$ADD" ] || {{ echo "$ADD" >> "{folder}/app.py"; git add -u; }}\n'
    program(checkout.root / ".git/hooks/pre-commit", formatter)
    checkout.aunx("hooks", "install", cwd=folder).exits(0)
    checkout.write({f"{folder}/app.py": "x = 2\n"})
    checkout.git("commit", "-am", "clean")
    assert "app.py" in commit(checkout, ADD=f"key = '{fake_key('ghp_', 36)}'").exits(1).output


def test_an_unknown_hook_is_refused(checkout, capsys):
    aunx("hooks", "install", "aunx-lint", code=2)
    assert "the hooks are aunx-review, aunx-prove, aunx-gate" in capsys.readouterr().err
