"""Syntax errors and ruff's rules, on Python files."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from aunx import files, formats
from aunx.change import Change, FileChange, split_lines
from aunx.errors import AunxError
from aunx.hookspecs import hookimpl
from aunx.project import Project
from aunx.proof.source import same_code
from aunx.review import ruff
from aunx.review.scan import Hit, Scanner
from aunx.scratch import scratch_folder

SYNTAX = "syntax-error"
# Code that raises when it runs, or a test of a condition that cannot be false.
_CERTAIN = {
    *("F821", "F822", "F823", "PLE0115", "PLE0117", "PLE0118"),  # names
    *("F501", "F502", "F503", "F505", "F506", "F507", "F508", "F509", "F521", "F524", "F525"),  # format strings
    *("F621", "F622", "F701", "F702", "F704", "F706", "F707", "PLE1142", "PLE1700"),  # refused by the compiler
    *("F631", "F632", "F633", "F634", "F901", "B016", "PLE0100", "PLE0101"),
}
_LEADS = "F,B,S,PLE,ASYNC,RUF006"
_NOISE = "F401,F403,F405,F541,S101,S603,S607,B008,B009,B010,B018,B028,B904,B905"


class _Location(msgspec.Struct):
    row: int


class _Diagnostic(msgspec.Struct):
    filename: str
    message: str
    location: _Location | None = None  # ruff gives none when it gives up on a file
    end_location: _Location | None = None
    code: str | None = None

    @property
    def rows(self) -> range:
        first = self.location.row if self.location else 1
        return range(first, (self.end_location.row if self.end_location else first) + 1)

    @property
    def rule(self) -> str:
        return SYNTAX if self.code in (None, "invalid-syntax") or not self.location else str(self.code)

    @property
    def certain(self) -> bool:
        return self.rule == SYNTAX or self.rule in _CERTAIN


def lint(project: Project, change: Change) -> Iterator[Hit]:
    edited = [file for file in change.files if file.hunks and file.new_text and _is_python(file)]
    now = _ruff([(file.path, file.new_text) for file in edited], [])
    # Only a file with a certain fault needs its old version and the project's settings looked at.
    suspects = [file for file in edited if any(found.certain for found in now[file.path])]
    # A formatter rewrites lines whose faults were there already.
    reformatted = {file.path for file in suspects if same_code(file.old_text, file.new_text)}
    builtins = _declared_builtins(project, change.tree) if suspects else []
    if builtins:
        now |= _ruff([(file.path, file.new_text) for file in suspects], builtins)
    before = _ruff([(file.path, file.old_text) for file in suspects if file.old_text], builtins)
    for file in edited:
        if now[file.path] and file.path not in reformatted:
            yield from _introduced(file, now[file.path], before.get(file.path, []))


def _introduced(file: FileChange, now: list[_Diagnostic], before: list[_Diagnostic]) -> Iterator[Hit]:
    added, lines = dict(file.added()), split_lines(file.new_text)
    if broken := [found for found in now if found.rule == SYNTAX]:
        # One error sets off more. A file that never parsed, such as a template, is not this change's fault.
        if not any(found.rule == SYNTAX for found in before):
            line = min(broken[0].rows.start, len(lines))
            yield Hit(file=file.path, line=line, rule=SYNTAX, message=broken[0].message)
        return
    known = {(found.rule, found.message) for found in before}
    was_readable = not any(found.rule == SYNTAX for found in before)
    for found in now:
        row = found.rows.start
        on_added_line = any(number in added for number in found.rows)
        # Removing an import breaks lines that the change never touched.
        if on_added_line or (found.certain and was_readable and (found.rule, found.message) not in known):
            excused = re.search(rf"(?i)#\s*noqa:[\w, ]*\b{found.rule}\b", lines[min(row, len(lines)) - 1]) is not None
            yield Hit(
                file=file.path, line=row, rule=found.rule, message=found.message, blocks=found.certain, excused=excused
            )


def _is_python(file: FileChange) -> bool:
    if not file.new_mode.startswith("100") or "{{" in file.path:  # a link, or a project template
        return False
    return file.path.endswith((".py", ".pyi", ".pyw")) or re.match(r"#!.*\bpython3", file.new_text[:200]) is not None


def _ruff(sources: list[tuple[str, str]], builtins: list[str]) -> dict[str, list[_Diagnostic]]:
    found: dict[str, list[_Diagnostic]] = {path: [] for path, _ in sources}
    if not sources:
        return found
    with scratch_folder() as folder:
        paths = {}
        for number, (path, text) in enumerate(sources):
            copy = folder / _copy_name(number, path)
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(text.encode())
            paths[str(copy)] = path
        diagnostics = _check(folder, builtins)
    if diagnostics is None and len(sources) == 1:
        return {path: [_Diagnostic(path, "nested too deeply to scan")] for path in found}
    if diagnostics is None:
        half = len(sources) // 2
        return _ruff(sources[:half], builtins) | _ruff(sources[half:], builtins)
    for diagnostic in diagnostics:
        found[paths[diagnostic.filename]].append(diagnostic)
    return found


def _copy_name(number: int, path: str) -> str:
    """A plain name that no exclusion matches. Rules differ for stubs and for `__init__.py`."""
    suffix = ".pyi" if path.endswith(".pyi") else ".py"
    return f"p{number}/__init__{suffix}" if Path(path).stem == "__init__" else f"m{number}{suffix}"


def _check(folder: Path, builtins: list[str]) -> list[_Diagnostic] | None:
    """None if some file, which ruff does not name, is nested too deeply for it."""
    # The project's ruff settings may not switch a rule off.
    words = ["check", "--isolated", "--ignore-noqa", "--no-respect-gitignore", "--exit-zero", "--output-format=json"]
    words += ["--target-version=py315", "--select", _LEADS, "--ignore", _NOISE]
    finished = ruff.run(folder, *words, "--config", f"builtins={msgspec.json.encode(builtins).decode()}", ".")
    if finished.signal_name and b"overflowed its stack" in finished.stderr:
        return None
    if not finished.ok or finished.overflowed:
        raise AunxError(f"the scan failed: ruff: {finished.ending}: {finished.stderr.decode(errors='replace')[-500:]}")
    return msgspec.json.decode(finished.stdout, type=list[_Diagnostic])


def _declared_builtins(project: Project, tree: str) -> list[str]:
    """Names that the project tells ruff are injected at run time, such as gettext's `_`."""
    for name in (*ruff.OWN_FILES, "pyproject.toml"):
        if b"builtins" in (data := project.repo.read(tree, project.prefix + name) or b""):
            table = formats.parse_toml(files.decode(data, name), name)
            table = (formats.at(table, "tool.ruff", dict) or {}) if name == "pyproject.toml" else table
            return formats.convert(table.get("builtins", []), list[str], name)
    return []


@hookimpl
def aunx_register_scanners(register: Callable[[Scanner], None]) -> None:
    register(lint)
