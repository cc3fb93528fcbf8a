"""Reads DONE.toml."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import Struct

from aunx import files, formats
from aunx.claims.item import ClaimsFile, Item, checked_id, id_lines
from aunx.claims.probe import Probe
from aunx.errors import AunxError
from aunx.outcome import Kind
from aunx.text import did_you_mean

if TYPE_CHECKING:
    from aunx.project import Project

FILE_NAME = "DONE.toml"
_BUILT_IN = ("file", "command", "test", "commit", "changed", "url", "ask")
_MAX_BYTES = 8 * files.MIB
Kinds = Mapping[str, type[Probe]]


class DoneItem(Item, kw_only=True):
    kind: ClassVar[Kind] = "done"

    probe: Probe | None

    def expected(self) -> str:
        return self.probe.expected() if self.probe else "a probe"


class _Common(Struct, kw_only=True):
    id: str
    claim: str = ""
    needs: list[str] = []
    once: bool | None = None
    fails_before: bool = False


DoneFile = ClaimsFile[DoneItem]


def load(path: Path, project: "Project") -> DoneFile:
    if not path.exists():
        raise AunxError(f"{path}: no such file; `aunx done new` creates one")
    return parse(files.read_text(path, _MAX_BYTES), path, project)


def parse(text: str, path: Path, project: "Project", source: str | None = None) -> DoneFile:
    """`text` as the file at `path` in the work tree. Errors name `source`, by default the path."""
    source = source or str(path)
    data = formats.parse_toml(text, source)
    entries = data.pop("done", [])
    if data or not isinstance(entries, list):
        stray = f"unknown key `{next(iter(data))}`; " if data else ""
        raise AunxError(f"{source}: {stray}each item goes under a line that reads [[done]]")
    kinds, lines = probe_kinds(project.plugin_names), id_lines(text)
    items = []
    for position, entry in enumerate(entries, 1):
        id = checked_id(entry, position, source)
        items.append(as_item(entry, kinds, f"{source}: item {id}", lines.get(id)))
    return ClaimsFile(path, items, source, parallel=True)


def probe_kinds(plugin_names: Iterable[str]) -> Kinds:
    from aunx.plugins import registered

    kinds: dict[str, type[Probe]] = {}
    for kind in registered("probes", [f"aunx.claims.probes.{name}" for name in _BUILT_IN], plugin_names):
        is_probe = isinstance(kind, type) and issubclass(kind, Probe)
        if not is_probe or getattr(kind, "kind", None) not in kind.__struct_fields__:
            raise AunxError(f"a plugin registered {kind!r}, which is not a Probe whose `kind` names one of its fields")
        if kind.kind in kinds or {*kind.__struct_fields__} & {*_Common.__struct_fields__} - {"claim"}:
            raise AunxError(f"the probe {kind.__module__}.{kind.__name__} takes a key that is already in use")
        kinds[kind.kind] = kind
    return kinds


def as_item(entry: dict[str, Any], kinds: Kinds, where: str, line: int | None = None) -> DoneItem:
    common = formats.convert(entry, _Common, where)
    keys = {key: value for key, value in entry.items() if key not in _Common.__struct_fields__}
    probe = None
    if keys:
        kind = _kind(keys, kinds, where)
        if "claim" in kind.__struct_fields__:  # then the words are what it tests
            keys["claim"] = common.claim
        probe = formats.convert(keys, kind, where)
    if common.fails_before and not (probe and probe.has_past):
        lack = f"`{probe.kind}` cannot be tried at the base" if probe else "there is no probe to try at the base"
        raise AunxError(f"{where}: {lack}; remove `fails_before`")
    if probe and probe.once and common.once is False:
        raise AunxError(f"{where}: `{probe.kind}` belongs to one change, so `once` cannot be false")
    keys.pop("timeout", None)
    return DoneItem(
        id=common.id,
        claim=common.claim,
        definition=keys,
        needs=common.needs,
        once=bool(common.once or (probe and probe.once)),
        fails_before=common.fails_before,
        line=line,
        probe=probe,
    )


def _kind(keys: dict[str, Any], kinds: Kinds, where: str) -> type[Probe]:
    """The one probe that has every key of the item."""
    named = [kinds[key] for key in keys if key in kinds]
    for kind in named:
        if all(key in kind.__struct_fields__ for key in keys):
            return kind
    known = {field for kind in kinds.values() for field in kind.__struct_fields__}
    if unknown := next((key for key in keys if key not in known), None):
        guess = did_you_mean(unknown, [*sorted(known), *_Common.__struct_fields__]).strip()
        hint = guess or "if a plugin adds it, name that in `plugins`"
        raise AunxError(f"{where}: unknown key `{unknown}`; {hint}")
    if not named:
        key = next(iter(keys))
        takers = " or ".join(f"`{name}`" for name, kind in kinds.items() if key in kind.__struct_fields__)
        raise AunxError(f"{where}: `{key}` needs a probe to go with it: {takers}")
    extra = next(key for key in keys if key not in named[0].__struct_fields__)
    remedy = "an item has one probe" if extra in kinds else f"its keys are {', '.join(named[0].__struct_fields__)}"
    raise AunxError(f"{where}: `{extra}` does not go with `{named[0].kind}`; {remedy}")
