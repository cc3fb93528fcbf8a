"""Reads ACCEPTANCE_CHECKS.json, in the Node tool's format."""

from pathlib import Path
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct, field

from aunx import files, formats
from aunx.claims.command import Command, shown, validate, validate_text
from aunx.claims.item import ClaimsFile, Item, checked_id, id_lines
from aunx.errors import AunxError
from aunx.outcome import Kind

FILE_NAME = "ACCEPTANCE_CHECKS.json"
# Unknown keys are ignored, as the format has it. Ignoring these would let a check pass untried.
_MISSPELT = {"failsbefore", "failbefore", "failedbefore", "failsbefor", "failsbfore", "mustfailbefore"}


class Check(Item, kw_only=True):
    kind: ClassVar[Kind] = "check"

    command: Command | None  # None for a manual check
    cwd: str = "."
    timeout: float = 30
    parallel: bool | None = None  # None leaves it to the file
    suite: bool = False  # it runs the project's tests, which a plain pytest run does anyway

    def expected(self) -> str:
        return "a person's sign-off" if self.command is None else f"`{shown(self.command)}` exits 0"


class _Entry(Struct, kw_only=True):
    command: Any = None
    manual: Any = False
    cwd: Annotated[str, Meta(min_length=1)] = "."
    timeout_ms: Annotated[float, Meta(ge=1, le=3_600_000, multiple_of=1)] = field(default=30_000, name="timeoutMs")
    parallel: bool | None = None
    needs: list[str] = []
    once: bool = False
    fails_before: bool = False


ChecksFile = ClaimsFile[Check]


def load(path: Path) -> ChecksFile:
    if path.is_symlink():
        raise AunxError(f"{path}: a symbolic link; name the real file")
    if not path.exists():
        raise AunxError(f"{path}: no such file; `aunx checks new` creates one")
    return parse(files.read_text(path), path)


def parse(text: str, path: Path, source: str | None = None) -> ChecksFile:
    """`text` as the file at `path` in the work tree. Errors name `source`, by default the path."""
    source = source or str(path)
    data = formats.parse_json(text, source)
    if not isinstance(data, dict) or data.get("version") != 1 or data["version"] is True:
        raise AunxError(f'{source}: expected an object with "version": 1')
    entries, parallel = data.get("checks"), data.get("parallel", False)
    if not isinstance(entries, list) or not entries:
        raise AunxError(f"{source}: `checks` must be an array with at least one check")
    if not isinstance(parallel, bool):
        raise AunxError(f"{source}: `parallel` must be true or false")
    lines = id_lines(text)
    checks = []
    for position, entry in enumerate(entries, 1):
        id = checked_id(entry, position, source)
        checks.append(_check(id, entry, f"{source}: check {id}", lines.get(id)))
    return ClaimsFile(path, checks, source, parallel=parallel)


def _check(id: str, raw: dict[str, Any], where: str, line: int | None) -> Check:
    entry = formats.convert(raw, _Entry, where)
    for key in raw:
        if key != "fails_before" and key.lower().replace("_", "").replace("-", "") in _MISSPELT:
            raise AunxError(f"{where}: unknown key `{key}`; did you mean `fails_before`?")
    manual = entry.manual is True
    try:
        validate_text("cwd", entry.cwd)
        if not manual:
            validate(_command(entry.command))
    except ValueError as error:
        raise AunxError(f"{where}: {error}") from error
    prose = [value for key in ("description", "source") if isinstance(value := raw.get(key), str)]
    return Check(
        id=id,
        claim=next(filter(None, prose), ""),
        definition={"manual": True} if manual else {"command": entry.command, "cwd": entry.cwd},
        needs=entry.needs,
        once=entry.once,
        fails_before=entry.fails_before,
        line=line,
        command=None if manual else entry.command,
        cwd=entry.cwd,
        timeout=entry.timeout_ms / 1000,
        parallel=entry.parallel,
        suite=raw.get("suite") is True,
    )


def _command(value: object) -> Command:
    if isinstance(value, str) or (isinstance(value, list) and all(isinstance(word, str) for word in value)):
        return value
    raise ValueError('give a `command` (a string, or an array of strings), or "manual": true')
