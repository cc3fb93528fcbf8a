"""The files that the Node tool's installer, or ours, leaves in the rules folder: MANIFEST.json and classes.json."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from aunx import formats
from aunx.dispatch.roster import why_not_runnable
from aunx.errors import AunxError
from aunx.project import Project
from aunx.routing.stack import ROLES, VIAS, Assignment

if TYPE_CHECKING:
    from aunx.routing.classes import Resolved


def manifest_roles(project: Project, folder: Path | None) -> dict[str, Assignment] | None:
    """The roles of the first usable manifest. A faulty one is passed over."""
    for path in filter(os.path.lexists, _places(project, folder, "MANIFEST.json")):
        try:
            roles = formats.convert(formats.read_object(path).get("roles"), dict[str, Assignment], path)
        except AunxError:
            continue
        if roles and roles.keys() <= ROLES.keys() and all(r.via in VIAS and r.ai != "" for r in roles.values()):
            return roles
    return None


def route_class(project: Project, name: str, *, folder: Path | None, data: str, write: bool) -> "Resolved":
    from aunx.routing.classes import Classes, resolve

    if (path := classes_file(project, folder)) is None:
        raise AunxError("classes.json not found in --dir, ./ai-orchestrator or this folder")
    table = formats.convert(formats.read_object(path), Classes, path)
    if name not in table.classes:
        raise AunxError(f"{path}: no class {name}; it has {', '.join(table.classes) or 'none'}")
    return resolve(
        table,
        name,
        data=data,
        access="write" if write else "read",
        problem=lambda lane: why_not_runnable(project, lane),
        models=_pinned_models(path.with_name("MANIFEST.json")),
    )


def classes_file(project: Project, folder: Path | None) -> Path | None:
    return next(filter(os.path.lexists, _places(project, folder, "classes.json")), None)


def _places(project: Project, folder: Path | None, name: str) -> list[Path]:
    usual = (base / inner for base in (Path.cwd(), project.root) for inner in ("ai-orchestrator", "."))
    return [place / name for place in dict.fromkeys([*filter(None, [folder]), *usual])]


def _pinned_models(manifest: Path) -> dict[str, str]:
    try:
        tiers = formats.at(formats.read_object(manifest), "models.tiers", dict) or {}
    except AunxError:
        return {}
    return {tier: value for tier, entry in tiers.items() if (value := formats.at(entry, "value", str))}
