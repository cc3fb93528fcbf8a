"""Whether a change loosens the project's policy."""

import posixpath
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from aunx import files
from aunx.config.routing import Law, Thresholds
from aunx.config.sections import Policy
from aunx.dispatch.documents import domain_places
from aunx.errors import AunxError
from aunx.gate.decision import note, objection
from aunx.gate.subject import Subject
from aunx.outcome import Outcome
from aunx.project import Project
from aunx.routing.domains import LEVELS, Domain, parse_csv
from aunx.routing.route import STAKES
from aunx.secrets import mask
from aunx.text import clip

CLAIM = "The change does not loosen the policy"
# Given a key's old and new values, which differ, a rule says how the new one is looser, if it is.
Rule = Callable[[Any, Any, Subject], str | None]


def loosenings(subject: Subject, base: str) -> Iterator[Outcome]:
    yield from _domain_table(subject, base)
    if subject.former.policy_file is None:  # a first adoption
        return
    place = subject.project.policy_file
    name = subject.project.prefix + place.name if place else subject.former.prefix + subject.former.policy_file.name
    if place is None:
        yield objection("policy", CLAIM, "the policy was deleted, which turns the pytest plugin off", name)
    for key, before, after in _differences(subject.former.policy, subject.project.policy):
        if how := RULES.get(key, _unknown)(before, after, subject):
            yield objection(f"policy.{key}", CLAIM, clip(mask(how), 1000), name)
        else:
            yield note(f"policy.{key}", f"changed from {_shown(before)} to {_shown(after)}", name)


def _domain_table(subject: Subject, base: str) -> Iterator[Outcome]:
    _, old = _domain_rows(subject, subject.former, base)
    path, new = _domain_rows(subject, subject.project, subject.tree)
    kept = {keyword.lower(): LEVELS.index(row.level) for row in _by_level(new) for keyword in row.keywords}
    lowered = [
        f"{keyword} ({row.name}) is no longer {row.level}"
        for row in old
        for keyword in row.keywords
        if kept.get(keyword.lower(), 0) < LEVELS.index(row.level)
    ]
    if lowered:
        yield objection("policy.domain-table", CLAIM, clip("; ".join(lowered), 1000), path)
    elif added := [row.name for row in new if row.level == "low" and row not in old]:
        yield note("policy.domain-table", f"new or edited rows of level low: {clip(', '.join(added), 1000)}", path)


def _by_level(rows: list[Domain]) -> list[Domain]:
    return sorted(rows, key=lambda row: LEVELS.index(row.level))


def _domain_rows(subject: Subject, project: Project, tree: str) -> tuple[str | None, list[Domain]]:
    for place in domain_places(project.policy):
        if (data := subject.read(tree, path := posixpath.normpath(project.prefix + place))) is not None:
            try:
                return path, parse_csv(files.decode(data, path), path)
            except AunxError:
                if tree == subject.tree:
                    raise
    return None, []


def _differences(old: Policy, new: Policy) -> Iterator[tuple[str, Any, Any]]:
    before, after = keys_of(old), keys_of(new)
    return ((key, before[key], after[key]) for key in before if before[key] != after[key])


def keys_of(policy: Policy) -> dict[str, Any]:
    keys = msgspec.structs.asdict(policy)
    return keys | {f"review.{key}": value for key, value in msgspec.structs.asdict(keys.pop("review")).items()}


def _shown(value: object) -> str:
    return clip(mask(msgspec.json.encode(value).decode()), 200)


def _unknown(old: object, new: object, _: Subject) -> str:
    """A key that has no rule may loosen in either direction."""
    return f"changed from {_shown(old)} to {_shown(new)}, which may loosen it"


def _harmless(*_: object) -> None:
    return None


def _private(old: list[str], new: list[str], subject: Subject) -> str | None:
    from aunx.gate.patterns import uncovered

    prefix = subject.project.prefix
    paths = (
        path.removeprefix(prefix) for path in subject.project.repo.entries(subject.tree) if path.startswith(prefix)
    )
    return (path := uncovered(old, new, paths)) and f"{path} is no longer private"


def _ais(old: list[str], new: list[str], _: Subject) -> str | None:
    added = [f"{name} would now be sent code" for name in new if name not in old]
    return "; ".join(added + [f"{name} would no longer review" for name in old if name not in new])


def _plugins(old: list[str], new: list[str], _: Subject) -> str | None:
    return "; ".join(f"the plugin {name} was removed" for name in old if name not in new)


def _thresholds(old: Thresholds, new: Thresholds, _: Subject) -> str | None:
    pairs = ((level, getattr(old, level), getattr(new, level)) for level in old.__struct_fields__)
    return "; ".join(f"{level} rose from {before:g} to {after:g}" for level, before, after in pairs if after > before)


def _laws(old: list[Law], new: list[Law], _: Subject) -> str | None:
    lost = [law.name for law in old if not any(_at_least(other, law) for other in new)]
    return "; ".join(f"the law {name} was removed, narrowed or lowered" for name in lost)


def _at_least(new: Law, old: Law) -> bool:
    from aunx.gate.patterns import uncovered

    return (
        {word.lower() for word in new.keywords} >= {word.lower() for word in old.keywords}
        and {*new.tags} >= {*old.tags}
        and new.confidence >= old.confidence
        and STAKES.index(new.stakes) >= STAKES.index(old.stakes)
        and not uncovered(old.paths, new.paths, ())
    )


def _rules_file(old: str | None, new: str | None, _: Subject) -> str | None:
    return None if new else f"reviewers would no longer be shown {old}"


RULES: dict[str, Rule] = {
    "private": _private,
    "ais": _ais,
    "plugins": _plugins,
    "python": _unknown,  # the interpreter says whether every test passed
    "thresholds": _thresholds,
    "laws": _laws,
    "review.rules": _rules_file,
    "domains": _harmless,  # the table's rows are compared, wherever it is kept
    # These label work or choose among the selected lanes, and lower no floor.
    **dict.fromkeys(["main", "lanes", "preferences", "implement_rules", "planes", "mode"], _harmless),
    # Running out of time is never a pass.
    **dict.fromkeys(["test_timeout", "review.timeout", "review.hold_after", "review.jobs", "review.tests"], _harmless),
}
