"""Hash seeds. Each costs a new interpreter, so others are tried only for a change that could depend on one."""

import os
import re

from aunx.change import FileChange

# A set display or comprehension, but not a format field, nor a set that is only searched.
_SET = r"""\b(?:set|frozenset|hash)\(|(?<![^\s(\[=*])(?<!\bin )\{(?![\w.]*(?:![rsa])?\})[^{}:\n]{0,500}(?:\}|$)"""
_UNORDERED = rf"(?m){_SET}|\bfor .{{1,80}} in \{{|\.keys\(\) *[-&|^]|\.(?:union|difference|intersection)\("
_SET_NAME = rf"(?m)\b(\w+) *(?:: *(?:[\w.]+\.)?(?i:set|frozenset|abstractset)\b|= *(?:{_SET}))"
_ORDERING = r"\b(?:sorted|sort|fromkeys|OrderedDict|min|max)\("


def callers_seed() -> int:
    seed = os.environ.get("PYTHONHASHSEED", "")
    return int(seed) if seed.isdecimal() and int(seed) < 2**32 else 0


def may_fix_an_order(file: FileChange) -> bool:
    """Whether a change puts an ordering in, or edits a line that makes or uses a set."""
    removed, added = ("\n".join(line for _, line in lines) for lines in (file.removed(), file.added()))
    if len(re.findall(_ORDERING, added)) > len(re.findall(_ORDERING, removed)) or re.search(_UNORDERED, removed):
        return True
    return not set(re.findall(_SET_NAME, file.old_text)).isdisjoint(re.findall(r"\w+", removed))
