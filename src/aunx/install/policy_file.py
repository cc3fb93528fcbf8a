"""Writes `main` and `ais` into the project's policy, and leaves the rest of the file as it is."""

from typing import Any

from aunx import formats
from aunx.errors import AunxError
from aunx.files import inside
from aunx.install.manifest import Manifest
from aunx.install.plan import Plan
from aunx.project import Project

_REMARKS = {"main": "who writes the code", "ais": "only these ever receive code"}


def write_policy(plan: Plan, project: Project, record: Manifest, main: str | None, ais: list[str]) -> None:
    if project.policy_file and (project.policy.main, project.policy.ais) == (main, ais):
        return
    values: dict[str, Any] = {"main": main, "ais": ais} if main else {"ais": ais}
    name = project.policy_file.name if project.policy_file else _new_home(plan, project)
    path = inside(project.root, name)
    text = plan.text(path)
    table = _fresh_table(name, values)
    if text is None or not project.policy_file:
        record.append_to(plan, project.root, name, table)
    elif is_only_ours(name, text, old := record.inserted.get(name)) and old:
        record.inserted[name] = old[: len(old) - len(old.lstrip("\n"))] + table
        plan.write(path, text.replace(old, record.inserted[name]))
    else:
        plan.write(path, _edited(name, text, values))


def is_only_ours(name: str, text: str, inserted: str | None) -> bool:
    """Whether the policy is the text that we inserted, with no key or table of the user's added to it."""
    if not inserted or text.count(inserted) != 1:
        return False
    return bool(_table(name, formats.parse_toml(text, name)) == _table(name, formats.parse_toml(inserted, name)))


def _table(name: str, document: Any) -> Any:
    return document if name == "aunx.toml" else document.get("tool", {}).get("aunx")


def _new_home(plan: Plan, project: Project) -> str:
    """pyproject.toml is never created: its mere presence changes how pip builds a project."""
    path = inside(project.root, "pyproject.toml")
    if (text := plan.text(path)) is None:
        return "aunx.toml"
    formats.parse_toml(text, path)
    try:
        formats.parse_toml(f"{text}\n[tool.aunx]\n", path)
    except AunxError:  # `tool` is an inline table, which is closed
        return "aunx.toml"
    return "pyproject.toml"


def _fresh_table(name: str, values: dict[str, Any]) -> str:
    import tomlkit

    lines = [f"{key} = {tomlkit.item(value).as_string()}  # {_REMARKS[key]}\n" for key, value in values.items()]
    return ("[tool.aunx]\n" if name == "pyproject.toml" else "") + "".join(lines)


def _edited(name: str, text: str, values: dict[str, Any]) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    table = _table(name, document)
    for key, value in values.items():
        if table.get(key) != value:
            table[key] = value
    if "main" not in values:
        table.pop("main", None)
    edited, expected = document.as_string(), formats.parse_toml(text, name)
    _table(name, expected).pop("main", None)
    _table(name, expected).update(values)
    if formats.parse_toml(edited, name) != expected:
        raise AunxError(f"{name}: its layout cannot be edited safely; set `main` and `ais` there by hand")
    return edited
