import glob
import os
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from aunx.claims.paths import Tree, covers
from tests.claims.support import assert_verdicts, judge


def test_text(checkout):
    checkout.write({"log.md": b"\xef\xbb\xbf# Log\r\n--dry-run\r\n--dry-run\r\n", "empty": "", "app/[id].tsx": "page"})
    log = {"file": "log.md"}
    assert_verdicts(
        [
            ("MET", "log.md", log),
            ("MET", "app", {"file": "app"}),
            ("MET", "", {"file": "app/[id].tsx", "contains": "page"}),
            ("NOT_MET", "there is no gone.md", {"file": "gone.md"}),
            ("NOT_MET", "there is no log.md/x", {"file": "log.md/x"}),
            ("NOT_MET", "there is no gone.md", {"file": "gone.md", "lacks": "TODO"}),
            ("MET", "", log | {"contains": "Log\n--dry", "lacks": "TODO", "matches": r"\A# Log$"}),
            ("NOT_MET", "does not contain '--DRY'", log | {"contains": "--DRY"}),
            ("NOT_MET", "log.md:2 contains 'dry'", log | {"contains": "Log", "lacks": "dry"}),
            ("NOT_MET", "does not match", log | {"contains": "Log", "matches": "^dry"}),
            ("NOT_MET", "does not contain", {"file": "empty", "contains": "x"}),
            ("MET", "2 times", log | {"contains": "dry", "count": 2}),
            ("NOT_MET", "2 times", log | {"contains": "dry", "count": 1}),
            ("MET", "2 times", log | {"matches": "^--", "count": 2}),
            ("NOT_MET", "2 times", log | {"matches": "^--", "count": 0}),
            ("MET", "0 times", log | {"matches": "TODO", "count": 0}),
            ("MET", "none", {"file": "gone.md", "count": 0}),
            ("NOT_MET", "1 file", log | {"count": 0}),
        ]
    )


def test_an_accent_is_found_however_it_is_encoded(checkout):
    checkout.write({"one": "caf\u00e9", "two": "cafe\u0301"})
    assert_verdicts(
        [
            ("NOT_MET", "two:1", {"file": "two", "lacks": "caf\u00e9"}),
            ("MET", "", {"file": "one", "contains": "cafe\u0301", "matches": "cafe\u0301"}),
        ]
    )


def test_globs(checkout):
    checkout.write({"docs/a.md": "flag", "docs/deep/b.md": "other", ".github/c.md": "TODO", "dist/x.whl": b"\xff"})
    checkout.write({".venv/pyvenv.cfg": "", ".venv/d.md": "FIXME", "node_modules/e.md": "FIXME", ".gitignore": "dist"})
    Path("docs/loop").symlink_to("..")
    assert_verdicts(
        [
            ("MET", "dist/x.whl", {"file": "dist/*.whl", "count": 1}),
            ("NOT_MET", "1 file", {"file": "dist/*.whl", "count": 2}),
            ("NOT_MET", "there is no", {"file": "dist/*.tgz"}),
            ("NOT_MET", "there is no", {"file": "scr/**/*.py", "lacks": "TODO"}),
            ("NOT_MET", "there is no", {"file": "scr/*.py", "contains": "TODO", "count": 0}),
            ("NOT_MET", "there is no", {"file": "scr/*.py", "lacks": "TODO", "count": 0}),
            ("MET", "all 3 files", {"file": "**/*.md", "lacks": "FIXME"}),
            ("NOT_MET", ".github/c.md:1", {"file": "**/*.md", "lacks": "TODO"}),
            ("NOT_MET", "unless `any = true`", {"file": "docs/**", "contains": "flag"}),
            ("MET", "docs/a.md", {"file": "docs/**", "contains": "flag", "any": True}),
            ("NOT_MET", "does not contain", {"file": "docs/**", "contains": "nowhere", "any": True}),
            ("NOT_MET", "does not contain", {"file": "*", "contains": "only in DONE.toml", "any": True}),
            ("MET", "", {"file": ".venv/*.md", "contains": "FIXME"}),
        ]
    )


def test_what_cannot_be_read_lacks_nothing(checkout):
    checkout.write({"wide": "TODO".encode("utf-16-le"), "latin": b"caf\xe9 TODO", "folder/a": ""})
    os.mkfifo("pipe")
    Path("circle").symlink_to("circle")
    with Path("huge").open("w") as huge:
        huge.truncate(2**30)
    causes = {"wide": "not UTF-8", "latin": "not UTF-8", "folder": "not a regular", "pipe": "not a regular"}
    causes |= {"huge": "limit of 32 MiB", "circle": "levels of symbolic links", "[lw]*": "not UTF-8"}
    assert_verdicts([("UNVERIFIABLE", cause, {"file": name, "lacks": "TODO"}) for name, cause in causes.items()])


