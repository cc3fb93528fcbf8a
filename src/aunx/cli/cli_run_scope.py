"""Which lanes `aunx cli-run` may turn to by itself. The lanes cannot ask routing, so the command does."""

import os
from pathlib import Path

from aunx import dispatch, formats
from aunx.config.lanes import lane_of
from aunx.config.load import folder_reader, policy_table
from aunx.dispatch.rules_folder import classes_file
from aunx.project import Project
from aunx.routing.catalog import find
from aunx.routing.classes import Eligibility


def selected(project: Project) -> list[str] | None:
    """The lanes of `ais`. None where it is set nowhere, which leaves the choice to the Node tool's files."""
    names = dispatch.selected(project)
    _, policy = policy_table(folder_reader(project.root)) or ("", {})
    if not (names or "ais" in policy or project.personal.ais is not None or os.environ.get("AUNX_AIS", "").strip()):
        return None
    return [lane_of(name) for name in names if not ((ai := find(name)) and ai.kind == "chat")]


def stand_ins(project: Project, rules: Path, first: str) -> dict[str, list[str]]:
    """The lists that a stand-in for `first` must be on, by the reason given if it is not.

    The work counts as private and as writing, unless `first` is itself listed only for less.
    """
    required = {} if (names := selected(project)) is None else {"not selected in ais": names}
    if path := classes_file(project, rules):
        lists = formats.convert(formats.read_object(path).get("eligibility"), Eligibility, f"{path}: eligibility")
        data = "public" if first in lists.public and first not in lists.private else "private"
        mode = "read" if first in lists.read and first not in lists.write else "write"
        required[f"not eligible for {data} data"] = getattr(lists, data)
        required[f"not eligible to {mode}"] = getattr(lists, mode)
    return required
