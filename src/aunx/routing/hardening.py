"""The weaker signs of a security fix: new care in code that outside input reaches. They add up, file by file.

The points are a logistic fit to public commits, rounded. `python -m benchmarks.routing --commits FILE --fit` redoes it.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from aunx.routing import vocabulary as words
from aunx.routing.edit import Edit, first_of
from aunx.routing.words import keys_in

ENOUGH = 15
SMALL, SWEEPING = 20, 60  # changed lines of code

_SENSITIVE = frozenset().union(*words.SENSITIVE.values())
_THREAT = (
    r"(?i)(?:path|directory) traversal|(?:sql|command|code|header|shell|argument) injection|denial.of.service"
    r"|(?:compression|zip) bomb|catastrophic backtracking|(?-i:\bDoS\b)"
)
_REGEX = r"""\bre\.(?:compile|match|search|sub|find|full|split)|\br[bf]?["'].{0,200}[*+]|\][*+]|\]\{\d*,|\(\?[:P]"""
_DELIMITER = r"""["'](?:\.\.|/+|\\\\|(?:\\[rn0t])+|\\x00|[<>"';:@%&]|://)["']"""
_STRING_TEST = r"\.(?:startswith|endswith|[lr]?strip|replace|r?partition|lower|isdigit|isascii)\("
_REJECTION = r"(?m)^(?:raise|throw) (?!NotImplemented|ImportError|TypeError|AttributeError|Stop)"
_EARLY_EXIT = r"(?m)^(?:continue|break|return(?: None| False)?)$"
_BOUND = r"(?m)^(?:el)?if .* [<>]=? "
_PUBLIC_DEFINITION = r"(?m)^(?:(?:async )?def [a-z]|class )"


class Sign(NamedTuple):
    points: int
    text: str
    find: Callable[[Edit], str | bool | None]  # the name that shows it, or just whether it is there


def _new_threat(edit: Edit) -> str | None:
    if word := first_of(words.THREATS, edit.added_words | edit.remarked_words):
        return word
    new = re.search(_THREAT, "\n".join([edit.new.text, *edit.new.remarks]))
    return new[0] if new and new[0] not in "\n".join([edit.old.text, *edit.old.remarks]) else None


def _edits_long_pattern(edit: Edit) -> bool:
    """One in triple quotes is among the remarks."""
    return all(re.search(r"\(\?[:P]|\\[sdw][*+]|\[\^", "".join(side.remarks)) for side in (edit.old, edit.new))


# Without one of these, the code is ordinary and nothing counts.
EXPOSURE = (
    Sign(12, "names a threat", _new_threat),
    Sign(7, "refuses what is not safe", lambda edit: first_of(words.REFUSALS, edit.added_words)),
    Sign(1, "in code that faces outward", lambda edit: first_of(words.SURFACES, edit.place_words)),
    Sign(2, "changes a regular expression", lambda edit: any(edit.differing(_REGEX))),
    Sign(5, "rewrites the pattern", lambda edit: all(edit.differing(_REGEX)) or _edits_long_pattern(edit)),
    Sign(1, "handles a protocol's field", lambda edit: first_of(words.PROTOCOL, edit.touched_words)),
    Sign(4, "resolves a path", lambda edit: first_of(words.FILE_PATHS, edit.touched_words)),
    Sign(1, "runs or unpacks data", lambda edit: first_of(words.INTERPRETERS, edit.touched_words)),
    Sign(3, "takes up outside input", lambda edit: first_of(words.SURFACES, edit.added_words)),
    Sign(5, "escapes", lambda edit: first_of(words.ESCAPES, edit.added_words)),
    Sign(5, "in protective code", lambda edit: first_of(words.AMBIGUOUS, edit.place_words | edit.touched_words)),
    Sign(4, "near", lambda edit: first_of(_SENSITIVE, keys_in(edit.new.surroundings()))),
)
CARE = (
    Sign(2, "in a parser or handler", lambda edit: first_of(words.PARSERS, edit.place_words)),
    Sign(4, "allows or restricts", lambda edit: first_of(words.PERMITS, edit.added_words)),
    Sign(3, "sets a limit", lambda edit: first_of(words.LIMITS, edit.added_words)),
    Sign(3, "validates", lambda edit: first_of(words.CHECKS, edit.added_words)),
    Sign(5, "looks at characters", lambda edit: first_of(words.CHARACTERS, edit.added_words)),
    Sign(5, "rejects more", lambda edit: edit.gains(_REJECTION)),
    Sign(3, "stops early", lambda edit: edit.gains(_EARLY_EXIT)),
    Sign(2, "compares with a bound", lambda edit: edit.gains(_BOUND)),
    Sign(5, "tests or trims a string", lambda edit: edit.gains(_STRING_TEST)),
    Sign(1, "treats a delimiter specially", lambda edit: edit.gains(_DELIMITER)),
    Sign(9, "a comment names a precaution", lambda edit: first_of(words.PRECAUTIONS, edit.remarked_words)),
    Sign(4, "explains itself", lambda edit: sum(map(len, edit.new.remarks)) > 40),
    Sign(4, "in few lines", lambda edit: edit.size <= SMALL),
    Sign(-6, "sweeping", lambda edit: edit.size > SWEEPING),
    Sign(-7, "adds a public definition", lambda edit: edit.gains(_PUBLIC_DEFINITION)),
    Sign(-2, "adds, moves or deletes the file", lambda edit: edit.file.status != "modified"),
    Sign(-2, "upkeep", lambda edit: first_of(words.UPKEEP, edit.added_or_lost_words)),
)


def signs_in(edit: Edit) -> dict[Sign, str | bool]:
    found: dict[Sign, str | bool] = {sign: evidence for sign in EXPOSURE if (evidence := sign.find(edit))}
    return found and found | {sign: evidence for sign in CARE if (evidence := sign.find(edit))}


def why_hardening(edit: Edit) -> str | None:
    """The weightiest signs, if all of them together are enough."""
    found = signs_in(edit)
    if sum(sign.points for sign in found) < ENOUGH:
        return None
    weightiest = sorted(found, key=lambda sign: -sign.points)[:5]
    return ", ".join(
        sign.text if found[sign] is True else f"{sign.text} `{found[sign]}`"
        for sign in found
        if sign in weightiest and sign.points > 0
    )
