import contextlib
import json
import shutil
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import ClassVar

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aunx.claims import done, done_file, fetch
from aunx.claims.probe import Found, Probe
from aunx.errors import AunxError
from aunx.process import side_by_side
from aunx.project import Project
from tests.claims.support import assert_verdicts, done_text, judge, run_done
from tests.claims.test_checks import aunx, meets
from tests.support import ROOT

FILE = Path(done.FILE_NAME)


def test_the_command_line(capsys):
    assert (aunx("done", "run"), aunx("done", "new"), aunx("done", "run")) == (2, 0, 1)
    assert "aunx done new" in capsys.readouterr().err
    FILE.write_text("")
    assert aunx("done", "run") == 2
    items = [{"file": "DONE.toml"}, {"claim": "It\nMET works", "command": "echo no; exit 1"}, {"claim": "It is nice"}]
    FILE.write_text(done_text(*items), encoding="utf-8-sig", newline="\r\n")
    assert aunx("done", "run") == 1
    assert capsys.readouterr().out.splitlines() == [
        "MET item-0: found DONE.toml",
        "NOT_MET item-1: It\\x0aMET works",
        "  expected  `echo no; exit 1` exits 0",
        "  found     exit 1",
        "            | no",
        "UNVERIFIABLE item-2: It is nice",
        "  expected  a probe",
        "  found     no probe is given; add one, or have the item waived",
        "3 items: 1 MET, 1 NOT_MET, 1 UNVERIFIABLE",
    ]
    Path("sub").mkdir()
    Path("sub/other.toml").write_text(done_text({"file": "other.toml"}))
    assert aunx("done", "run", "--json", "sub/other.toml") == 0
    report = json.loads(capsys.readouterr().out)
    assert report["passed"] is True
    assert report["items"][0].items() >= {"kind": "done", "id": "item-0", "verdict": "MET", "state": None}.items()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('file = "a"\ncontians = "x"', "item a: unknown key `contians`; did you mean `contains`"),
        ('file = "a"\nfailsBefore = true', "did you mean `fails_before`"),
        ('wheel = "a"', "if a plugin adds it"),
        ('contains = "x"', "`contains` needs a probe to go with it: `file` or `command` or `url`"),
        ('file = "a"\ncommand = "true"', "an item has one probe"),
        ('command = "true"\nlacks = "x"', "`lacks` does not go with `command`"),
        ('ask = true\nclaim = "c"\nfile = "a"\ncontains = "x"', "does not go with"),
        ('file = "a"\nequals = 1', "need a `key`"),
        ('file = "a"\ncontains = ""', "length >= 1"),
        ('file = "a"\nmatches = "("', "not a valid regular expression"),
        ('file = "a"\nkey = "k"\nat_least = -inf', "finite"),
        ('file = "a\\u0000"', "NUL"),
        ('file = "a"\nlacks = "\\r\\n"', "line ends read as"),
        ('file = "a"\nlacks = "\\ufeff"', "BOM"),
        ('file = "a"\ncontains = "\\r"\ncount = 0', "line ends read as"),
        ("file = 'a'\nmatches = '\\r$'\ncount = 0", "line ends read as"),
        ('file = "*"\nlacks = "x"\nany = true\ncount = 1', "not with `any`"),
        ('command = "true"\nexit = "0"', "Expected `int`"),
        ('url = "file:///etc/hostname"', "must start with http"),
        ('url = "http://example.invalid"\nfails_before = true', "cannot be tried at the base"),
        ('changed = "a"\nonce = false', "cannot be false"),
        ("fails_before = true", "no probe to try"),
        ('ask = false\nclaim = "c"', "can only be true"),
        ("ask = true", "needs a `claim`"),
        ('[[done]]\nid = "a"', "used twice"),
        ('[[done]]\nfile = "a"', "entry 2 needs an `id`"),
        ('[[Done]]\nid = "b"', "unknown key `Done`"),
        ("file = ", "not valid TOML"),
    ],
)
def test_a_mistake_is_an_error_and_not_an_item_that_passes(text, cause):
    with pytest.raises(AunxError) as error:
        done.parse(f'[[done]]\nid = "a"\n{text}', FILE, Project.find())
    assert str(error.value).startswith("DONE.toml: ")
    assert cause in str(error.value)


