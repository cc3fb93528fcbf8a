"""Stakes, domains and score of a change, from its files alone."""

import re
from collections.abc import Callable, Sequence

from aunx.change import FileChange
from aunx.config.routing import Stakes
from aunx.routing import domains, score, signals
from aunx.routing.domains import Domain, Match
from aunx.routing.edit import Edit
from aunx.routing.inert import why_inert
from aunx.routing.paths import FileKind, kind_of
from aunx.routing.route import Route, Work
from aunx.text import counted, listed

_GENERATED = r"(?i)@generated|(?:auto-?generated|generated (?:by|from|code))\b.{0,200}do not (?:edit|modify)"
_IMPORT = r"(?m)^(?:from|import) +(\w+)"
_ALWAYS_REVIEWED: dict[FileKind, str] = {
    "instructions": "agent-instructions",
    "ci": "ci",
    "dependencies": "dependencies",
    "lock": "dependencies",
    "policy": "policy",
}


def assess_change(
    files: Sequence[FileChange], rows: Sequence[Domain], is_guarded: Callable[[str], bool], prefix: str = ""
) -> tuple[Route, Work]:
    """`is_guarded` marks paths that are never inert, and `prefix` is the project's folder in the repository."""
    inert: dict[str, str] = {}
    kinds: dict[str, FileKind] = {}
    written: list[FileChange] = []
    lines: list[str] = []
    readings = []
    old_imports: set[str] = set()
    new_imports: set[str] = set()
    # One file's lines are held at a time.
    for file in files:
        edit = Edit(file)
        if not (is_guarded(file.path) or is_guarded(file.old_path)) and (why := why_inert(edit)):
            inert[file.path] = why
            continue
        # A file's own claim to be generated keeps it out of the score, but not out of the stakes.
        readings.append(signals.read(edit))
        kinds[file.path] = _kind(file)
        if kinds[file.path] not in ("lock", "generated"):
            written.append(file)
            lines += edit.changed_lines()
            if file.path.endswith(".py"):
                old_imports.update(re.findall(_IMPORT, edit.old.text))
                new_imports.update(re.findall(_IMPORT, edit.new.text))
    live = [file for file in files if file.path not in inert]
    paths = list(dict.fromkeys(path for file in live for path in (file.path, file.old_path)))
    work = Work(
        kind="change",
        text="\n".join([*paths, *lines]),
        paths=[path.removeprefix(prefix) for path in paths if path.startswith(prefix)],
    )
    matches = signals.high_stakes(readings) + domains.matching(rows, work.text)
    stakes: Stakes = "high" if domains.highest(matches) == "high" else "normal" if live else "low"
    names = [match.domain for match in matches] + [_ALWAYS_REVIEWED.get(kind, "") for kind in kinds.values()]
    size = score.Size(len(written), len(lines), len(new_imports - old_imports - {"__future__"}))
    operation = _operation(written, kinds)
    route = Route(
        role="review",
        agent="code-reviewer",
        stakes=stakes,
        domains=list(dict.fromkeys(filter(None, names))) if live else ["docs"] * ("prose" in inert.values()),
        complexity="standard" if live else "trivial",
        tier="working" if live else "cheap",
        effort="high",
        inert=list(inert),
        one_shot=not live,
        points=score.points(size, operation, stakes, critical="data-loss" in names),
        reasons=_stakes_reasons(stakes, matches, inert, live),
    )
    counts = f"{counted(size.files, 'file')}, {counted(size.lines, 'line')}, {counted(size.dependencies, 'new import')}"
    route.reasons.append(f"score from {counts}, as work to {operation}")
    return route, work


def _kind(file: FileChange) -> FileKind:
    kind = kind_of(file.path)
    header = (file.new_text or file.old_text)[:400].replace("\n", " ")
    return "generated" if kind in ("code", "test") and "enerated" in header and re.search(_GENERATED, header) else kind


def _operation(files: Sequence[FileChange], kinds: dict[str, FileKind]) -> str:
    if any(file.status == "renamed" for file in files):
        return "refactor"
    if files and all(kinds[file.path] == "test" for file in files):
        return "test"
    return "create" if files and all(file.status == "added" for file in files) else "modify"


def _stakes_reasons(stakes: Stakes, matches: list[Match], inert: dict[str, str], live: list[FileChange]) -> list[str]:
    if stakes == "low":
        return [f"low stakes: {' and '.join(sorted(set(inert.values()))) + ' only' if inert else 'nothing changed'}"]
    if stakes == "normal":
        return [f"normal stakes: behaviour may change in {listed([file.path for file in live], 3)}"]
    evidence: dict[str, list[str]] = {}
    for match in matches:
        if match.level == "high":
            evidence.setdefault(match.domain, []).append(match.evidence)
    return [f"high stakes, {domain}: {listed(found, 2)}" for domain, found in evidence.items()]
