"""A shell's `{a,b}` in a glob. Taken literally it would match nothing, and so protect or forbid nothing."""

import re
from itertools import islice, product

from aunx.errors import AunxError

_CHOICE = r"(?<!\\)\{([^{},]*,[^{}]*)\}"
_MOST = 256


def expand(pattern: str) -> list[str]:
    """The pattern as it stands, and then each one that it is short for."""
    pieces = re.split(_CHOICE, pattern)
    options = (piece.split(",") if index % 2 else [piece] for index, piece in enumerate(pieces))
    spelt = ["".join(choice) for choice in islice(product(*options), _MOST + 1)]
    if len(spelt) > _MOST or any(re.search(_CHOICE, each) for each in spelt):
        raise AunxError(f"{pattern}: braces may not nest, nor stand for more than {_MOST} patterns")
    return list(dict.fromkeys([pattern, *spelt]))
