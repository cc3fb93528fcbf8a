"""Text and identifiers as words, so that `hashPassword`, `hash_passwords` and "hashing a password" meet."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

_WORD = r"[A-Z]+s?(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+"
_LONGEST_NAME = 200


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def split(text: str) -> list[str]:
    """The lower-case words of `text`, with identifiers taken apart."""
    return " ".join(re.findall(_WORD, text)).lower().split()


@lru_cache(maxsize=1 << 16)
def lemmas(word: str) -> tuple[str, ...]:
    """The word, and each word that it could be the plural, -ed or -ing form of.

    Vocabularies stay as they are written, so `stripe` never meets `strip`, as it would under a stemmer.
    """
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word, word[:-3] + "y", word[:-1]
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        return (word, word[:-1], word[:-2]) if word.endswith(("ses", "xes", "hes", "oes")) else (word, word[:-1])
    for ending in ("ed", "ing"):
        if len(root := word.removesuffix(ending)) > 1 and root != word and len(word) > 3:
            return (word, root, root[:-1]) if root[-1] == root[-2] else (word, root, root + "e")
    return (word,)


def keys_in(text: str) -> dict[str, str]:
    """Each word of `text`, and each pair within an identifier as `api_key`, with the name that it stands in."""
    found: dict[str, str] = {}
    for name in dict.fromkeys(re.findall(r"[A-Za-z][\w-]*", text)):
        found.update(_keys_of(name[:_LONGEST_NAME]))
    return found


@lru_cache(maxsize=1 << 16)
def _keys_of(name: str) -> dict[str, str]:
    words = split(name)
    pairs = (key for first, second in pairwise(words) for key in (f"{first}_{second}", first + second))
    return {lemma: name for key in (*words, *pairs) for lemma in lemmas(key)}


class Phrases:
    """Finds users' keywords and phrases in a text, as whole words in any inflection."""

    def __init__(self, text: str) -> None:
        text = _composed(text)
        self._words = split(text)
        self._places: dict[str, list[int]] = {}
        for place, word in enumerate(self._words):
            for lemma in lemmas(word):
                self._places.setdefault(lemma, []).append(place)
        self._whole = {lemma for word in set(re.findall(r"[^\W_]+", text.lower())) for lemma in lemmas(word)}
        self._whole.update(keys_in(text))
        self._text = text

    def first(self, phrases: Iterable[str]) -> str | None:
        return next((phrase for phrase in phrases if self._has(_composed(phrase))), None)

    def _has(self, phrase: str) -> bool:
        # `PayPal` is two words of an identifier, and also one word.
        if phrase.lower() in self._whole:
            return True
        if phrase and min(phrase) >= "\u0e00":  # scripts that are written without spaces
            return phrase in self._text
        if phrase.startswith(".") or phrase.endswith(("+", "#")):  # the marks in `.net` and `c++` are part of the word
            return bool(re.search(rf"{re.escape(phrase)}(?!\w)", self._text, re.IGNORECASE))
        first, *rest = [{word, _singular(word)} for word in split(phrase)] or [set()]
        return any(
            len(following := self._words[place + 1 : place + 1 + len(rest)]) == len(rest)
            and all(forms.intersection(lemmas(word)) for forms, word in zip(rest, following, strict=True))
            for form in first
            for place in self._places.get(form, ())
        )


def _composed(text: str) -> str:
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def _singular(word: str) -> str:
    return lemmas(word)[1] if word.endswith("s") and len(word) > 4 and len(lemmas(word)) > 1 else word
