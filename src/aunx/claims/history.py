"""Which items are new since the base: `once` and `fails_before` apply only to those."""

from collections.abc import Callable
from typing import Any

from aunx import files
from aunx.claims.context import Context
from aunx.claims.item import ClaimsFile, Item
from aunx.errors import AunxError

Parse = Callable[[str], ClaimsFile[Any]]


class History:
    """A claims file beside its version at the base, or with no base at the last commit."""

    def __init__(self, file: ClaimsFile[Any], context: Context, parse: Parse) -> None:
        self.has_base = file.in_repository and context.base is not None
        self.commit = (context.base or context.tip) if file.in_repository else None
        self._then: dict[str, Item] = {}
        if self.commit and (data := context.project.repo.read(self.commit, file.name)) is not None:
            try:
                self._then = parse(files.decode(data, file.name)).by_id
            except AunxError:
                self._then = {}  # nothing in an invalid file was ever judged, so every item is new
        self._gone = {_identity(old) for id, old in self._then.items() if id not in file.by_id}

    @classmethod
    def of(cls, file: ClaimsFile[Any], context: Context, parse: Parse) -> "History":
        if file not in context.histories:
            context.histories[file] = cls(file, context, parse)
        history: History = context.histories[file]
        return history

    def is_retired(self, item: Item) -> bool:
        """Only an entry left exactly as it was: the next change may reuse `changed = "CHANGELOG.md"` in new words."""
        old = self._then.get(item.id)
        if not (item.once and self.has_base and old and old.once):
            return False
        return _identity(old) == _identity(item)

    def must_fail_before(self, item: Item) -> bool:
        """A renamed item, or one that only gained conditions, is the old item still."""
        if not item.fails_before or self.commit is None:
            return False
        old = self._then.get(item.id)
        if old is None:
            return _identity(item) not in self._gone
        if item.once and old.claim != item.claim:
            return True
        return not old.definition or any(item.definition.get(key) != value for key, value in old.definition.items())

    def caveat(self, item: Item) -> str:
        """What to add to the evidence of an item that held and was not tried at the base."""
        return "; fails_before was not tried, as there is no base" if item.fails_before and not self.has_base else ""


def _identity(item: Item) -> tuple[str, str]:
    """What a rename leaves alone. A `once` item in new words is another change's, though its probe is the same."""
    return item.fingerprint, item.claim if item.once else ""
