"""Keys and ids made from content. Findings' ids are stored, so the result for a given input must never change."""

import hashlib


def digest(*parts: object) -> str:
    """A key for strings, numbers and Structs of them."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
