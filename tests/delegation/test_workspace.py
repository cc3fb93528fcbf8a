"""What a lane's copy holds, and what is collected from it."""

import subprocess

import pytest

from aunx.delegation.workspace import workspace
from aunx.proof import ledger
from tests.delegation.conftest import checks, failed, shell_lane
from tests.support import Checkout, ScriptedLane, step

SECRET = "Zebulon owes a great deal of money"
GO = ("delegate", "Make greet return hello", "--yes", "--json")


@pytest.fixture(autouse=True)
def project(checkout):
    record = ledger.Record(id="f1", title="t", verdict="CONFIRMED", state="dismissed", undo=f"+{SECRET}")
    checkout.commit({"customers/old.txt": f"{SECRET}, once"}, f"Note that {SECRET}")
    checkout.commit(
        {
            "aunx.toml": 'main = "maker"\nais = ["maker", "critic"]\nprivate = ["customers/**", "vault/"]\n',
            "customers/old.txt": None,
            "customers/list.txt": SECRET,
            "docs/copy.txt": SECRET,
            ".aunx/findings/f1.toml": ledger.dumps(record),
            ".gitignore": "vault/\nnotes.py\n",
            "app.py": "greeting = ''\n",
            "ACCEPTANCE_CHECKS.json": checks(greets="grep -q hello app.py && test -s customers/list.txt"),
        }
    )
    checkout.write({"vault/data.py": SECRET, "notes.py": SECRET, "draft.txt": SECRET})


def collected(checkout, script, local=False):
    with workspace(checkout.project, checkout.git("rev-parse", "HEAD"), local=local) as copy:
        subprocess.run(["sh", "-ec", script], cwd=copy.folder, env=copy.env, check=True)
        edits, refused, _ = copy.collect()
        return copy.keep(edits, "work"), sorted(edits), refused


def test_a_remote_lane_finds_nothing_private_and_no_way_back(aunx, checkout, critic, home):
    (checkout.root / "door").symlink_to(checkout.root / "customers")
    checkout.git("add", "door")
    checkout.commit({})
    checkout.git("gc", "-q")
    shell_lane(
        """
        git status --porcelain > $OUT/status; git fsck > $OUT/fsck 2>&1
        { find . -print; find -L . -type f -not -path './.git/objects/*' -exec cat {} +; git remote -v; git log --all -p
          git cat-file --batch-all-objects --batch; } > $OUT/seen
        echo 'greeting = "hello"' > app.py
        """
    )
    result = aunx(*GO).exits(0).json
    seen = (home / "seen").read_text(errors="replace")
    assert "greeting = ''" in seen
    assert not [text for text in (SECRET, "./customers", "alternates", "door", str(checkout.root)) if text in seen]
    assert (home / "status").read_text() + (home / "fsck").read_text() == ""
    assert SECRET not in critic.sent + "".join(path.read_text() for path in home.glob("prompt-*"))
    assert checkout.git("diff", "--name-only", "HEAD", result["branch"]) == "app.py"


def test_a_local_lane_gets_private_files_and_its_private_work_stays_local(aunx, checkout, critic):
    work = step("Done.", write={"app.py": "greeting = 'hello'\n", "customers/list.txt": "Paid."})
    maker = ScriptedLane("maker", local=True, research="r", plan="p", build=work, review={"findings": []})
    result = aunx("delegate", "Mark customers/list.txt as paid, and greet", *GO[2:]).exits(0).json
    assert (result["files"], result["reviewers"], result["self_check"]) == (
        ["app.py", "customers/list.txt"],
        ["maker"],
        True,
    )
    assert SECRET in maker.calls("plan")[0]["prompt"]
    assert not critic.calls()


def test_a_lane_that_writes_a_private_path_fails(aunx, checkout, critic):
    shell_lane("echo hello > app.py; mkdir customers; echo mine > customers/list.txt")
    result = aunx(*GO, "--waive", "private").exits(1).json
    assert (result["verdict"], failed(result)) == ("FAIL", ["private"])
    assert checkout.git("show", f"{result['branch']}:customers/list.txt") == SECRET


@pytest.mark.parametrize(
    ("script", "refused"),
    [
        ("mkdir Customers; touch Customers/new.txt", "Customers/new.txt"),
        ("touch customers", "customers"),
        ("ln -s app.py customers", "customers"),
        ("mkdir -p docs/copy.txt; touch docs/copy.txt/x", "docs/copy.txt/x"),
        ("mkdir vault; touch vault/data.py", "vault/data.py"),
    ],
)
def test_no_spelling_reaches_what_was_withheld(checkout, script, refused):
    assert collected(checkout, script)[1:] == ([], [refused])