def test_keys(checkout):
    data = '{"totals": {"percent": 91.5, "ok": true, "n": 1, "text": "95", "nan": NaN}, "a.py": [{"x": [1, 2]}]}'
    checkout.write({"c.json": data, "p.toml": '[project]\nversion = "1.2"', "bad.json": "{", "c.yml": "a: 1"})
    json = {"file": "c.json"}
    assert_verdicts(
        [
            ("MET", '"1.2"', {"file": "p.toml", "key": "project.version", "equals": "1.2"}),
            ("NOT_MET", '"1.2"', {"file": "p.toml", "key": "project.version", "equals": 1.2}),
            ("MET", "91.5", json | {"key": "totals.percent", "at_least": 91.5}),
            ("NOT_MET", "91.5", json | {"key": "totals.percent", "at_least": 92}),
            ("MET", "true", json | {"key": "totals.ok"}),
            ("NOT_MET", "true", json | {"key": "totals.ok", "equals": False}),
            ("NOT_MET", "true", json | {"key": "totals.ok", "equals": 1}),
            ("NOT_MET", "1", json | {"key": "totals.n", "equals": 0}),
            ("MET", "1", json | {"key": "totals.n", "equals": 1.0}),
            ("NOT_MET", "not a number", json | {"key": "totals.ok", "at_least": 0}),
            ("NOT_MET", "not a number", json | {"key": "totals.text", "at_least": 0}),
            ("NOT_MET", "NaN", json | {"key": "totals.nan", "at_least": 0}),
            ("NOT_MET", "has no totals.n.deeper", json | {"key": "totals.n.deeper"}),
            ("MET", "", json | {"key": ["a.py", 0], "equals": {"x": [1, 2]}}),
            ("NOT_MET", "", json | {"key": ["a.py", 0], "equals": {"x": [True, 2]}}),
            ("NOT_MET", "has no", json | {"key": ["a.py", 1]}),
            ("NOT_MET", "not valid JSON", {"file": "bad.json", "key": "a"}),
            ("UNVERIFIABLE", "only JSON", {"file": "c.yml", "key": "a"}),
        ]
    )


def test_a_runaway_pattern_is_stopped_and_spoils_no_other(checkout):
    checkout.write({"text": "a" * 60 + "!"})
    assert_verdicts(
        [
            ("UNVERIFIABLE", "ran out of time", {"file": "text", "matches": "(a+)+$", "timeout": 0.1}),
            ("UNVERIFIABLE", "ran out of time", {"file": "text", "matches": "(a+)+$", "timeout": 0.1, "count": 0}),
            ("MET", "", {"file": "text", "matches": "a!$", "timeout": 60}),
        ]
    )


def test_evidence_is_redacted(checkout):
    checkout.write({"c.json": '{"key": "ghp_%s"}' % ("a1B2c3D4e5" * 4)})
    assert judge(file="c.json", key="key", equals="x").evidence == 'c.json has key = "[REDACTED]"'


def test_globs_agree_with_the_standard_library(checkout):
    names = ["x.py", "y.md", "a/x.py", "a/.b/y.md", "a/a/x.py", "b/a/ab.py"]
    checkout.write({f"tree/{name}": "" for name in names})
    folders = st.lists(st.sampled_from(["a", "b", "*", "**", "?", "[ab]", ".b"]), max_size=3)

    @given(folders, st.sampled_from(["*.py", "x.py", "?.*", "[!x]*.*"]))
    def agree(parts, last):
        pattern = "/".join([*parts, last])
        wanted = sorted({*glob.glob(pattern, root_dir="tree", recursive=True, include_hidden=True)} & {*names})
        assert Tree(Path("tree"), "DONE.toml").find(pattern) == wanted
        if last != "?.*":  # which also names the folder .b
            assert sorted(filter(covers(pattern), names)) == wanted

    agree()


def test_an_item_is_not_met_by_its_own_words():
    Path("a.md").write_bytes(b"one\r\n")
    assert_verdicts(
        [
            ("UNVERIFIABLE", "holds this very item", {"file": "DONE.toml", "contains": "anything"}),
            ("UNVERIFIABLE", "holds this very item", {"file": "./DONE.toml", "matches": "anything"}),
            ("NOT_MET", "occurs 1 time", {"file": "a.md", "matches": r"[^\r\n]+\r?\n", "count": 0}),
        ]
    )


def test_no_way_to_write_a_glob_hides_what_is_there(checkout):
    checkout.write({"src/a.orig": "", "src/a.egg-info/PKG-INFO": "", "app/legacy/old.py": ""})
    (checkout.root / "build/empty").mkdir(parents=True)
    cases = [
        ("NOT_MET", "PKG-INFO", "**/*.egg-info"),
        ("NOT_MET", "old.py", "**/legacy/"),
        ("MET", "none", "build/*"),
        ("NOT_MET", "src/a.orig", "src/*.{rej,orig}"),
        ("NOT_MET", "src/a.orig", "src/{b,a}.orig"),
        ("UNVERIFIABLE", "may not nest", "{b,{c,src}}/*"),
        ("UNVERIFIABLE", "more than 256", "{a,b}" * 40),
        ("NOT_MET", "src/a.orig", "**.orig"),
        ("UNVERIFIABLE", "write src/a.orig", "/src/a.orig"),
    ]
    assert_verdicts([(verdict, text, {"file": glob, "count": 0}) for verdict, text, glob in cases])