def test_any_table_is_an_item_or_an_error():
    kinds = done_file.probe_kinds([])
    keys = sorted({key for kind in kinds.values() for key in kind.__struct_fields__} | {"once", "needs"})
    values = st.text(max_size=4) | st.integers() | st.floats() | st.booleans() | st.lists(st.text(max_size=2))

    @given(
        st.sampled_from(sorted(kinds)), st.text(max_size=4), st.dictionaries(st.sampled_from(keys), values, max_size=2)
    )
    def read(kind, value, table):
        with contextlib.suppress(AunxError):
            assert done_file.as_item({"id": "a", kind: value, **table}, kinds, "").probe.expected()

    read()


def test_commands():
    Path("sub").mkdir()
    assert_verdicts(
        [
            ("MET", "exit 0", {"command": ["test", "-d", "sub"]}),
            ("MET", "exit 0", {"command": "test -d ../sub", "cwd": "sub"}),
            ("NOT_MET", "exit 2\nwhy", {"command": "echo why >&2; exit 2"}),
            ("MET", "exit 2", {"command": "echo usage >&2; exit 2", "exit": 2, "contains": "usage"}),
            ("NOT_MET", "exit 0", {"command": "true", "exit": 2}),
            ("NOT_MET", "exit 1", {"command": "echo usage; false", "contains": "usage"}),
            ("NOT_MET", "did not print 'usage'", {"command": "echo other", "contains": "usage"}),
            ("NOT_MET", "signal SIGSEGV", {"command": "ulimit -c 0; kill -SEGV $$"}),
            ("NOT_MET", "no folder", {"command": "true", "cwd": "gone"}),
            ("UNVERIFIABLE", "ENOENT", {"command": ["no-such-program"]}),
            ("UNVERIFIABLE", "not found", {"command": "no-such-program"}),
            ("UNVERIFIABLE", "timed out", {"command": "sleep 600", "timeout": 0.05}),
            ("MET", "", {"command": meets("a", "b")}),
            ("MET", "", {"command": meets("b", "a")}),
        ]
    )


def test_needs():
    outcomes = run_done(
        {"id": "wheel", "file": "built", "needs": ["build"]},
        {"id": "build", "command": "sleep 0.05; touch built"},
        {"id": "unprobed"},
        {"id": "blocked", "command": "touch ran", "needs": ["wheel", "unprobed"]},
    )
    assert [(outcome.id, outcome.verdict, outcome.state) for outcome in outcomes] == [
        ("build", "MET", None),
        ("wheel", "MET", None),
        ("unprobed", "UNVERIFIABLE", None),
        ("blocked", "UNVERIFIABLE", "not run"),
    ]
    assert not Path("ran").exists()


def test_commits(checkout, tmp_path, monkeypatch):
    assert judge(commit="HEAD").verdict == "UNVERIFIABLE"
    first = checkout.commit({})
    checkout.git("tag", "-am", "one", "v1")
    aside = checkout.git("commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", "aside")
    checkout.commit({})
    cases = [("MET", first[:12], {"commit": name}) for name in (first, first[:8], "v1")]
    cases += [("NOT_MET", "no commit", {"commit": name}) for name in ("f" * 40, "--help")]
    assert_verdicts([*cases, ("NOT_MET", "not in the history", {"commit": aside})])
    monkeypatch.chdir(checkout.clone(tmp_path / "shallow", "--depth=1").root)
    assert_verdicts([("UNVERIFIABLE", "git fetch --unshallow", {"commit": first})])


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/hang":
            self.server.released.wait()
            return
        status, moved = {"/": (200, ""), "/old": (301, "/"), "/loop": (302, "/loop")}.get(self.path, (404, ""))
        self.send_response(status)
        self.send_header("Location", moved)
        self.send_header("Content-Type", "text/plain; charset=latin-1")
        self.end_headers()
        self.wfile.write(b"caf\xe9 is open")

    def log_message(self, *_):
        pass


