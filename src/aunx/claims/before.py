"""`fails_before`: trying at the base what holds today."""

import contextlib
from collections.abc import Callable, Iterator

from aunx.claims.context import Context
from aunx.claims.probe import Found, met, not_met, unverifiable
from aunx.errors import AunxError
from aunx.project import Project
from aunx.proof.snapshot import export
from aunx.proof.trees import capture
from aunx.text import first_line


def judge(at_base: Found, commit: str) -> Found:
    """The verdict on an item that holds today, with words to add to its evidence."""
    base, why = f"the base {commit[:12]}", first_line(at_base.evidence)
    if at_base.verdict == "NOT_MET":
        return met(f"; at {base}: {why}")
    if at_base.verdict == "MET":
        return not_met(f", but it already held at {base}, so it shows nothing of this change (fails_before)")
    return unverifiable(f", but it could not be tried at {base} (fails_before): {why}")


@contextlib.contextmanager
def exported(project: Project, tree: str, *, products: bool = False) -> Iterator[Context]:
    """A copy of a tree. Commands need today's ignored build `products`; a probe of files must not see them."""
    entries = project.repo.entries(tree)
    submodules = tuple(f"{path}/" for path in project.repo.submodules(tree))

    def is_product(path: str) -> bool:
        return path not in entries and not path.startswith(submodules)

    with export(project, tree, hide=None if products else is_product) as snapshot:
        yield Context(project, root=snapshot.root, head=tree, env=snapshot.env)


@contextlib.contextmanager
def today(context: Context) -> Iterator[tuple[Project, str]]:
    """The tree that is being judged, and a project that can read it."""
    if context.head:
        yield context.project, context.head
    else:
        with capture(context.project) as captured:
            yield captured


def in_exports(attempt: Callable[[Context], Found], context: Context, commit: str) -> Found:
    """What a command finds at `commit`. A failure counts only if a copy of today's tree does not fail too."""
    try:
        with exported(context.project, commit, products=True) as there:
            at_base = attempt(there)
        if at_base.verdict != "NOT_MET":
            return at_base
        with today(context) as (project, tree), exported(project, tree, products=True) as there:
            control = attempt(there)
    except AunxError as error:
        return unverifiable(str(error))
    if control.verdict == "MET":
        return at_base
    return unverifiable(
        f"it fails in a copy of today's files too ({first_line(control.evidence)}); "
        "a copy has no .git, and holds nothing that other items build"
    )
