"""Markdown for a job summary or a pull request."""

from collections.abc import Iterable, Iterator

from aunx.gate.decision import Decision
from aunx.gate.reports.wording import explanation, is_aside, label, place, tally, verdict
from aunx.outcome import Outcome
from aunx.text import clip, fenced, markdown

_MAX_BYTES = 900_000  # GitHub drops a step's summary past 1 MiB


def render(title: str, decision: Decision) -> str:
    against = f" Base: `{decision.base[:12]}`." if decision.base else ""
    head = f"## {markdown(title)}: {verdict(decision)}\n\n{tally(decision)}.{against}\n"
    blocks, size = [head], 0
    for block in _blocks(decision):
        size += len(block.encode())
        if size > _MAX_BYTES:
            blocks.append("\nThe rest is left out. The log has every item.\n")
            break
        blocks.append(block)
    return "".join(blocks) + "\n"


def _blocks(decision: Decision) -> Iterator[str]:
    for item in decision.failures:
        where = f"{markdown(place(item))}\n\n" if item.file else ""
        yield f"\n### {label(item)} {item.kind} {markdown(item.id)}\n\n{where}{fenced(explanation(item), 'text')}\n"
    if aside := [item for item in decision.items if is_aside(item)]:
        yield "\n### Worth a look\n"
        yield from _table(aside)
    if held := [item for item in decision.items if item.passed and not is_aside(item)]:
        yield f"\n<details><summary>{len(held)} passed</summary>\n"
        yield from _table(held)
        yield "\n</details>\n"


def _table(items: Iterable[Outcome]) -> Iterator[str]:
    yield "\n| Verdict | Kind | Id | Claim | Found |\n| --- | --- | --- | --- | --- |\n"
    for item in items:
        name = f"{item.id} ({place(item)})" if item.file and is_aside(item) else item.id
        texts = (name, *(clip(" ".join(text.split()), 300) for text in (item.claim, item.evidence)))
        yield f"| {label(item)} | {item.kind} | {' | '.join(map(markdown, texts))} |\n"
