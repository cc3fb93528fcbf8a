"""Finding credentials in text, and masking them."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache

MASK = "[REDACTED]"
# For `git grep -iE`: the lines on which, or just after which, `values_in` may find something.
NEAR_A_VALUE = "(pass(word|wd|phrase)?|pwd|secret|token|key)[]\"' ]*[:=,]|://[^ /]*:[^ /]*@|bearer "
_PIECE = 8
_WORD = r"[A-Z]?[a-z_-]{,11}|[A-Z_-]{,11}"  # `db://app:password@host` must not hide that word everywhere

# Shapes that only a credential has. Each starts at a word boundary, so a search stays linear.
_KEYS = {
    "AWS access key": r"(?:AKIA|ASIA)[A-Z2-7]{16}\b",
    "Anthropic key": r"sk-ant-[\w-]{24,}",
    "OpenRouter key": r"sk-or-v1-[0-9a-f]{32,}",
    "OpenAI key": r"sk-(?:(?:proj|svcacct|admin)-[\w-]{32,}|[A-Za-z0-9]{32,})",
    "GitHub token": r"gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{40,}",
    "GitLab token": r"glpat-[\w-]{20,}",
    "Google key": r"AIza[\w-]{35,}",
    "xAI key": r"xai-[A-Za-z0-9]{32,}",
    "Hugging Face token": r"hf_[A-Za-z0-9]{34,}",
    "npm token": r"npm_[A-Za-z0-9]{36,}",
    "PyPI token": r"pypi-AgE[\w-]{50,}",
    "Slack token": r"xox[abeprs]-\d[\w-]{20,}",
    "Stripe key": r"[rs]k_live_[A-Za-z0-9]{20,}",
}
# From the header to the footer; in a clipped text, as far as key material goes.
_PRIVATE_KEY = r"-----BEGIN[A-Z ]{0,24} PRIVATE KEY[A-Z ]{0,6}-----((?:[^-]|-(?!----)){0,16000})"
_KEY_LINE = r"[A-Za-z0-9+/=]{4,}"

# Probably credentials: worth masking, but not worth blocking a commit. The last group that matches is the value.
_SECRET_NAME = r"(?:pass(?:word|wd|phrase)|_pass|pwd|secret|token|(?:api|secret|access|private|account)[_-]?key)"
_QUOTED = r"""[bru]?["']((?!\$)(?=[^\s"']{0,200}\d)[^\s"'{}<>]{12,500})["']"""
# As in YAML, INI and connection strings. A name in code has `_` or `.` by that length, and seldom two numbers.
_PLAIN = r"(?=[a-z+/=-]{0,200}\d)[a-z0-9+/=-]{16,500}"
_MIXED = (
    r"(?=\w{0,60}+[!@#%^&]|[^\W_]{0,60}+_)(?=(?:[^\s\d]{0,60}+\d{1,60}+){2})(?-i:(?=\S{0,60}?[A-Z])(?=\S{0,60}?[a-z]))"
)
_BARE = rf"""({_PLAIN}|{_MIXED}[a-z0-9][\w+/=!@#%^&*$-]{{11,500}})(?![^\s;"'])"""
_ASSIGNED = r"""["']?\]?(?:: ?(?:str|bytes))?[ \t]{0,4}[:=][ \t]{0,4}"""
_LIKELY = (
    r"://[^\s/:@]{0,200}:((?:[^\s/@{}$<>%]|%[0-9A-F]{2}){4,200})@",
    rf"(?i){_SECRET_NAME}{_ASSIGNED}(?:(?:\(\s{{0,40}})?{_QUOTED}|{_BARE})",
    rf"""(?i)\((?<=\w\()["']\w{{0,60}}{_SECRET_NAME}["'], ?(?:default=)?{_QUOTED}""",  # the default of a setting
    r"Bearer ((?=\S{0,200}\d)[\w.~+/=-]{20,})",
    r"(?m)(?:PASSWORD|SECRET|TOKEN|KEY)=((?=\S{0,200}\d)[\w+/=@!#.-]{12,500})\r?$",
    r"(?<![\w-])(eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,})",
)
# These would mangle source code, so they apply only to what programs print.
_IN_OUTPUT = (
    rf'(?i)"(?:access[_-]?)?{_SECRET_NAME}"\s{{0,4}}:\s{{0,4}}"((?:[^"\\\n]|\\.){{1,4000}})"',
    r"(?i)\bAuthorization: ?(?:(?:Basic|Bearer|Token) )?([^\s\"']+)",
    r"(?i)[?&](?:token|key|api_key|access_token|sig)=([^\s&\"']+)",
    r"\bBearer ([\w.~+/=-]{8,})",
    r"(?<![A-Za-z0-9])((?:sk-|xai-|ghp_|AIza)[\w-]{8,})",
)


@cache
def _key_pattern() -> re.Pattern[str]:
    # A key also follows an escape such as `\n` or `%20`, whose last character is no word boundary.
    start = r"(?=[Asgxhnpr])(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
    return re.compile(start + "(?:" + "|".join(f"({shape})" for shape in _KEYS.values()) + ")", re.ASCII)


def find(text: str) -> Iterator[tuple[str, int, int]]:
    """The kind, start and end of each thing in `text` that can only be a real credential."""
    kinds = list(_KEYS)
    for match in _key_pattern().finditer(text):
        if not _is_placeholder(match[0]):
            yield kinds[(match.lastindex or 1) - 1], *match.span()
    for match in re.finditer(_PRIVATE_KEY, text):
        if _has_key_material(match[1]):
            yield "private key", *match.span()


def _has_key_material(body: str) -> bool:
    return bool(re.search(r"[A-Za-z0-9+/]{40}", body[:400]))


def _is_placeholder(key: str) -> bool:
    return "EXAMPLE" in key.upper() or len(set(key[-16:])) < 6


def mask_keys(text: str) -> str:
    """`text` without what can only be a key. For a model's code: it never saw a real password, and its own must run."""
    text = _key_pattern().sub(MASK, text)
    return re.sub(_PRIVATE_KEY, _mask_key_body, text) if "PRIVATE KEY" in text else text


def mask(text: str) -> str:
    """Source or prose without its credentials. Every line keeps its number."""
    text = mask_keys(text)
    for pattern in _LIKELY:
        text = re.sub(pattern, _mask_value, text)
    return text


def redact(output: str) -> str:
    """A program's output without credentials, those in our own environment included. Redact before clipping."""
    if not output:
        return output
    for name, value in os.environ.items():
        if len(value) >= 12 and re.search(r"(?:KEY|TOKEN|SECRET|PASSWORD)$", name):
            output = output.replace(value, MASK)
    output = mask(output)
    for pattern in _IN_OUTPUT:
        output = re.sub(pattern, _mask_value, output)
    return output


def values_in(source: str) -> set[str]:
    """What `mask` takes out."""
    keys = {source[start:end] for kind, start, end in find(source) if kind in _KEYS}
    return keys | {match[match.lastindex or 1] for pattern in _LIKELY for match in re.finditer(pattern, source)}


class Known:
    """Credentials whose values are known, and so can be masked where nothing around them gives them away."""

    def __init__(self, values: Iterable[str]) -> None:
        # In pieces, since pytest shows only the two ends of a long value.
        self._pieces = {value[at : at + _PIECE] for value in values for at in range(len(value) - _PIECE + 1)}

    def mask(self, text: str) -> str:
        parts: list[str] = []
        kept_from = 0
        for start, end in self._spans(text):
            if not re.fullmatch(_WORD, text[start:end]):
                parts += [text[kept_from:start], MASK]
                kept_from = end
        return "".join(parts) + text[kept_from:]

    def _spans(self, text: str) -> list[list[int]]:
        spans: list[list[int]] = []
        for at in range(len(text) if self._pieces else 0):
            if text[at : at + _PIECE] in self._pieces:
                if not spans or at > spans[-1][1]:
                    spans.append([at, at])
                spans[-1][1] = at + _PIECE
        return spans


def _mask_value(match: re.Match[str]) -> str:
    start, end = match.span(match.lastindex or 1)
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]


def _mask_key_body(match: re.Match[str]) -> str:
    header = match.string[match.start() : match.start(1)]
    return header + (re.sub(_KEY_LINE, MASK, match[1]) if _has_key_material(match[1]) else match[1])
