"""A request in words, taken apart: its sentences, the files it names, and its independent slices."""

import re

from aunx.routing.words import split, stem

_PATH = r"(?<![\w@:/.-])(?:\./)?((?:[\w.*-]+/)+[\w.*-]*|[\w*-]+(?:\.[\w-]+)*\.[a-z][a-z0-9]{0,4}\b|\.[a-z][\w.-]{2,})"
_ORDER = "then|after|afterwards|before|once|depend on|first|finally|followed by|based on"


class Request:
    def __init__(self, text: str) -> None:
        self.lower = text.lower()
        self.has_digits = any(map(str.isdigit, text))
        self.words = [stem(word) for word in split(text)]
        self._joined = f" {' '.join(self.words)} "

    def find(self, phrases: str) -> str | None:
        for phrase in phrases.split("|"):
            if f" {' '.join(map(stem, phrase.split()))} " in self._joined:
                return phrase
        return None


def named_paths(text: str) -> list[str]:
    return (
        list(dict.fromkeys(path.rstrip(".") for path in re.findall(_PATH, text))) if "." in text or "/" in text else []
    )


def slices_of(text: str) -> list[list[str]]:
    return []
