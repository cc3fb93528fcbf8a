"""GitHub Actions workflow commands, which show an item beside its line."""

from aunx.gate.decision import NOTED, WAIVED, Decision
from aunx.gate.reports.wording import explanation, label
from aunx.outcome import Outcome
from aunx.text import clip, one_line

_PER_LEVEL = 10  # GitHub shows no more for one step


def render(title: str, decision: Decision) -> str:
    aside = [item for item in decision.items if item.state in (WAIVED, NOTED)]
    return "".join(_command(title, item) for item in decision.failures[:_PER_LEVEL] + aside[:_PER_LEVEL])


def _command(title: str, item: Outcome) -> str:
    fields = {"title": f"{title}: {label(item)} {item.id}", "file": item.file, "line": item.file and item.line}
    properties = ",".join(f"{name}={_property(str(value))}" for name, value in fields.items() if value)
    message = _data(clip(explanation(item), 2000) or label(item))
    return f"::{'notice' if item.passed else 'error'} {properties}::{message}\n"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(one_line(text)).replace(":", "%3A").replace(",", "%2C")