def test_urls():
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Site) as server,
        ThreadingHTTPServer(("127.0.0.1", 0), Site, False) as deaf,
    ):
        deaf.server_bind()  # ours, and not listening
        server.released = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        site = f"http://127.0.0.1:{server.server_port}"
        try:
            assert_verdicts(
                [
                    ("MET", "status 200", {"url": f"{site}/", "contains": "café"}),
                    ("NOT_MET", "lacks 'closed'", {"url": f"{site}/", "contains": "closed"}),
                    ("NOT_MET", "status 404", {"url": f"{site}/gone", "contains": "open"}),
                    ("MET", "status 404", {"url": f"{site}/gone", "status": 404, "contains": "open"}),
                    ("MET", f"status 200 from {site}/", {"url": f"{site}/old"}),
                    ("MET", "status 301", {"url": f"{site}/old", "status": 301}),
                    ("NOT_MET", "status 302", {"url": f"{site}/loop"}),
                    ("UNVERIFIABLE", "timed out", {"url": f"{site}/hang", "timeout": 0.1}),
                    ("UNVERIFIABLE", "refused", {"url": f"http://127.0.0.1:{deaf.server_port}/"}),
                ]
            )
        finally:
            server.released.set()
            server.shutdown()


def test_a_silent_server_does_not_hold_up_a_stop():
    with socket.create_server(("127.0.0.1", 0)) as silent:

        def work(is_fetch):
            if is_fetch:
                return fetch.get(f"http://127.0.0.1:{silent.getsockname()[1]}/", 3600, follow=True, read=True)
            held.append(silent.accept()[0])
            raise ValueError("stop")

        held = []
        with pytest.raises(ValueError, match="stop"):
            side_by_side(work, [True, False], jobs=2)
        held[0].close()


@pytest.mark.parametrize(
    "answer", [True, ("MET", "x"), Found("met", "x"), Found("MET", None), KeyError(), SystemExit(0)]
)
def test_a_broken_probe_verifies_nothing(answer, monkeypatch):
    class Broken(Probe):
        kind: ClassVar[str] = "broken"
        broken: bool

        def expected(self):
            return "anything"

        def run(self, place):
            if isinstance(answer, BaseException):
                raise answer
            return answer

    monkeypatch.setattr(done_file, "probe_kinds", lambda _: {"broken": Broken})
    assert judge(broken=True).verdict == "UNVERIFIABLE"


def test_the_example_plugin_installs_and_loads_only_when_named(checkout, tmp_path):
    source, target = shutil.copytree(ROOT / "examples/plugin", tmp_path / "plugin"), tmp_path / "target"
    options = ["--offline", "--no-index", "--no-deps", "--no-build-isolation", "--python", sys.executable]
    checkout.run("uv", "pip", "install", *options, "--target", target, source).exits(0)
    base = checkout.commit({"shop.py": "class Cart:\n    def add(self): ...\n"})
    items = [
        {"defines": "shop.py::Cart.total", "documented": True, "fails_before": True},
        {"defines": "shop.py::Cart.add", "fails_before": True},
        {"defines": "shop.py::Cart.add", "documented": True},
        {"defines": "broken.py::f"},
    ]
    checkout.write(
        {"shop.py": checkout.read("shop.py") + "    def total(self):\n        'The sum.'\n", "broken.py": "("}
    )
    checkout.write({"DONE.toml": done_text(*items)})
    env = {"PYTHONPATH": str(target)}
    assert "unknown key `defines`" in checkout.aunx("done", "run", env=env).exits(2).stderr
    checkout.write({"aunx.toml": 'plugins = ["defines"]'})
    assert "not installed" in checkout.aunx("done", "run").exits(2).stderr
    report = checkout.aunx("done", "run", "--json", "--base", base, env=env).exits(1).json
    assert [item["verdict"] for item in report["items"]] == ["MET", "NOT_MET", "NOT_MET", "UNVERIFIABLE"]
