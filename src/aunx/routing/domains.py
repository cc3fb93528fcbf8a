"""The user's domain-complexity.csv. Its rows add to the built-in domains, and cannot lower them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aunx.errors import AunxError
from aunx.routing.words import Phrases

LEVELS = ("low", "medium", "high")
WORKFLOWS = ("one-shot", "standard", "enhanced", "advanced", "full")


class Domain(NamedTuple):
    name: str
    keywords: tuple[str, ...]
    level: str
    workflow: str = "standard"


class Match(NamedTuple):
    domain: str
    level: str
    evidence: str
    one_shot: bool = False


def matching(rows: Sequence[Domain], text: str) -> list[Match]:
    if not rows:
        return []
    phrases = Phrases(text)
    return [
        Match(row.name, row.level, f'"{keyword}"', row.workflow == "one-shot")
        for row in rows
        if (keyword := phrases.first(row.keywords))
    ]


def highest(matches: Sequence[Match]) -> str | None:
    return max((match.level for match in matches), key=LEVELS.index, default=None)


def parse_csv(text: str, source: str) -> list[Domain]:
    """The rows under a header of `domain`, `keywords` or `signals`, `level` and `workflow`."""
    import csv

    lines = text.split("\n")
    start, separator = _find_header(lines, source)
    reader = csv.reader(
        (f"{line}\n" for line in lines[start:]), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        header = [_label(cell).replace("signals", "keywords") for cell in next(reader)]
        for name in ("domain", "keywords", "level", "workflow"):
            if header.count(name) > 1:
                raise AunxError(f"{source}: the header has more than one {name} column; keep one")
        return [
            _row(header, cells, f"{source}: line {start + reader.line_num}")
            for cells in reader
            if "".join(cells).strip() and not cells[0].startswith("#")
        ]
    except csv.Error as error:
        raise AunxError(f"{source}: line {start + reader.line_num}: not valid CSV: {error}") from error


def _label(cell: str) -> str:
    return cell.strip().strip('"').strip().lower()


def _find_header(lines: list[str], source: str) -> tuple[int, str]:
    for number, line in enumerate(lines):
        for separator in ",;\t|":
            labels = set(map(_label, line.split(separator)))
            if {"domain", "level"} <= labels and labels & {"keywords", "signals"}:
                return number, separator
    raise AunxError(f"{source}: no header row; the first row should be domain,keywords,level,workflow")


def _row(header: list[str], cells: list[str], where: str) -> Domain:
    row = dict(zip(header, map(str.strip, cells), strict=False))
    name, level = row.get("domain", ""), row.get("level", "").lower()
    workflow = row.get("workflow", "").lower().replace(" ", "-").replace("_", "-") or "standard"
    keywords = tuple(_keywords(row.get("keywords", "")))
    if level not in LEVELS:
        raise AunxError(
            f"{where}: the level is {level!r}, not low, medium or high; quote a cell that holds a separator"
        )
    if workflow not in WORKFLOWS:
        raise AunxError(f"{where}: the workflow is {workflow!r}, not one of {', '.join(WORKFLOWS)}")
    if not name or not keywords:
        raise AunxError(f"{where}: a row needs a domain and at least one keyword")
    return Domain(name, keywords, level, workflow)


def _keywords(cell: str) -> Iterator[str]:
    return filter(None, map(str.strip, cell.replace(";", ",").replace("\n", ",").split(",")))
