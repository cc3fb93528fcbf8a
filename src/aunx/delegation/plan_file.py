"""Reads PLAN.toml, and refuses a plan that could not run as written."""

from collections.abc import Callable
from itertools import combinations, product
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from aunx import formats
from aunx.claims import command
from aunx.claims.item import ClaimsFile, Item, checked_id
from aunx.delegation import scope
from aunx.errors import AunxError

MAX_SLICES, MAX_PATTERNS = 100, 1000


class Slice(Item, kw_only=True):
    task: str
    files: list[str]
    checks: list[command.Command]
    lane: str | None


class Plan(Struct):
    path: Path
    order: ClaimsFile[Slice]
    budget: int | None  # the most build calls that one run may make
    checks: list[command.Command]  # for the merged result

    @property
    def slices(self) -> list[Slice]:
        """Each after those that it needs."""
        return self.order.items


class _File(Struct, forbid_unknown_fields=True):
    budget: Annotated[int, Meta(ge=0)] | None = None
    checks: list[command.Command] = []
    slice: list[Any] = []


class _Entry(Struct, forbid_unknown_fields=True):
    id: str
    task: str
    files: list[str]
    needs: list[str] = []
    checks: list[command.Command] = []
    lane: str | None = None


def load(path: Path, root: Path) -> Plan:
    """`root` is the project's folder."""
    table = formats.read_toml(path)
    if not isinstance(table.get("slice"), list) or not table["slice"]:
        raise AunxError(f"{path}: there is no slice; each goes under a line that reads [[slice]]")
    plan = formats.convert(table, _File, path)
    if len(plan.slice) > MAX_SLICES:
        raise AunxError(f"{path}: {len(plan.slice)} slices are more than the limit of {MAX_SLICES}")
    slices = [_slice(entry, f"{path}: slice {checked_id(entry, n, path)}") for n, entry in enumerate(plan.slice, 1)]
    if sum(len(slice.files) for slice in slices) > MAX_PATTERNS:
        raise AunxError(f"{path}: more than the limit of {MAX_PATTERNS} entries in `files`; name folders")
    order = ClaimsFile(path, slices, path, parallel=True)
    _refuse_overlap(slices, path, lambda name: (root / name).is_dir())
    if plan.budget is not None and len(slices) > plan.budget:
        raise AunxError(
            f"{path}: over budget: its slices need {len(slices)} build calls, and `budget` is {plan.budget}"
        )
    return Plan(path, order, plan.budget, _commands(plan.checks, str(path)))


def _slice(raw: dict[str, Any], where: str) -> Slice:
    if "budget" in raw:
        raise AunxError(f"{where}: `budget` belongs at the top of the file, above the first [[slice]]")
    entry = formats.convert(raw, _Entry, where)
    if not entry.task.strip():
        raise AunxError(f"{where}: `task` is blank")
    if not entry.files:
        raise AunxError(f"{where}: `files` must name what the slice may change")
    for pattern in entry.files:
        if fault := scope.fault(pattern):
            raise AunxError(f"{where}: {pattern[:100]!r} in `files` {fault}")
    return Slice(
        id=entry.id,
        needs=list(dict.fromkeys(entry.needs)),
        task=entry.task.strip(),
        files=entry.files,
        checks=_commands(entry.checks, where),
        lane=entry.lane,
    )


def _commands(checks: list[command.Command], where: str) -> list[command.Command]:
    for check in checks:
        try:
            command.validate(check)
        except ValueError as error:
            raise AunxError(f"{where}: in `checks`, {error}") from error
    return checks


def _refuse_overlap(slices: list[Slice], path: Path, is_folder: Callable[[str], bool]) -> None:
    shapes = {slice.id: [(pattern, scope.Shape(pattern, is_folder)) for pattern in slice.files] for slice in slices}
    for one, another in combinations(shapes, 2):
        for (ours, shape), (theirs, other) in product(shapes[one], shapes[another]):
            if shape.meets(other):
                raise AunxError(
                    f"{path}: the files of {one} ({ours}) and {another} ({theirs}) overlap; "
                    "give each file to one slice, or join the two"
                )
