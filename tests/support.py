"""Real repositories, real commands and a scripted lane."""

import json
import os
import random
import shutil
import string
import subprocess
import sys
import sysconfig
import textwrap
import venv
from pathlib import Path

import pytest

from aunx.project import Project

ROOT = Path(__file__).parent.parent
# Loading every plugin that our own venv has would double the cost of each nested pytest run.
LEAN_PYTEST = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


class Ran(subprocess.CompletedProcess):
    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def json(self):
        return json.loads(self.stdout)

    def exits(self, code):
        assert self.returncode == code, f"{self.args} exited {self.returncode}, not {code}:\n{self.output}"
        return self


class Checkout:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def create(cls, root):
        root.mkdir(parents=True)
        checkout = cls(root)
        checkout.git("init", "-q")
        (root / ".git/info").mkdir(exist_ok=True)
        (root / ".git/info/exclude").write_text(".venv/\n__pycache__/\n.pytest_cache/\n")
        return checkout

    def clone(self, root, *options):
        self.git("clone", "-q", *options, self.root.as_uri(), root)
        return Checkout(root)

    def run(self, *argv, env=None, cwd=".", stdin=""):
        """Run a command with no terminal."""
        done = subprocess.run(
            [str(word) for word in argv],
            cwd=self.root / cwd,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            text=True,
            errors="backslashreplace",
            timeout=300,
            start_new_session=True,
        )
        return Ran(done.args, done.returncode, done.stdout, done.stderr)

    def git(self, *args):
        return self.run("git", *args).exits(0).stdout.strip()

    def aunx(self, *args, **options):
        ran = self.run("aunx", *args, **options)
        assert "aunx: internal error" not in ran.stderr, (Path.home() / ".local/state/aunx/last-error.log").read_text()
        return ran

    def pytest(self, *args, env=None, **options):
        """Run pytest with our plugin and no other; add `-p xdist.plugin` where it is wanted."""
        return self.run("pytest", "-p", "aunx", *args, env=LEAN_PYTEST | (env or {}), **options)

    def write(self, files):
        """Write text (dedented) or bytes. None deletes."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())

    def read(self, name):
        return (self.root / name).read_text()

    def stage(self, files):
        self.write(files)
        self.git("--literal-pathspecs", "add", "-A", "--", *files)

    def commit(self, files, message="change"):
        """Commit without hooks. Returns the commit's id."""
        if files:
            self.stage(files)
        self.git("-c", "core.hooksPath=/dev/null", "commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def make_venv(self, source="src"):
        """A `.venv` that has pytest but not aunx, and imports `source` as an editable install does."""
        venv.create(self.root / ".venv", symlinks=True)
        site = next((self.root / ".venv/lib").glob("python*/site-packages"))
        for name in ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "py.py"):
            (site / name).symlink_to(Path(sysconfig.get_path("purelib"), name))
        for metadata in Path(sysconfig.get_path("purelib")).glob("pluggy-*.dist-info"):
            (site / metadata.name).symlink_to(metadata)
        (site / "editable.pth").write_text(f"{(self.root / source).resolve()}\n")
        return self.root / ".venv/bin/python"

    @property
    def project(self):
        return Project.find(self.root)


def dedent(text):
    return textwrap.dedent(text.removeprefix("\n"))


def add_personal_config(text):
    path = Path.home() / ".config/aunx/config.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.write(dedent(text) + "\n")


class ScriptedLane:
    """A command lane in the personal config. It answers by role, and keeps every prompt it was sent."""

    def __init__(self, name="scripted", family="acme", local=False, **answers):
        self.folder = Path.home() / "lanes" / name
        self.folder.mkdir(parents=True)
        self.script(**answers)
        command = [sys.executable, "-IS", str(Path(__file__).with_name("scripted_lane.py")), str(self.folder)]
        add_personal_config(
            f'[lanes.{name}]\ncommand = {json.dumps(command)}\nfamily = "{family}"\nlocal = {json.dumps(local)}'
        )

    def script(self, **answers):
        """Set each role's answer: text, JSON data, a `step`, or a list of those to give in turn (the last repeats)."""
        (self.folder / "answers.json").write_text(json.dumps(answers))

    def calls(self, role=None):
        """Each call's `role`, `prompt`, `cwd` and `env`, oldest first."""
        calls = [json.loads(path.read_text()) for path in sorted(self.folder.glob("call-*.json"))]
        return [call for call in calls if role in (None, call["role"])]

    @property
    def sent(self):
        return "\n".join(call["prompt"] for call in self.calls())


def step(answer="", *, when=None, sleep=0, write=None, exit=0, stderr=""):
    """An answer with side effects. Steps with `when` are chosen by that text in the prompt, not by turn."""
    return {
        "$step": True,
        "answer": answer,
        "when": when,
        "sleep": sleep,
        "write": write or {},
        "exit": exit,
        "stderr": stderr,
    }


def fake_key(prefix, length):
    """A made-up credential, built at run time so that this repository passes its own scan."""
    return prefix + "".join(random.Random(length).choices(string.ascii_letters + string.digits, k=length))


def _has_sandbox():
    probe = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]
    return bool(shutil.which("bwrap")) and subprocess.run(probe, capture_output=True).returncode == 0


# In CI these must run, so there a missing sandbox fails them.
needs_sandbox = pytest.mark.skipif(not (os.environ.get("CI") or _has_sandbox()), reason="needs a working bubblewrap")

# What pip and uv need to reach their index. Read on import, before each test's environment is cleaned.
INSTALLER_ENV = {
    name: value
    for name, value in os.environ.items()
    if name.upper().startswith(("PIP_", "UV_", "SSL_CERT_")) or name.upper().endswith(("_PROXY", "_CA_BUNDLE"))
} | {"PIP_CACHE_DIR": str(Path.home() / ".cache/pip"), "UV_CACHE_DIR": str(Path.home() / ".cache/uv")}
