import pytest
from hypothesis import given
from hypothesis import strategies as st

from aunx import change
from aunx.errors import AunxError

TEN = "".join(f"line {n}\n" for n in range(1, 11))


def staged(checkout):
    return {file.path: file for file in change.staged(checkout.project.repo).files}


def test_first_commit_has_every_line_added(checkout):
    checkout.stage({"a.py": "one\ntwo"})
    assert list(staged(checkout)["a.py"].added()) == [(1, "one"), (2, "two")]


def test_each_kind_of_change(checkout):
    checkout.commit({"edit.py": TEN, "gone.py": "x = 1\n", "old.py": TEN.upper(), "logo.png": b"\x89PNG\0\0\0\0"})
    checkout.stage(
        {
            "edit.py": TEN.replace("line 3\n", "").replace("line 7", "seven"),
            "gone.py": None,
            "old.py": None,
            "né w\n.py": TEN.upper() + "more\n",
            "logo.png": b"\x89PNG\0\0\0\1",
        }
    )
    files = staged(checkout)
    assert list(files["edit.py"].removed()) == [(3, "line 3"), (7, "line 7")]
    assert list(files["edit.py"].added()) == [(6, "seven")]
    assert list(files["gone.py"].removed()) == [(1, "x = 1")]
    assert (files["né w\n.py"].old_path, list(files["né w\n.py"].added())) == ("old.py", [(11, "more")])
    assert files["logo.png"].opaque == "binary"


def test_hostile_diff_settings_and_a_nul_byte_hide_nothing(checkout, monkeypatch):
    checkout.commit({"a.py": TEN, ".gitattributes": "*.py -diff\n"})
    settings = {"diff.external": "true", "diff.noprefix": "true", "color.ui": "always", "core.bigFileThreshold": "1"}
    for key, value in (settings | {"diff.interHunkContext": "9"}).items():
        checkout.git("config", key, value)
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u9")
    checkout.stage({"a.py": TEN.replace("line 2", "two\0").replace("line 5", "five")})
    assert list(staged(checkout)["a.py"].added()) == [(2, "two\0"), (5, "five")]


def test_a_file_over_the_limit_is_listed_without_text(checkout, monkeypatch):
    monkeypatch.setattr(change, "MAX_FILE_BYTES", 100)
    checkout.commit({"big.txt": TEN * 2, "small.txt": TEN})
    checkout.stage({"big.txt": TEN * 3, "small.txt": TEN + "end\n"})
    files = staged(checkout)
    assert (files["big.txt"].opaque, list(files["small.txt"].added())) == ("too large", [(11, "end")])


def test_of_a_merge_only_the_resolution_remains(checkout):
    checkout.commit({"a.py": TEN})
    checkout.git("checkout", "-qb", "other")
    checkout.commit({"a.py": TEN.replace("line 2\n", "theirs\n").replace("line 9", "nine"), "b.py": "b\n"})
    checkout.git("checkout", "-q", "main")
    checkout.commit({"a.py": TEN.replace("line 2\n", "ours\n")})
    checkout.run("git", "merge", "other").exits(1)
    checkout.stage({"a.py": TEN.replace("line 2\n", "both\n").replace("line 9", "nine")})
    assert {path: list(file.added()) for path, file in staged(checkout).items()} == {"a.py": [(2, "both")]}


def test_a_base_missing_from_a_shallow_clone_names_a_fetch_that_works(checkout, tmp_path):
    checkout.commit({"a": "1\n"})
    checkout.git("checkout", "-qb", "topic")
    checkout.commit({"b": "1\n"})
    clone = checkout.clone(tmp_path / "clone", "--depth=1")
    with pytest.raises(AunxError, match="origin/main is not in this clone") as raised:
        change.since(clone.project.repo, "origin/main")
    clone.run("sh", "-c", str(raised.value).partition("with: ")[2]).exits(0)
    assert [file.path for file in change.since(clone.project.repo, "origin/main").files] == ["b"]


texts = st.lists(st.sampled_from(["a\n", "b\r\n", "\n", "@@ -1 +1 @@\n", "c\x0c\n", "d\r"]), max_size=8).map("".join)


@given(old=texts, new=texts)
def test_unchanged_lines_are_the_same_on_both_sides(checkout, old, new):
    repo = checkout.project.repo

    def tree(text):
        blob = repo.text("hash-object", "-w", "--stdin", stdin=text.encode())
        return repo.text("mktree", stdin=f"100644 blob {blob}\tf\n".encode())

    for file in change.between(repo, tree(old), tree(new)).files:
        removed, added = dict(file.removed()), dict(file.added())
        kept_old = [line for n, line in enumerate(change.split_lines(old), 1) if n not in removed]
        kept_new = [line for n, line in enumerate(change.split_lines(new), 1) if n not in added]
        assert kept_old == kept_new
