"""`changed`: the path changed since the base."""

import posixpath
from collections.abc import Callable, Sequence
from typing import ClassVar, Self

from aunx.claims.paths import covers
from aunx.claims.probe import Found, Place, Probe, Text, met, not_met, unverifiable
from aunx.hookspecs import hookimpl
from aunx.text import listed

_NO_BASE = "there is no base to compare with; give one with --base, or run `git remote set-head origin --auto`"


class ChangedProbe(Probe, kw_only=True):
    kind: ClassVar[str] = "changed"
    batched: ClassVar[bool] = True
    once: ClassVar[bool] = True

    changed: Text

    def expected(self) -> str:
        return f"{self.changed} changed since the base"

    @classmethod
    def run_all(cls, probes: Sequence[Self], place: Place) -> list[Found]:
        base = place.context.base
        if base is None:
            return [unverifiable(_NO_BASE)] * len(probes)
        paths = changed_paths(place, base)
        return [probe._among(paths, place, base) for probe in probes]

    @classmethod
    def run_before(cls, probes: Sequence[Self], place: Place, commit: str) -> list[Found]:
        return [not_met("it had not changed yet")] * len(probes)

    def _among(self, paths: set[str], place: Place, base: str) -> Found:
        wanted = posixpath.normpath(posixpath.join(posixpath.dirname(place.file.name), self.changed))
        # Adding the item changes its own file, which must not be what meets it.
        hits = [wanted] if wanted in paths else sorted(filter(covers(wanted), paths - {place.file.name}))
        if hits:
            return met(f"changed since {base[:12]}: {listed(hits)}")
        return not_met(f"{self.changed} has not changed since {base[:12]}")


def changed_paths(place: Place, base: str) -> set[str]:
    """From the repository's root. In the work tree, new files count unless git ignores them."""
    repo, head = place.context.project.repo, place.context.head
    # Unlike --name-only, --numstat compares content: a file that was only touched is not listed.
    rows = repo.fields(
        "diff", "--numstat", "-z", "--no-renames", "--no-relative", base, *([head] if head else []), "--"
    )
    untracked = [] if head else repo.fields("ls-files", "-z", "--others", "--exclude-standard")
    return {*(row.split("\t", 2)[2] for row in rows), *untracked}


@hookimpl
def aunx_register_probes(register: Callable[[type[Probe]], None]) -> None:
    register(ChangedProbe)
