"""Findings from another tool: our own JSON, or SARIF."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

import msgspec

from aunx import files
from aunx.errors import AunxError
from aunx.review.prompts import Claim, Severity

MAX_FINDINGS = 200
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
    level: str = "warning"
    rule_id: str = ""
    locations: list[_Location] = []


class _Listed(_Sarif):
    location: _Artifact = msgspec.field(default_factory=_Artifact)


class _Run(_Sarif):
    results: list[_Result] | None = None
    artifacts: list[_Listed] = []


def read_claims(path: Path, root: Path) -> list[Claim]:
    document = files.parse_json(files.read_text(path, 16 * files.MIB), path)
    if isinstance(document, dict) and "runs" in document:
        runs = files.convert(document["runs"], list[_Run], path)
        found = [_from_sarif(result, run) for run in runs for result in run.results or () if result.kind != "pass"]
    elif isinstance(document, list) or (isinstance(document, dict) and "findings" in document):
        found = files.convert(document if isinstance(document, list) else document["findings"], list[_Ours], path)
    else:
        raise AunxError(f"{path}: has neither `findings` (as `aunx review --json` prints) nor `runs` (SARIF)")
    if len(found) > MAX_FINDINGS:
        raise AunxError(f"{path}: has {len(found)} findings, and the limit is {MAX_FINDINGS}; each costs a model call")
    return [_claim(entry, root, path) for entry in found]


def _from_sarif(result: _Result, run: _Run) -> _Ours:
    place = (result.locations or [_Location()])[0].physical_location
    artifact = place.artifact_location
    if not artifact.uri and 0 <= artifact.index < len(run.artifacts):
        artifact = run.artifacts[artifact.index].location
    text = result.message.text.strip()
    return _Ours(
        file=unquote(urlsplit(artifact.uri).path if artifact.uri.startswith("file:") else artifact.uri),
        line=place.region.start_line,
        title=text.partition("\n")[0] or result.rule_id,
        severity=_LEVELS.get(result.level, "low"),
        trigger=text,
    )


def _claim(entry: _Ours, root: Path, source: Path) -> Claim:
    file = Path(entry.file).resolve() if entry.file.startswith("/") and "\0" not in entry.file else None
    fields = {
        "file": file.relative_to(root).as_posix() if file and file.is_relative_to(root) else entry.file,
        "line": entry.line,
        "severity": entry.severity.lower(),
        "title": entry.title or "untitled",
        "trigger": entry.trigger or "",
    }
    try:
        return msgspec.convert(fields, Claim)
    except msgspec.ValidationError as error:
        raise AunxError(f"{source}: the severity {entry.severity!r} is not high, medium or low") from error
