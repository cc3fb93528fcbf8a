"""Confines a model-written test: no network, no home, no checkout, and no writing outside its snapshot."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from aunx import process
from aunx.files import MIB
from aunx.project import Project
from aunx.proof.shadow import INSIDE
from aunx.proof.snapshot import Snapshot
from aunx.scratch import scratch_folder
from aunx.text import clip, one_line

LIMITS = {"RLIMIT_DATA": 2048 * MIB, "RLIMIT_FSIZE": 64 * MIB, "RLIMIT_CORE": 0}

_SYSTEM = "/usr /bin /sbin /lib /lib32 /lib64 /nix/store /gnu/store"
# By name, because /etc also holds credentials.
_ETC = "alternatives group hosts ld.so.cache localtime mime.types nsswitch.conf os-release passwd protocols services"
_MACOS = "/System/Library /Library/Apple /private/var/db/timezone /private/var/db/dyld /opt/homebrew/Cellar"
_SEATBELT = """(version 1) (deny default)
(allow process-fork process-exec sysctl-read file-read-metadata ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/zero"))
(allow file-read* file-write-data (literal "/dev/null") (subpath "/dev/fd"))
"""
_SELF_TEST = """
import _socket, os, sys
canary, port = sys.argv[1], int(sys.argv[2])
attempts = {
    "read a file outside": lambda: open(canary).read(),
    "write a file outside": lambda: os.close(os.open(canary, os.O_WRONLY)),
    "reach the network": lambda: _socket.socket().connect(("127.0.0.1", port)),
    "list the repository": lambda: os.listdir(sys.argv[3]),
}
for name, attempt in attempts.items():
    try:
        attempt()
    except OSError:
        continue
    sys.exit("a test could " + name)
print("confined")
"""
_OPT_OUT = "Or set `sandbox = false` in your personal config, to run model-written tests unconfined."
_passed: set[tuple[str, Path]] = set()


class NoSandbox(Exception):
    """The message says why, and what to do."""


def problem(project: Project) -> str | None:
    """Why no model-written test can run here, as far as can be told without the self-test."""
    return _not_installed() if project.personal.sandbox and not _program() else None


def _program() -> str | None:
    return shutil.which("sandbox-exec" if sys.platform == "darwin" else "bwrap")


def _not_installed() -> str:
    is_macos = sys.platform == "darwin"
    remedy = "sandbox-exec is not on PATH." if is_macos else "install bubblewrap (`apt install bubblewrap`)."
    return f"no sandbox: {remedy} {_OPT_OUT}"


def confine(snapshot: Snapshot, cwd: Path, git_dir: Path) -> list[str]:
    """The words to put before a command, once they have passed the self-test."""
    if (program := _program()) is None:
        raise NoSandbox(_not_installed())
    is_macos = sys.platform == "darwin"
    words = [program, *(seatbelt_arguments(snapshot) if is_macos else _bubblewrap_arguments(snapshot, cwd))]
    if (program, snapshot.interpreter.path) not in _passed:
        _self_test(words, snapshot, cwd, git_dir)
        _passed.add((program, snapshot.interpreter.path))
    return words


def _bubblewrap_arguments(snapshot: Snapshot, cwd: Path) -> list[str]:
    words = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    for path in _SYSTEM.split():
        words += ["--symlink", os.readlink(path), path] if os.path.islink(path) else ["--ro-bind-try", path, path]
    for name in (*_ETC.split(), "ssl/certs"):
        words += ["--ro-bind-try", f"/etc/{name}", f"/etc/{name}"]
    words += ["--proc", "/proc", "--dev", "/dev"]
    # Folders on disk: what is written to a tmpfs counts against no limit on memory.
    for name, place in (("shm", "/dev/shm"), ("tmp", "/tmp")):
        (snapshot.temp / name).mkdir(exist_ok=True)
        words += ["--bind", str(snapshot.temp / name), place]
    covered = [str(folder) for folder in _secluded(snapshot) if _is_system(folder)]  # such as /usr/src/app
    words += [word for folder in covered for word in ("--tmpfs", folder)]
    for path in _readable(snapshot):
        words += ["--ro-bind", path, path]
    for path in map(str, (snapshot.root, snapshot.temp)):
        words += ["--bind", path, path]
    words += [word for folder in (*covered, "/dev", "/") for word in ("--remount-ro", folder)]
    return [*words, "--chdir", str(cwd), "--"]


def seatbelt_arguments(snapshot: Snapshot) -> list[str]:
    """Later rules win. Paths go in as parameters, so that none can be read as a rule."""
    system = [*_SYSTEM.split(), *_MACOS.split(), *(f"/private/etc/{name}" for name in _ETC.split())]
    rules = [
        *(("allow file-read*", path) for path in system),
        *(("deny file-read-data", str(folder)) for folder in _secluded(snapshot)),
        *(("allow file-read* file-read-data", os.path.realpath(path)) for path in _readable(snapshot)),
        *(("allow file-read* file-read-data file-write*", str(path)) for path in (snapshot.root, snapshot.temp)),
    ]
    profile = "".join(f'({rule} (subpath (param "P{number}")))\n' for number, (rule, _) in enumerate(rules))
    return ["-p", _SEATBELT + profile, *(f"-DP{number}={path}" for number, (_, path) in enumerate(rules)), "--"]


def _secluded(snapshot: Snapshot) -> list[Path]:
    return [folder for folder in (Path.home().resolve(), *snapshot.checkouts) if folder.is_dir()]


def _is_system(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in _SYSTEM.split())


def _readable(snapshot: Snapshot) -> list[str]:
    """The interpreter and its packages, by name: they may lie in the home folder or in the checkout."""
    interpreter, secluded = snapshot.interpreter, _secluded(snapshot)
    parts = ("bin", "lib", "lib64", "pyvenv.cfg", "Python", "Resources")
    paths = [prefix / part for prefix in (interpreter.base_prefix, interpreter.prefix) for part in parts]
    paths += [interpreter.path.resolve(), *interpreter.sites, *_packages_elsewhere(snapshot)]
    paths += [INSIDE, snapshot.python.parent.parent]
    chosen: list[Path] = []
    for path in sorted({form for each in paths if each.exists() for form in (each, each.resolve())}):
        is_secluded = any(path.is_relative_to(folder) for folder in secluded if _is_system(folder))
        is_shown = (_is_system(path) and not is_secluded) or any(map(path.is_relative_to, chosen))
        if not is_shown and not any(folder.is_relative_to(path) for folder in secluded):
            chosen.append(path)
    return list(map(str, chosen))


def _packages_elsewhere(snapshot: Snapshot) -> Iterator[Path]:
    """Packages that are linked into the venv or installed with `-e`, without the rest of their folders."""
    interpreter = snapshot.interpreter
    for folder in filter(Path.is_dir, interpreter.search_path):
        if folder in interpreter.sites:
            found = [Path(entry).resolve() for entry in os.scandir(folder) if entry.is_symlink()]
        elif not folder.is_relative_to(interpreter.base_prefix / "lib"):
            found = [path for path in folder.iterdir() if path.suffix == ".py" or (path / "__init__.py").exists()]
        else:
            continue
        for path in found:
            is_own = path.stem in snapshot.own_names or (snapshot.project_root / path.name).exists()
            is_live = any(map(path.resolve().is_relative_to, snapshot.checkouts))
            if not (is_own or is_live):
                yield path


def _self_test(words: list[str], snapshot: Snapshot, cwd: Path, git_dir: Path) -> None:
    """With the real arguments, try to reach a file and a listener of our own. Each attempt must fail."""
    import socket

    with scratch_folder() as outside, socket.socket() as listener:
        (outside / "canary").write_text("")
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        facts = [str(outside / "canary"), str(listener.getsockname()[1]), str(git_dir / "objects")]
        command = [*words, str(snapshot.python), "-ISc", _SELF_TEST, *facts]
        ran = process.run(command, timeout=60, cwd=cwd, env=snapshot.env)
    if not (ran.ok and ran.stdout.strip() == b"confined"):
        said = one_line(clip(ran.text.strip(), 300)) or ran.ending
        remedy = (
            "bubblewrap needs user namespaces: on Ubuntu 24.04, load the `bwrap-userns-restrict` AppArmor profile or "
            "run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`. "
        )
        raise NoSandbox(f"no sandbox: its self-test failed ({said}). {remedy * ('bwrap:' in said)}{_OPT_OUT}")
