"""The ledger: one TOML file a finding, so that branches do not conflict."""

import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from aunx import files, formats
from aunx.errors import AunxError
from aunx.project import Project

FOLDER = ".aunx/findings"
FORMAT = 1
_ID = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,99}\Z"

Verdict = Literal["CONFIRMED", "NOT_REPRODUCED", "INCONCLUSIVE"]
State = Literal["open", "fixed", "dismissed"]


class Record(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    format: int = FORMAT
    id: Annotated[str, msgspec.Meta(pattern=_ID)]
    title: str
    file: str | None = None  # from the repository's root
    line: int | None = None
    severity: str | None = None
    verdict: Verdict
    state: State
    test: str | None = None  # a pytest id, from the project's root
    failure: str | None = None  # the signature of the test's failure while the bug is there
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] | None = None  # PYTHONHASHSEED
    why: str | None = None  # the reason for a dismissal, or what is missing for a verdict
    trigger: str | None = None
    anchor: str | None = None
    reviewer: str | None = None
    verifier: str | None = None
    private: bool | None = None  # its test may quote a private file
    undo: str | None = None  # a patch that puts the bug back


def folder_of(project: Project) -> str:
    """Where the records are kept, from the repository's root, ending in a slash."""
    return f"{project.prefix}{FOLDER}/"


def path_of(project: Project, id: str) -> str:
    """Where a record is kept, from the repository's root."""
    return folder_of(project) + _file_name(id)


def holds(path: str) -> bool:
    """Whether a path from the repository's root is in a ledger, this project's or another's."""
    return f"/{FOLDER}/" in f"/{path}"


def is_record(path: str) -> bool:
    return holds(path) and path.endswith(".toml")


def names_in(project: Project, tree: str) -> list[str]:
    """Each record of a commit or tree as `tree:path`, in order of id."""
    folder = folder_of(project)
    listed = project.repo.fields("ls-tree", "-z", "--name-only", "--full-tree", tree, "--", folder)
    return sorted(f"{tree}:{path}" for path in listed if _is_record_name(path.removeprefix(folder)))


def load(project: Project, tree: str | None = None) -> list[Record]:
    """The records in a commit or tree, or in the work tree, in order of id."""
    if tree is None:
        try:  # not `glob`, to which a folder that cannot be read is empty
            paths = sorted(path for path in (project.root / FOLDER).iterdir() if _is_record_name(path.name))
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise AunxError(f"{project.root / FOLDER}: {error.strerror}") from error
        return [loads(files.read_text(path), path) for path in paths]
    names = names_in(project, tree)
    blobs = project.repo.blobs(names, files.MIB)
    if unread := [name for name in names if name not in blobs]:
        raise AunxError(f"{unread[0]}: not a file of at most 1 MiB")
    return [loads(files.decode(blobs[name], name), name) for name in names]


def loads(text: str, source: Path | str) -> Record:
    """The record in the file named `source`."""
    table = formats.parse_toml(text, source)
    if table.get("format") != FORMAT:
        found = f"format = {table['format']!r}" if "format" in table else "no `format`"
        raise AunxError(f"{source}: has {found}, and this aunx reads format = {FORMAT}; upgrade it or restore the file")
    record = formats.convert(table, Record, source)
    if Path(source).name != _file_name(record.id):
        raise AunxError(f"{source}: holds the record {record.id}; name the file {_file_name(record.id)}")
    return record


def dumps(record: Record) -> str:
    """The record as TOML, with any credential masked."""
    from aunx.secrets import mask

    fields = msgspec.structs.asdict(record)
    text = "".join(
        f"{name} = {_string(mask(value)) if isinstance(value, str) else str(value).lower()}\n"
        for name, value in fields.items()
        if value is not None
    )
    if len(text.encode()) > files.MIB:
        raise AunxError(f"the record {record.id} would be larger than the limit of 1 MiB")
    return text


def save(project: Project, record: Record) -> Path:
    path = files.inside(project.root, FOLDER) / _file_name(record.id)
    files.write_atomically(path, dumps(record))
    return path


def _is_record_name(name: str) -> bool:
    return name.lower().endswith(".toml") and not name.startswith(".")


def _file_name(id: str) -> str:
    if not re.match(_ID, id):
        raise AunxError(f"{id!r} is not a finding's id: it has up to 100 letters, digits, dots, dashes and underscores")
    return f"{id}.toml"


def _string(value: str) -> str:
    """A TOML string that keeps its exact value when an editor trims lines or git converts their ends."""
    is_block = "\n" in value
    text = value.encode(errors="replace").decode().replace("\\", "\\\\")
    text = re.sub(r'"(?="|\Z)' if is_block else '"', r'\\"', text)
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]|[ \t](?=\n)", lambda match: f"\\u{ord(match[0]):04x}", text)
    return f'"""\n{text}"""' if is_block else f'"{text}"'
