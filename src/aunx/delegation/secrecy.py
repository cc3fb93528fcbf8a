"""What a remote lane must not be given."""

from collections.abc import Callable
from pathlib import Path

from aunx.change import Change
from aunx.privacy import Privacy
from aunx.project import Project


def withheld(project: Project, commit: str | None) -> Callable[[str], bool]:
    """A test of paths from the repository's root: the private ones, and those in `commit` that copy or quote one.

    Where anything is private, that takes in every ledger record, since its undo patch quotes source.
    """
    privacy = Privacy(project, filter(None, [commit]))
    if not privacy:
        return lambda path: False
    if commit is None:
        return privacy.covers
    from aunx.review.sources import Sources

    sources = Sources(project, Change(base=commit, tree=commit, files=[]))
    return lambda path: not sources.may_show(path, local=False)


def is_private_file(project: Project, commit: str, path: Path) -> bool:
    """Whether a brief or a plan is itself private, by its own name or the one that a link gives it."""
    root, privacy = project.repo.root, Privacy(project, [commit])
    places = (path.parent.resolve() / path.name, path.resolve())
    return any(privacy.covers(place.relative_to(root).as_posix()) for place in places if place.is_relative_to(root))
