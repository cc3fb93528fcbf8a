"""The files that a request or a spec names, and the parts of it that can be built side by side."""

import re

from aunx.routing.words import word_set

_EXTENSIONS = word_set(
    """py pyi js jsx ts tsx mjs go rs rb java kt swift c h cc cpp cs php sh sql html css scss vue md rst txt json
    yaml yml toml ini cfg csv tf xml lock env ipynb proto"""
)
_LONGEST_PATH = 300
_ORDERED = r"(?i)\b(?:then|after|afterwards|before|once|depends? on|first|finally|followed by|based on|needs)\b"
_ITEM = r"(?m)^[ \t]{0,1}(?:[-*+]|\d{1,3}[.)]) "
_HEADING = r"(?mi)^#{1,6} +(?:slice|part|task|step)\b"
_SIDE_BY_SIDE = ("in parallel", "independent", "side by side", "separately")


def named_paths(text: str) -> list[str]:
    words = map(_unwrapped, text.replace("](", " ").replace("file://", " ").split())
    return list(dict.fromkeys(word for word in words if len(word) <= _LONGEST_PATH and _is_path(word)))


def _unwrapped(word: str) -> str:
    """Without the punctuation, emphasis or `@` around it, and without a line number."""
    word = word.strip("`'\"()[]<>,;!?").partition(":")[0].partition("#L")[0].rstrip(".`'\")")
    for mark in ("**", "*"):
        if word.startswith(mark) and word.endswith(mark) and not word.startswith(("**/", "*/")):
            word = word.strip("*`")
    return word.removeprefix("@").removeprefix("./")


def _is_path(word: str) -> bool:
    stem, _, extension = word.rpartition(".")
    if extension.lower() in _EXTENSIONS and stem and not (stem.istitle() and extension == "js"):
        return True
    return ("/" in word.strip("/") and (word.count("/") > 1 or bool(stem))) or (word.endswith("/") and len(word) > 1)


def slices_of(text: str) -> list[list[str]]:
    """The files of each part, if two or more parts name their own files and nothing puts them in order."""
    if len(named_paths(text)) < 2:
        return []
    if re.search(_HEADING, text):
        parts = re.split(_HEADING, text)[1:]
    elif re.search(_ITEM, text):
        parts = re.split(_ITEM, text)[1:]
    elif any(words in text.lower() for words in _SIDE_BY_SIDE):
        parts = [part for part in re.split(r"[;,]|\band\b", text) if named_paths(part)]
    else:
        parts = text.split(";")
    slices = [named_paths(part) for part in parts]
    # A part that is only a file name is an entry in a list of files, not a job.
    are_jobs = all(len(part.split()) > len(files) for part, files in zip(parts, slices, strict=True))
    if len(slices) < 2 or not all(slices) or not are_jobs or any(re.search(_ORDERED, part) for part in parts):
        return []
    return slices if _are_disjoint(slices) else []


def _are_disjoint(slices: list[list[str]]) -> bool:
    owners: dict[str, int] = {}
    for number, files in enumerate(slices):
        for path in files:
            if owners.setdefault(path.partition("*")[0].rstrip("/").lower(), number) != number:
                return False
    return not any(
        owners.get("/".join(path.split("/")[:depth]), number) != number
        for path, number in owners.items()
        for depth in range(path.count("/") + 1)
    )
