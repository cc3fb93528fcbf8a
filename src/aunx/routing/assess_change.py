"""Stakes, domains and score of a change, from its files alone."""

import re
from collections.abc import Callable, Sequence

from aunx.change import FileChange
from aunx.config.routing import Stakes
from aunx.routing import domains, score
from aunx.routing.domains import Domain, Match
from aunx.routing.edit import Edit
from aunx.routing.inert import why_inert
from aunx.routing.paths import FileKind, kind_of
from aunx.routing.route import Route, Work
from aunx.routing.signals import high_stakes
from aunx.routing.words import listed
from aunx.text import counted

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
    edits = {file.path: Edit(file) for file in files}
    inert = {
        file.path: why
        for file in files
        if not (is_guarded(file.path) or is_guarded(file.old_path)) and (why := why_inert(edits[file.path]))
    }
    live = [file for file in files if file.path not in inert]
    kinds = {file.path: _kind(file) for file in live}
    written = [file for file in live if kinds[file.path] not in ("lock", "generated")]
    paths = list(dict.fromkeys(path for file in live for path in (file.path, file.old_path)))
    lines = [line for file in written for line in edits[file.path].changed_lines()]
    work = Work(
        kind="change",
        text="\n".join([*paths, *lines]),
        paths=[path.removeprefix(prefix) for path in paths if path.startswith(prefix)],
    )
    # A file's own claim to be generated keeps it out of the score, but not out of the stakes.
    matches = high_stakes([edits[file.path] for file in live])
    matches += domains.matching(rows, work.text)
    stakes: Stakes = "high" if domains.highest(matches) == "high" else "normal" if live else "low"
    names = [match.domain for match in matches] + [_ALWAYS_REVIEWED.get(kind, "") for kind in kinds.values()]
    size = score.Size(len(written), len(lines), _new_imports([edits[file.path] for file in written]))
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


def _new_imports(edits: Sequence[Edit]) -> int:
    python = [edit for edit in edits if edit.file.path.endswith(".py")]
    added, removed = (
        {module for side in sides if "import" in side.text for module in re.findall(_IMPORT, side.text)}
        for sides in ([edit.new for edit in python], [edit.old for edit in python])
    )
    return len(added - removed - {"__future__"})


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
        return [f"normal stakes: behaviour may change in {listed([file.path for file in live])}"]
    evidence: dict[str, list[str]] = {}
    for match in matches:
        if match.level == "high":
            evidence.setdefault(match.domain, []).append(match.evidence)
    return [f"high stakes, {domain}: {listed(found, 2)}" for domain, found in evidence.items()]