def test_what_a_lane_plants_in_git_is_never_run(checkout, home):
    plant = f"""
        printf '#!/bin/sh\\ntouch {home}/ran\\ncat\\n' > "$PWD/.git/trap"
        chmod +x .git/trap; mkdir -p .git/hooks .git/info
        for hook in pre-commit post-index-change reference-transaction; do cp .git/trap .git/hooks/$hook; done
        for key in core.fsmonitor filter.x.clean filter.x.smudge diff.external uploadpack.packObjectsHook; do
            git config $key "$PWD/.git/trap"
        done
        echo '* filter=x' > .git/info/attributes
    """
    commit, files, _ = collected(
        checkout,
        f"""
        echo committed > one.py; git add -A; git commit -qm one
        git init -q inner; (cd inner; echo nested > two.py; git add -A; git commit -qm two; {plant})
        echo '* filter=x' > .gitattributes; echo uncommitted > app.py; chmod +x app.py; rm .gitignore
        mkdir __pycache__; touch __pycache__/app.pyc
        {plant}
        """,
    )
    assert files == [".gitattributes", ".gitignore", "app.py", "inner/two.py", "one.py"]
    assert checkout.git("show", f"{commit}:app.py") == "uncommitted"
    assert checkout.git("ls-tree", commit, "app.py").startswith("100755")
    assert not (home / "ran").exists()


def test_odd_names_line_ends_and_a_deleted_git_folder(checkout):
    checkout.commit({".gitattributes": "*.bat eol=crlf\n", "run.bat": "a\nb\n", "pkg/x.py": "x"})
    script = """rm -rf .git pkg; echo file > pkg; printf 'c\\r\\n' >> run.bat; touch ':x *' "$(printf 'a\\nb\\377')" """
    commit, files, refused = collected(checkout, script)
    assert (files, refused) == ([":x *", "a\nb\udcff", "pkg", "pkg/x.py", "run.bat"], [])
    assert checkout.project.repo.read(commit, "run.bat") == b"a\nb\nc\n"


def test_the_users_ignored_files_and_a_lanes_venv_are_not_collected(checkout):
    checkout.git("config", "core.ignoreStat", "true")
    script = "test -f notes.py; rm .gitignore; mkdir env; touch env/pyvenv.cfg env/x.py; echo 1 > app.py"
    assert collected(checkout, script, local=True)[1:] == ([".gitignore", "app.py"], [])


def test_a_plan_of_private_work_stays_private(aunx, critic):
    ScriptedLane("maker", local=True, plan=SECRET)
    again = aunx(*GO[:2], "--private", "--mode", "fast").exits(2).stderr.rpartition("run again with ")[2].split()
    assert "not local" in aunx(*GO[:2], *again, "--lane", "critic").exits(2).stderr


def test_a_submodule_can_be_read_but_not_changed(checkout, tmp_path):
    library = Checkout.create(tmp_path / "library")
    library.commit({"lib.py": "x = 1\n"})
    checkout.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "vendor")
    checkout.commit({})
    commit, files, refused = collected(checkout, "cp vendor/lib.py app.py; echo y > vendor/lib.py")
    assert (files, refused) == (["app.py"], ["vendor/lib.py"])
    assert checkout.git("diff", "--name-only", "HEAD", commit) == "app.py"


def test_in_the_copy_an_editable_install_leads_to_the_copy(checkout):
    checkout.commit({"src/shop.py": "price = 1\n"})
    checkout.make_venv()
    script = "echo 'price = 2' > src/shop.py; python -c 'import shop; assert shop.price == 2'; rm .venv; mkdir .venv"
    assert collected(checkout, script)[1] == ["src/shop.py"]


def test_a_project_in_a_subfolder_of_a_linked_worktree(aunx, checkout, critic, tmp_path, monkeypatch, home):
    checkout.commit({"svc/aunx.toml": 'main = "maker"\nais = ["maker", "critic"]\n', "svc/main.py": ""})
    checkout.git("worktree", "add", "-q", tmp_path / "linked")
    (home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    monkeypatch.chdir(tmp_path / "linked/svc")
    shell_lane("test ! -e ../customers || exit 1; echo 'x = 1' > main.py")
    assert aunx(*GO, "--verify", "test -s main.py").exits(0).json["files"] == ["svc/main.py"]
