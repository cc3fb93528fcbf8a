"""What routing knows of English. It is all in the tables under `english/`, which this module reads."""

from pathlib import Path

FOLDER = Path(__file__).with_name("english")


def _sections(table: str) -> dict[str, list[str]]:
    """The lines under each `[name]`. What follows a name on its line is a remark, as is a line that starts with `#`."""
    sections: dict[str, list[str]] = {}
    for line in (FOLDER / table).read_text("utf-8").splitlines():
        if line.startswith("["):
            lines = sections[line[1 : line.index("]")]] = []
        elif line and not line.startswith("#"):
            lines.append(line)
    return sections


def _words(lines: list[str]) -> frozenset[str]:
    return frozenset(" ".join(lines).split())


def _phrases(lines: list[str]) -> list[str]:
    return " | ".join(lines).split(" | ")


CLASSES = {name: _words(lines) for name, lines in _sections("classes.txt").items()}
CUES = {name: " | ".join(lines) for name, lines in _sections("cues.txt").items()}
TOPICS = {name: " | ".join(lines) for name, lines in _sections("topics.txt").items()}

_GRAMMAR = _sections("grammar.txt")
PLEASANTRIES = _words(_GRAMMAR["pleasantries"])
FINITE = _words(_GRAMMAR["finite"])
COMMON_NAMES = _words(_GRAMMAR["common-names"])
OPENERS = tuple(f"{opener} " for opener in _phrases(_GRAMMAR["openers"]))
CONTRACTIONS = dict(phrase.split(" ", 1) for phrase in _phrases(_GRAMMAR["contractions"]))
