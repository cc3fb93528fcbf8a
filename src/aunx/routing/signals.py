"""Signs that a change is high stakes. They only ever raise: code that shows none is still reviewed.

One sign is enough when the code is named for something sensitive, a hazardous statement comes or goes, or a guard is
removed. Half of all security fixes show none of those, and are left to `hardening`.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from aunx.change import FileChange
from aunx.routing import vocabulary
from aunx.routing.domains import Match
from aunx.routing.edit import Edit, first_of
from aunx.routing.hardening import SMALL, SWEEPING, why_hardening
from aunx.routing.paths import FileKind, kind_of
from aunx.routing.words import keys_in

_FOCUSED_FILE = 300  # lines; a longer file is about more than any one of its imports

_READ = {"code", "ci", "generated", "dependencies"}
_DOMAIN_OF = {word: domain for domain, words in vocabulary.SENSITIVE.items() for word in words}
_ANY = frozenset(_DOMAIN_OF)
_PLAIN = _ANY - vocabulary.AMBIGUOUS
_GUARD = (
    r"(?:raise|throw) (?!NotImplemented|ImportError|Stop)|abort\(|return .{0,80}(?:\b40[13]\b|Forbidden)"
    r"|(?:await )?(?:\w+\.)*_?(?:check|validate|verify|ensure(?!_future|_async|_dir)|require|assert|enforce)_\w+\("
    r"|@(?:\w+\.)*(?:\w*_required|requires?_\w+|validat\w+|user_passes_test|\w*(?:rate_?limit|throttle)\w*)"
)


class Reading(NamedTuple):
    """What one file shows. It keeps none of the file's lines but its guards, so a large change stays small."""

    path: str
    plain: dict[str, str]  # evidence, by domain
    hardening: str | None = None
    old_guards: Sequence[str] = ()  # changed, in definitions that are still there
    new_guards: Sequence[str] = ()
    fresh_guards: int = 0  # how many of the new ones could stand in for an old one


def read(edit: Edit) -> Reading:
    path, kind = edit.file.path, read_as(edit.file)
    if kind not in _READ:
        return Reading(path, {})
    plain = _hazards(edit) | _sensitive(edit, kind)
    if kind != "code":
        return Reading(path, plain)
    if attack := first_of(vocabulary.ATTACKS, edit.remarked_words):
        plain.setdefault("security", f"a comment names an attack `{attack}`")
    before = {line for _, line in edit.old.code}
    old_guards = _guards(edit.old.code_in_kept_definitions()) if _guards(before) else []
    new_guards = _guards(line for _, line in edit.new.code)
    fresh = sum(line not in before for line in new_guards)
    return Reading(path, plain, None if plain else why_hardening(edit), old_guards, new_guards, fresh)


def high_stakes(readings: Sequence[Reading]) -> list[Match]:
    added = {line for reading in readings for line in reading.new_guards}
    matches = []
    for reading in readings:
        found = {"security": reading.hardening} if reading.hardening else {}
        lost = [line for line in reading.old_guards if line not in added]  # else it only moved
        if len(lost) > reading.fresh_guards:
            found["security"] = f"removes the guard `{lost[0][:60]}`"
        matches += [Match(domain, "high", f"{reading.path} ({why})") for domain, why in (found | reading.plain).items()]
    return matches


def read_as(file: FileChange) -> FileKind:
    """Code stays code when it is a hook, a build script, or on its way into the tests."""
    kinds = (kind_of(file.path), kind_of(file.old_path))
    is_script = kinds[0] in ("ci", "dependencies") and file.path.endswith((".py", ".js", ".ts", ".tsx", ".sh"))
    return "code" if is_script or "code" in kinds else kinds[0]


def _sensitive(edit: Edit, kind: FileKind) -> dict[str, str]:
    """By domain, the sensitive name that the change is in or on."""
    file = edit.file
    # Every workflow names secrets and permissions, so outside code only a new or lost mention counts.
    places = [("changes", _ANY, edit.added_or_lost_words)] if kind != "generated" else []
    if kind == "code":
        places.append(("path has", _PLAIN, keys_in(f"{file.path} {file.old_path}")))
        if edit.size <= SWEEPING:  # beyond that, a word is likely to be there by the way
            places.append(("changes", _ANY if edit.size <= SMALL else _PLAIN, edit.touched_words))
            places.append(("inside", _PLAIN, edit.enclosing_words))
    found: dict[str, str] = {}
    for how, words, keys in places:
        for key in sorted(words.intersection(keys)):
            found.setdefault(_DOMAIN_OF[key], f"{how} `{keys[key]}`")
    if kind == "code":
        is_focused = len(edit.new.lines) <= _FOCUSED_FILE
        for module in edit.imports():
            domain = vocabulary.SENSITIVE_IMPORTS.get(module)
            if domain and (domain != "security" or is_focused or module in edit.old.text + edit.new.text):
                found.setdefault(domain, f"imports `{module}`")
        if _is_migration(file):
            found["schema"] = "a migration"
    return found


def _is_migration(file: FileChange) -> bool:
    *folders, name = file.old_path.split("/")[:-1] + file.path.split("/")
    return name != "__init__.py" and not vocabulary.SCHEMA_FOLDERS.isdisjoint(folders)


def _hazards(edit: Edit) -> dict[str, str]:
    found = {}
    for domain, (words, pattern) in vocabulary.HAZARDS.items():
        if not words.isdisjoint(edit.touched_words):
            come, gone = edit.differing(pattern)
            if come or gone:
                found[domain] = f"changes `{(come or gone)[0][:60]}`"
    return found


def _guards(lines: Iterable[str]) -> list[str]:
    return list(filter(re.compile(_GUARD).match, lines))
