"""The files that a lane may be shown when it is asked about a claim."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from aunx import files, secrets
from aunx.change import between
from aunx.claims.before import today
from aunx.claims.context import Context
from aunx.dispatch.secrecy import PathTest, private_in
from aunx.errors import AunxError
from aunx.privacy import Privacy

_LISTED = 1500


class Shelf:
    """What git would commit, by path from the repository's root. Text comes out masked."""

    def __init__(self, context: Context, hidden: str) -> None:
        self._context = context
        self._hidden = hidden
        self.root = (context.root or context.project.repo.root).resolve()
        self.local_only = context.local_only

    @cached_property
    def names(self) -> set[str]:
        repo, head = self._context.project.repo, self._context.head
        found = repo.entries(head) if head else repo.fields("ls-files", "-z", "-co", "--exclude-standard")
        return {name for name in found if name != self._hidden and os.path.lexists(self.root / name)}

    @cached_property
    def _covers(self) -> PathTest:
        context = self._context
        if not (privacy := Privacy(context.project, filter(None, [*context.private_in, context.base]))):
            return privacy.covers
        with today(context) as (project, tree):
            start = context.base or context.tip or project.repo.empty_tree
            return private_in(project, privacy, between(project.repo, start, tree))

    def name_of(self, path: Path) -> str:
        """Through any link, so that a link cannot bring in what is private or outside."""
        real = path.resolve()
        if not real.is_relative_to(self.root):
            raise AunxError(f"{path.name} is outside the repository, so it is not sent to a lane")
        return real.relative_to(self.root).as_posix()

    def is_private(self, name: str) -> bool:
        return self._covers(name) or self._covers(self.name_of(self.root / name))

    def listing(self) -> str:
        names = sorted((name for name in self.names if not self._covers(name)), key=_shallow_first)
        more = [f"(and {len(names) - _LISTED} more)"] if len(names) > _LISTED else []
        return "\n".join([*sorted(names[:_LISTED]), *more])

    def read(self, names: Iterable[str]) -> dict[str, str]:
        texts = {}
        for name in names:
            if (real := self.name_of(self.root / name)) not in self.names:
                raise AunxError(f"{name} is not a file that git would commit, so it is not sent to a lane")
            texts[name] = secrets.mask(files.decode(files.read_bytes(self.root / real), name))
        return texts


def _shallow_first(name: str) -> tuple[int, str]:
    return name.count("/"), name
