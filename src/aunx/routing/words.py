"""Text and identifiers as words, so that `hashPassword`, `hash_passwords` and "hashing a password" meet."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

_WORD = r"[A-Z]+s?(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def split(text: str) -> list[str]:
    """The lower-case words of `text`, with identifiers taken apart."""
    return " ".join(re.findall(_WORD, text)).lower().split()


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """A key that a word shares with its plural and its -ed and -ing forms. It need not be a word itself."""
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if len(word) > 3 and word[-1] == "s" and word[-2] not in "su":
        word = word[:-1]
    if len(word) > 5 and word.endswith("ing"):
        word = word[:-3]
    elif len(word) > 4 and word.endswith("ed") and word[-3] != "e":
        word = word[:-2]
    elif len(word) > 3 and word[-1] == "e":
        word = word[:-1]
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word[-1] not in "sl" else word


def stems(text: str) -> list[str]:
    return [stem(word) for word in split(text)]


class Phrases:
    """Finds keywords and phrases in a text, as whole words in any inflection."""

    def __init__(self, text: str) -> None:
        # Both readings of `PayPal`: as the two words of an identifier, and as one word.
        self._readings = [f" {' '.join(stems(version))} " for version in (text, text.lower())]

    def first(self, phrases: Iterable[str]) -> str | None:
        for phrase in phrases:
            keys = {" ".join(stems(version)) for version in (phrase, phrase.lower())} - {""}
            if any(f" {key} " in reading for key in keys for reading in self._readings):
                return phrase
        return None


def listed(names: Sequence[str], limit: int = 3) -> str:
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more
