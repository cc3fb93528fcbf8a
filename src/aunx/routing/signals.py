"""Signs that a change is high stakes. They only ever raise: code that shows none is still reviewed.

One sign is enough when the code is named for something sensitive, a hazardous statement comes or goes, or a guard is
removed. Most security fixes show none of those. They look like hardening where outside input arrives, so the weaker
signs of that are added up, file by file.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from aunx.change import FileChange
from aunx.routing import vocabulary
from aunx.routing.domains import Match
from aunx.routing.edit import Edit, Side
from aunx.routing.paths import FileKind, kind_of
from aunx.routing.words import keys_in

ENOUGH = 8  # points of hardening in one file
_SWEEPING = 60  # changed lines of code; beyond this a word is likely to be there by the way

_READ = {"code", "ci", "generated", "dependencies"}
_DOMAIN_OF = {word: domain for domain, words in vocabulary.SENSITIVE.items() for word in words}
_GUARD = (
    r"(?:raise|throw) (?!NotImplemented|ImportError|Stop)|abort\(|return .{0,80}(?:\b40[13]\b|Forbidden)"
    r"|(?:await )?(?:\w+\.)*_?(?:check|validate|verify|ensure(?!_future|_async|_dir)|require|assert|enforce)_\w+\("
    r"|@(?:\w+\.)*(?:\w*_required|requires?_\w+|validat\w+|user_passes_test|\w*(?:rate_?limit|throttle)\w*)"
)
_REGEX = r"""\bre\.(?:compile|match|search|sub|find|full|split)|\br[bf]?["'].{0,200}[*+]|\][*+]|\]\{\d*,|\(\?[:P]"""
_DELIMITER = r"""["'](?:\.\.|/+|\\\\|(?:\\[rn0t])+|\\x00|[<>"';:@%&]|://)["']"""
_STRING_TEST = r"\.(?:startswith|endswith|[lr]?strip|replace|r?partition|lower|isdigit|isascii)\("
_REJECTION = r"(?m)^(?:raise|throw) (?!NotImplemented|ImportError|TypeError|AttributeError|Stop)"
_CONDITION = r"\b(?:if|elif|and|or)\b"


def high_stakes(edits: Sequence[Edit], enough: int = ENOUGH) -> list[Match]:
    readings = [_Reading(edit) for edit in edits if _kind(edit.file) in _READ]
    added = {line for reading in readings for _, line in reading.edit.new.code}
    matches = []
    for reading in readings:
        found = {**reading.removed_guard(added), **reading.hazards(), **reading.sensitive()}
        if not found and reading.kind == "code" and sum((signs := reading.hardening()).values()) >= enough:
            found = {"security": ", ".join(sign for sign, points in signs.items() if points > 0)}
        matches += [Match(domain, "high", f"{reading.path} ({why})") for domain, why in found.items()]
    return matches


class _Reading:
    def __init__(self, edit: Edit) -> None:
        self.edit = edit
        self.path = edit.file.path
        self.kind = _kind(edit.file)
        old, new = _keys_of_code(self.edit.old), _keys_of_code(self.edit.new)
        self._touched = old | new
        self._added = {key: name for key, name in new.items() if key not in old}
        self._novel = self._added | {key: name for key, name in old.items() if key not in new}
        self._size = len(self.edit.old.code) + len(self.edit.new.code)

    @cached_property
    def _enclosing(self) -> dict[str, str]:
        return keys_in(" ".join(self.edit.enclosing()))

    def sensitive(self) -> dict[str, str]:
        """By domain, the sensitive name that the change is in or on."""
        file = self.edit.file
        if self.kind != "code":
            # Every workflow names secrets and permissions, so only a new or lost mention counts.
            places = [("changes", self._novel)] if self.kind != "generated" else []
        else:
            places = [("changes", self._novel), ("path has", keys_in(f"{file.path} {file.old_path}"))]
            if self._size <= _SWEEPING:
                places += [("changes", self._touched), ("inside", self._enclosing)]
        found: dict[str, str] = {}
        for how, keys in places:
            for key in sorted(_DOMAIN_OF.keys() & keys):
                found.setdefault(_DOMAIN_OF[key], f"{how} `{keys[key]}`")
        if self.kind == "code":
            for module in self.edit.imports():
                if domain := vocabulary.SENSITIVE_IMPORTS.get(module):
                    found.setdefault(domain, f"imports `{module}`")
            if self._is_migration():
                found["schema"] = "a migration"
        return found

    def _is_migration(self) -> bool:
        file = self.edit.file
        *folders, name = file.old_path.split("/")[:-1] + file.path.split("/")
        return name != "__init__.py" and not vocabulary.SCHEMA_FOLDERS.isdisjoint(folders)

    def hazards(self) -> dict[str, str]:
        found = {}
        for domain, (words, pattern) in vocabulary.HAZARDS.items():
            if not words.isdisjoint(self._touched) and (lines := self._differing(pattern)):
                found[domain] = f"changes `{lines[0][:60]}`"
        return found

    def removed_guard(self, added: set[str]) -> dict[str, str]:
        """A guard that is gone from a definition which is still there, and that has not moved elsewhere."""
        if self.kind != "code" or not self.edit.old.code:
            return {}
        lost = [line for line in _guards(self.edit.old.code_in_kept_definitions()) if line not in added]
        before = {line for _, line in self.edit.old.code}
        if len(lost) > sum(line not in before for line in _guards(line for _, line in self.edit.new.code)):
            return {"security": f"removes the guard `{lost[0][:60]}`"}
        return {}

    def hardening(self) -> dict[str, int]:
        """Each sign with its points. Without a sign of outside input, none counts."""
        place = keys_in("/".join(self.path.split("/")[-2:])) | self._enclosing
        remarks = _new_remarks(self.edit.old, self.edit.new)
        exposure = [
            (12, "a comment names an attack", _first(vocabulary.ATTACKS, remarks)),
            (4, "a comment names a threat", _first(vocabulary.THREATS, remarks)),
            (3, "changes a regular expression", bool(patterns := self._differing(_REGEX))),
            (3, "that was there before", any(line in self.edit.old.text for line in patterns[-1:])),
            (2, "handles outside input", _first(vocabulary.SURFACES, self._touched)),
            (1, "in a new way", not vocabulary.SURFACES.isdisjoint(self._novel)),
            (2, "in a parser or handler", _first(vocabulary.PARSERS, place)),
            (1, "in code that faces outward", _first(vocabulary.SURFACES, place)),
            (2, "treats a delimiter specially", self._gains(_DELIMITER)),
        ]
        if not any(evidence for _, _, evidence in exposure):
            return {}
        defence = [
            (2, "adds a check or a limit", _first(vocabulary.DEFENCES, self._added)),
            (1, "inside a check", _first(vocabulary.DEFENCES, self._enclosing)),
            (2, "rejects more", self._gains(_REJECTION)),
            (1, "adds a condition", self._gains(_CONDITION)),
            (1, "tests or trims a string", self._gains(_STRING_TEST)),
            (1, "in few lines", self._size <= _SWEEPING / 3),
            (2, "near", _first(_DOMAIN_OF.keys(), keys_in(self.edit.new.surroundings()))),
            (-4, "sweeping", self._size > _SWEEPING or self.edit.file.status == "added"),
            (-3, "very sweeping", self._size > 2.5 * _SWEEPING),
        ]
        return {
            sign if evidence is True else f"{sign} `{evidence}`": points
            for points, sign, evidence in exposure + defence
            if evidence
        }

    def _gains(self, pattern: str) -> bool:
        return len(re.findall(pattern, self.edit.new.text)) > len(re.findall(pattern, self.edit.old.text))

    def _differing(self, pattern: str) -> list[str]:
        """The matching lines that are on one side only."""
        search = re.compile(pattern).search
        old, new = ({line for _, line in side.code if search(line)} for side in (self.edit.old, self.edit.new))
        return sorted(new - old) + sorted(old - new)


def _kind(file: FileChange) -> FileKind:
    """Code stays code when it is a hook, a build script, or on its way into the tests."""
    kinds = (kind_of(file.path), kind_of(file.old_path))
    is_script = kinds[0] in ("ci", "dependencies") and file.path.endswith((".py", ".js", ".ts", ".tsx", ".sh"))
    return "code" if is_script or "code" in kinds else kinds[0]


def _keys_of_code(side: Side) -> dict[str, str]:
    """Not of imports, which are judged by module; and Python's PermissionError is about files, not users."""
    lines = (line for _, line in side.code if not line.startswith(("import ", "from ")))
    return keys_in("\n".join(lines).replace("PermissionError", ""))


def _guards(lines: Iterable[str]) -> Iterator[str]:
    return filter(re.compile(_GUARD).match, lines)


def _new_remarks(old: Side, new: Side) -> dict[str, str]:
    before = keys_in(" ".join(old.remarks))
    return {key: name for key, name in keys_in(" ".join(new.remarks)).items() if key not in before}


def _first(words: Iterable[str], keys: Mapping[str, str]) -> str | None:
    common = keys.keys() & words
    return keys[min(common)] if common else None
