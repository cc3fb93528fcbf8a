"""A shadow venv: the project's interpreter and packages, with the checkout's code swapped for a snapshot's.

It is a real venv, so subprocesses and console scripts follow with no help from the environment.
"""

import os
import re
import shlex
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from aunx.files import as_prefix
from aunx.proof.interpreter import Interpreter

INSIDE = Path(__file__).with_name("inside")
INSIDE_NAME = "_aunx_inside"
_SHEBANG = re.compile(rb"#!/bin/sh\n'''exec' [\"']?(.+?)[\"']? \"\$0\".*\n' '''.*\n|#!(\S+).*\n")


def build(folder: Path, interpreter: Interpreter, settings: dict[str, object]) -> Path:
    """Make the venv, whose every process starts by giving `settings` to `inside.redirect`. Returns its python."""
    site = folder / "lib" / interpreter.library.name / "site-packages"
    site.mkdir(parents=True)
    (folder / "lib64").symlink_to("lib")
    (site / INSIDE_NAME).symlink_to(INSIDE)
    (site / "aunx.pth").write_text(f"import {INSIDE_NAME}.redirect as r; r.install({settings!a})\n")
    real = interpreter.path.resolve()
    (folder / "pyvenv.cfg").write_bytes(b"home = %s\ninclude-system-site-packages = false\n" % _home(interpreter))
    python = folder / "bin/python"
    python.parent.mkdir()
    for name in ("python", "python3", "python{}.{}".format(*interpreter.version)):
        python.with_name(name).symlink_to(real)
    for name in ("share", "etc", "include"):  # packages find their data through `sys.prefix`
        if (interpreter.prefix / name).is_dir():
            (folder / name).symlink_to(interpreter.prefix / name)
    for name, script in _programs(interpreter).items():
        if isinstance(script, Path):
            python.with_name(name).symlink_to(script)
        else:
            python.with_name(name).write_bytes(_shebang(python) + script)
            python.with_name(name).chmod(0o755)
    return python


def installed_copies(interpreter: Interpreter, checkouts: list[Path]) -> Iterator[tuple[str, str]]:
    """For what was installed from a checkout without `-e`: each top-level name, and the folder it was built in."""
    for origin in (path for site in interpreter.sites for path in site.glob("*.dist-info/direct_url.json")):
        text = origin.read_text(errors="replace")
        url = re.search(r'"file://([^"]*)"', text)
        if not url or re.search(r'"editable":\s*true', text) or not origin.with_name("RECORD").exists():
            continue
        source = Path(unquote(url[1])).resolve()
        for checkout in (checkout for checkout in checkouts if source.is_relative_to(checkout)):
            folder = as_prefix(source.relative_to(checkout)) if source.is_dir() else ""
            names = re.findall(r"(?m)^(\w+)(?:/.*)?\.py,", origin.with_name("RECORD").read_text(errors="replace"))
            yield from ((name, folder) for name in dict.fromkeys(names))


def _home(interpreter: Interpreter) -> bytes:
    real = interpreter.path.resolve()
    is_copy = interpreter.is_venv and real.is_relative_to(interpreter.prefix.resolve())
    return os.fsencode(interpreter.base_prefix.resolve() / "bin" if is_copy else real.parent)


def _shebang(python: Path) -> bytes:
    if len(str(python)) < 120 and " " not in str(python):
        return os.fsencode(f"#!{python}\n")
    return os.fsencode(f"#!/bin/sh\n'''exec' {shlex.quote(str(python))} \"$0\" \"$@\"\n' '''\n")


@cache
def _programs(interpreter: Interpreter) -> dict[str, bytes | Path]:
    """The interpreter's scripts, less their first line, and the other programs of a venv."""
    programs: dict[str, bytes | Path] = {}
    own = {interpreter.path.parent, interpreter.path.parent.resolve()}
    folders = [interpreter.prefix / "bin", *(site.parents[2] / "bin" for site in interpreter.sites)]
    for folder in filter(Path.is_dir, dict.fromkeys(folders)):
        is_own_venv = interpreter.is_venv and folder == folders[0]
        for entry in os.scandir(folder):
            if re.match(r"(python|pypy)[\d.]*$|activate", entry.name, re.I) or entry.name in programs:
                continue
            if not (entry.is_file() and os.access(entry, os.R_OK | os.X_OK)):
                continue
            with open(entry, "rb") as file:
                line = _SHEBANG.match(file.read(1024))
                runner = Path(os.fsdecode(line[1] or line[2])) if line else None
                if line and runner and runner.parent in own and runner.name.startswith(("python", "pypy")):
                    file.seek(line.end())
                    programs[entry.name] = file.read()
                elif is_own_venv:
                    programs[entry.name] = Path(entry)
    return programs
