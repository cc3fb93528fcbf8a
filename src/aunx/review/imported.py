"""Findings from another tool: our own JSON, or SARIF."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import msgspec

from aunx import files, formats
from aunx.errors import AunxError
from aunx.review.finding import MAX_FINDINGS
from aunx.review.prompts import Claim, Severity

_NO_FAULT = ("pass", "notApplicable", "informational")
_LEVELS: dict[str, Severity] = {"error": "high", "warning": "medium"}


class _Ours(msgspec.Struct):
    file: str
    line: int
    title: str
    severity: str = "medium"
    trigger: str | None = None


class _Sarif(msgspec.Struct, rename="camel"):
    pass


class _Message(_Sarif):
    text: str = ""


class _Artifact(_Sarif):
    uri: str = ""
    uri_base_id: str = ""
    index: int = -1


class _Region(_Sarif):
    start_line: int = 0


class _Physical(_Sarif):
    artifact_location: _Artifact = msgspec.field(default_factory=_Artifact)
    region: _Region = msgspec.field(default_factory=_Region)


class _Location(_Sarif):
    physical_location: _Physical = msgspec.field(default_factory=_Physical)


class _Result(_Sarif):
    message: _Message = msgspec.field(default_factory=_Message)
    kind: str = "fail"
    level: str = ""
    rule_id: str = ""
    locations: list[_Location] = []


class _Listed(_Sarif):
    location: _Artifact = msgspec.field(default_factory=_Artifact)


class _Configuration(_Sarif):
    level: str = "warning"


class _Rule(_Sarif):
    id: str = ""
    default_configuration: _Configuration = msgspec.field(default_factory=_Configuration)


class _Driver(_Sarif):
    rules: list[_Rule] = []


class _Tool(_Sarif):
    driver: _Driver = msgspec.field(default_factory=_Driver)


class _Run(_Sarif):
    tool: _Tool = msgspec.field(default_factory=_Tool)
    results: list[_Result] | None = None
    original_uri_base_ids: dict[str, _Artifact] = {}
    artifacts: list[_Listed] = []


def read_claims(path: Path, root: Path) -> list[Claim]:
    document = formats.read_json(path, 16 * files.MIB)
    if isinstance(document, dict) and "runs" in document:
        runs = formats.convert(document["runs"], list[_Run], path)
        if not runs or any(run.results is None for run in runs):  # how SARIF says that the tool failed
            raise AunxError(f"{path}: has no run with `results`, not even an empty list, so its tool did not finish")
        found = [finding for run in runs for finding in _from_sarif(run, root)]
    elif isinstance(document, list) or (isinstance(document, dict) and "findings" in document):
        found = formats.convert(document if isinstance(document, list) else document["findings"], list[_Ours], path)
    else:
        raise AunxError(f"{path}: has neither `findings` (as `aunx review --json` prints) nor `runs` (SARIF)")
    if len(found) > MAX_FINDINGS:
        raise AunxError(f"{path}: has {len(found)} findings, and the limit is {MAX_FINDINGS}; each costs a model call")
    return [_claim(entry, root, path) for entry in found]


def _from_sarif(run: _Run, root: Path) -> Iterator[_Ours]:
    levels = {rule.id: rule.default_configuration.level for rule in run.tool.driver.rules}
    for result in (result for result in run.results or () if result.kind not in _NO_FAULT):
        place = (result.locations or [_Location()])[0].physical_location
        text = result.message.text.strip()
        yield _Ours(
            file=_path_of(place.artifact_location, run, root),
            line=place.region.start_line,
            title=text.partition("\n")[0] or result.rule_id,
            severity=_LEVELS.get(result.level or levels.get(result.rule_id, "warning"), "low"),
            trigger=text,
        )


def _path_of(artifact: _Artifact, run: _Run, root: Path) -> str:
    if not artifact.uri and 0 <= artifact.index < len(run.artifacts):
        artifact = run.artifacts[artifact.index].location
    path = _as_path(artifact.uri)
    base = run.original_uri_base_ids.get(artifact.uri_base_id)
    # A base on another machine, such as a CI runner, stands for this repository's root.
    return os.path.join(_as_path(base.uri), path) if base and (root / _as_path(base.uri)).is_relative_to(root) else path


def _as_path(uri: str) -> str:
    return unquote(re.sub(r"^file:(?://[^/]*)?", "", uri), errors="surrogateescape")


def _claim(entry: _Ours, root: Path, source: Path) -> Claim:
    try:
        file = Path(entry.file).resolve() if entry.file.startswith("/") else None
    except (ValueError, RuntimeError):  # no file can have that name, or it is a loop of links
        file = None
    fields = {
        "file": file.relative_to(root).as_posix() if file and file.is_relative_to(root) else entry.file,
        "line": entry.line,
        "severity": entry.severity.strip().lower(),
        "title": entry.title or "untitled",
        "trigger": entry.trigger or "",
    }
    try:
        return msgspec.convert(fields, Claim)
    except msgspec.ValidationError as error:
        raise AunxError(f"{source}: the severity {entry.severity!r} is not high, medium or low") from error
