"""The undo patch: the smallest change to today's source that puts a bug back."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

import msgspec

from aunx import change as changes
from aunx.project import Project
from aunx.proof import trees
from aunx.proof.ledger import Record
from aunx.proof.patches import Edit, Edits
from aunx.proof.results import HANG
from aunx.proof.snapshot import Overlay
from aunx.proof.trial import HANG_SECONDS, Trial, run_trials

MAX_TRIALS = 40


def smallest_undo(
    project: Project,
    *,
    fixed_tree: str,
    broken_tree: str,
    test: str,
    failure: str | None,
    seed: int | None = 0,
    overlay: Overlay | None = None,
    sandbox: bool = False,
    hide: Callable[[str], bool] | None = None,
    python: str | Path | None = None,
) -> str | None:
    """The fewest edits towards `broken_tree` under which `test` was seen to fail as `failure`, within MAX_TRIALS."""
    plain = trial_of(fixed_tree, test, seed, failure)

    def reproduce(edits: Edits, choices: list[list[Edit]]) -> list[bool]:
        overlays = [{**edits.overlay(choice), **(overlay or {})} for choice in choices]
        trials = [
            msgspec.structs.replace(plain, overlay=files, sandbox=sandbox, hide=hide, repeat=False)
            for files in overlays
        ]
        return [result.fails_as(test, failure) for result in run_trials(project, trials, python=python)]

    # Files that have moved since stay where they are, unless the move itself was the fix.
    for move_back in (False, True):
        edits = Edits(project, fixed_tree, broken_tree, move_back=move_back)
        if chosen := minimise(edits.all, partial(reproduce, edits)):
            return edits.patch(chosen)
        if not edits.has_moves:
            break
    return None


def applies(project: Project, tree: str, patch: str) -> bool:
    with trees.private(project) as view:
        return trees.with_patch(view, tree, patch) is not None


def refresh(project: Project, record: Record, *, old_tree: str, new_tree: str) -> Record | None:
    """The record with a patch for `new_tree`, made from its patch for `old_tree`. None if none reproduces."""
    if not (record.undo and record.test):
        return None
    with trees.private(project) as view:
        if trees.with_patch(view, new_tree, record.undo):
            return record
        for broken in _with_old_bug(view, record.undo, old_tree, new_tree):
            patch = smallest_undo(
                view,
                fixed_tree=new_tree,
                broken_tree=broken,
                test=record.test,
                failure=record.failure,
                seed=record.seed,
            )
            if patch:
                return msgspec.structs.replace(record, undo=patch)
    return None


def _with_old_bug(view: Project, patch: str, old_tree: str, new_tree: str) -> Iterator[str]:
    """Trees that may have the bug: with the patch's own lines put back, or with its files as they were."""
    if loose := trees.with_patch(view, new_tree, patch, loosely=True):
        yield loose
    if broken := trees.with_patch(view, old_tree, patch):
        moved = {file.old_path: file.path for file in changes.between(view.repo, old_tree, new_tree).files}
        touched = [file.path for file in changes.between(view.repo, old_tree, broken).files]
        entries = {moved.get(path, path): view.repo.entries(broken).get(path) for path in touched}
        yield trees.with_entries(view, new_tree, entries)


def trial_of(tree: str, test: str, seed: int | None, failure: str | None) -> Trial:
    return Trial(tree, [test], seed=seed or 0, timeout=HANG_SECONDS if failure == HANG else None)


def minimise(edits: list[Edit], reproduce: Callable[[list[list[Edit]]], list[bool]]) -> list[Edit] | None:
    """Delta debugging, two trials at a time. What it returns was seen to reproduce."""
    best, tried = None, set[tuple[Edit, ...]]()
    choices = _first_choices(edits)
    while len(tried) < MAX_TRIALS:
        batch: list[list[Edit]] = []
        while len(batch) < 2 and (choice := next(choices, None)) is not None:
            if choice and tuple(choice) not in tried:
                tried.add(tuple(choice))
                batch.append(choice)
        if not batch:
            break
        if found := [choice for choice, worked in zip(batch, reproduce(batch), strict=True) if worked]:
            best = min(found, key=len)
            choices = _parts(best)
    return best


def _first_choices(edits: list[Edit]) -> Iterator[list[Edit]]:
    yield [edit for edit in edits if edit.path.endswith(".py")]
    yield edits
    # All of them together may undo later work that the test needs.
    yield from (list(group) for _, group in groupby(edits, key=lambda edit: edit.path))
    yield from _parts(edits)


def _parts(edits: list[Edit]) -> Iterator[list[Edit]]:
    """Halves, then quarters and what is left without each, and so on."""
    size = len(edits)
    while size > 1:
        size = (size + 1) // 2
        starts = range(0, len(edits), size)
        yield from (edits[start : start + size] for start in starts)
        yield from (edits[:start] + edits[start + size :] for start in starts)
