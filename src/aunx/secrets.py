"""Finding credentials in text, and masking them."""

import os
import re
from collections.abc import Iterator
from functools import cache

MASK = "[REDACTED]"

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
_SECRET_NAME = r"(?:password|passwd|secret|token|api[_-]?key|(?:secret|access|private)[_-]?key)"
_QUOTED = r"""["']((?!\$)(?=[^\s"']{0,200}\d)[^\s"'{}<>]{12,500})["']"""
_BARE = r"((?=\S{0,200}\d)[a-z0-9+/=-]{16,500})\r?$"  # as in YAML and INI; a name in code has `_` or `.` by that length
_LIKELY = (
    r"://[^\s/:@]{0,200}:([^\s/@{}$<>%]{4,200})@",
    rf"""(?im){_SECRET_NAME}["']?(?:: ?str)?[ \t]{{0,4}}[:=][ \t]{{0,4}}(?:{_QUOTED}|{_BARE})""",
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


def _mask_value(match: re.Match[str]) -> str:
    start, end = match.span(match.lastindex or 1)
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]


def _mask_key_body(match: re.Match[str]) -> str:
    header = match.string[match.start() : match.start(1)]
    return header + (re.sub(_KEY_LINE, MASK, match[1]) if _has_key_material(match[1]) else match[1])
