"""Judges the definition of done."""

import time
from collections.abc import Callable, Iterable, Sequence

from aunx.claims.command import excerpt
from aunx.claims.context import Context
from aunx.claims.done_file import FILE_NAME, DoneFile, DoneItem, load, parse
from aunx.claims.history import History
from aunx.claims.probe import Found, Place, Probe, unverifiable
from aunx.errors import AunxError
from aunx.outcome import Outcome
from aunx.process import default_jobs, side_by_side

__all__ = ["FILE_NAME", "DoneFile", "DoneItem", "load", "parse", "run_file", "run_item"]


def run_item(file: DoneFile, item: DoneItem, context: Context) -> Outcome:
    """Judge one item, after those it needs that have not been judged in this context."""
    return run_file(file, context, only=[item])[-1]


def run_file(
    file: DoneFile, context: Context, *, jobs: int | None = None, only: Iterable[DoneItem] | None = None
) -> list[Outcome]:
    """Judge every item, or `only` some and what they need, side by side. The outcomes are in the file's order."""
    known = context.outcomes.setdefault(file, {})
    wanted = file.items if only is None else list(only)
    for item in wanted:
        known.pop(item.id, None)
    items = wanted if all(need in known for item in wanted for need in item.needs) else file.with_needs(wanted)
    due = [item for item in items if item.id not in known]
    history = None
    if any(item.once or item.fails_before for item in due):
        history = History.of(file, context, lambda text: parse(text, file.path, context.project))
    place = Place(file, context)
    for level in _levels(due):
        for item in level:
            if outcome := _without_probing(file, item, known, history):
                known[item.id] = outcome
        batches = _batches(item for item in level if item.id not in known)
        for outcomes in side_by_side(lambda batch: _judge(batch, place, history), batches, jobs or default_jobs()):
            known.update((outcome.id, outcome) for outcome in outcomes)
    return [known[item.id] for item in items]


def _levels(items: list[DoneItem]) -> Iterable[list[DoneItem]]:
    """Groups whose items need only earlier groups."""
    depths: dict[str, int] = {}
    levels: dict[int, list[DoneItem]] = {}
    for item in items:
        depths[item.id] = 1 + max((depths.get(need, 0) for need in item.needs), default=0)
        levels.setdefault(depths[item.id], []).append(item)
    return levels.values()


def _batches(items: Iterable[DoneItem]) -> Iterable[list[DoneItem]]:
    batches: dict[object, list[DoneItem]] = {}
    for item in items:
        batches.setdefault(type(item.probe) if item.probe and item.probe.batched else item.id, []).append(item)
    return batches.values()


def _without_probing(
    file: DoneFile, item: DoneItem, known: dict[str, Outcome], history: History | None
) -> Outcome | None:
    if history and history.is_retired(item):
        return file.retired(item)
    if item.probe is None:
        return file.outcome(item, "UNVERIFIABLE", "no probe is given; add one, or have the item waived")
    if failed := [need for need in item.needs if not known[need].passed]:
        evidence = f"not run, as it needs {', '.join(failed)}, which is not met"
        return file.outcome(item, "UNVERIFIABLE", evidence, state="not run")
    return None


def _judge(batch: list[DoneItem], place: Place, history: History | None) -> list[Outcome]:
    started = time.monotonic()
    probes = [item.probe for item in batch if item.probe]
    kind = type(probes[0])
    found = _guarded(lambda: kind.run_all(probes, place), probes)
    held = [index for index, item in enumerate(batch) if item.fails_before and found[index].verdict == "MET"]
    if history and held:
        new = {index: probes[index] for index in held if history.must_fail_before(batch[index])}
        remarks = {index: Found("MET", history.caveat(batch[index])) for index in held}
        if new and (commit := history.commit):
            from aunx.claims.before import judge

            then = _guarded(lambda: kind.run_before([*new.values()], place, commit), [*new.values()])
            remarks |= {index: judge(at_base, commit) for index, at_base in zip(new, then, strict=True)}
        for index, remark in remarks.items():
            first, newline, rest = found[index].evidence.partition("\n")
            found[index] = Found(remark.verdict, first + remark.evidence + newline + rest)
    seconds = (time.monotonic() - started) / len(batch)
    return [
        place.file.outcome(item, verdict, excerpt(evidence), seconds=seconds)
        for item, (verdict, evidence) in zip(batch, found, strict=True)
    ]


def _guarded(look: Callable[[], list[Found]], probes: Sequence[Probe]) -> list[Found]:
    """A probe that breaks, or answers nonsense, has verified nothing."""
    try:
        found = look()
        if len(found) == len(probes) and all(map(_is_answer, found)):
            return found
        problem = f"the {probes[0].kind} probe did not answer with met, not_met or unverifiable"
    except AunxError as error:
        problem = str(error)
    except (Exception, SystemExit) as error:
        problem = f"the {probes[0].kind} probe failed: {type(error).__name__}: {error}"
    return [unverifiable(problem)] * len(probes)


def _is_answer(found: object) -> bool:
    return isinstance(found, Found) and found.verdict in ("MET", "NOT_MET", "UNVERIFIABLE") and type(found[1]) is str
