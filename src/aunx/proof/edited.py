"""Finding the tests that a change adds or edits, function by function."""

import ast
import re
from collections.abc import Iterator

from aunx.change import FileChange, split_lines
from aunx.proof.source import parse
from aunx.syntax import Function, drop_docstrings, shape

_STARTS_DEFINITION = re.compile(r"(class|def|async def) |@")


def edited_definitions(file: FileChange) -> list[str] | None:
    """The functions and classes of a test module that are new or differ in more than form, as `Class::function`.

    pytest decides which of them are tests. If only their helpers or data changed, it is the users of those.
    None if the module cannot be parsed.
    """
    old_part, new_part = map(parse, _differing_parts(file))
    if old_part and new_part:  # else the cut may have gone through a string
        old, new = _definitions(old_part), _definitions(new_part)
        changed = _differing(old, new)
        if all(isinstance(new[name], Function | ast.ClassDef) and _is_test(name) for name in changed):
            return _outermost(changed)
    if (module := parse(file.new_text)) is None:
        return None
    new, old_module = _definitions(module), parse(file.old_text)
    changed = _differing(_definitions(old_module) if old_module else {}, new)
    runnable = {name: node for name, node in new.items() if isinstance(node, Function | ast.ClassDef)}
    helpers = {name.rpartition("::")[2] for name in changed if not _is_test(name)}
    found = [name for name, node in runnable.items() if name in changed or helpers & _names(node.decorator_list)]
    if not any(map(_is_test, found)):
        found += _users(helpers, new)
    return _outermost([name for name in dict.fromkeys(found) if name in runnable])


def _differing_parts(file: FileChange) -> tuple[str, str]:
    """Both versions, less the whole definitions that they begin and end with alike: parsing is the cost here."""
    old, new = split_lines(file.old_text), split_lines(file.new_text)
    if not file.hunks:
        return "", ""
    cuts, quotes = [0], 0
    for number, line in enumerate(new):
        if number and not new[number - 1] and quotes % 2 == 0 and _STARTS_DEFINITION.match(line):
            cuts.append(number)
        quotes += line.count('"""') + line.count("'''")
    start = max(cut for cut in cuts if cut == 0 or cut < file.hunks[0].new.start - 1)
    end = min((cut for cut in cuts if cut >= file.hunks[-1].new.stop), default=len(new))
    return "\n".join(old[start : end + len(old) - len(new)]), "\n".join(new[start:end])


def _definitions(parent: ast.Module | ast.ClassDef) -> dict[str, ast.stmt]:
    found: dict[str, ast.stmt] = {}
    for node in _statements(parent):
        if isinstance(node, Function | ast.ClassDef):
            found[node.name] = node
        if isinstance(node, ast.ClassDef):
            found |= {f"{node.name}::{name}": inner for name, inner in _definitions(node).items()}
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            found |= {target.id: node for target in targets if isinstance(target, ast.Name)}
    return found


def _statements(parent: ast.AST) -> Iterator[ast.stmt]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.If | ast.Try | ast.With | ast.ExceptHandler):
            yield from _statements(node)
        elif isinstance(node, ast.stmt):
            yield node


def _differing(old: dict[str, ast.stmt], new: dict[str, ast.stmt]) -> dict[str, None]:
    return {name: None for name, node in new.items() if name not in old or _own_shape(old[name]) != _own_shape(node)}


def _own_shape(node: ast.stmt) -> str:
    # A class's members are compared one by one.
    return shape(*node.decorator_list, *node.bases) if isinstance(node, ast.ClassDef) else shape(drop_docstrings(node))


def _is_test(name: str) -> bool:
    return "test" in name.rpartition("::")[2].lower()


def _names(nodes: list[ast.expr] | list[ast.stmt]) -> set[str]:
    inside = (inner for node in nodes for inner in ast.walk(node))
    return {name for node in inside for field in ("id", "attr", "arg") if (name := getattr(node, field, None))}


def _users(helpers: set[str], definitions: dict[str, ast.stmt]) -> list[str]:
    """What uses the helpers, directly or through others."""
    users: dict[str, list[str]] = {}
    for name, node in definitions.items():
        for used in () if isinstance(node, ast.ClassDef) else _names([node]):
            users.setdefault(used, []).append(name)
    found, queue = [], sorted(helpers)
    for helper in queue:
        found += (reached := users.pop(helper, []))
        queue += [name.rpartition("::")[2] for name in reached]
    return found


def _outermost(names: list[str] | dict[str, None]) -> list[str]:
    known = set(names)
    return [name for name in names if name.rpartition("::")[0] not in known]
