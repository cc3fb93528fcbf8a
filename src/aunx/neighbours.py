"""The projects of one repository, each known by its policy file in any version that counts."""

import contextlib
import posixpath
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from aunx import files
from aunx.config.load import POLICY_FILES, policy_table
from aunx.errors import AunxError
from aunx.project import Project


class Version(NamedTuple):
    """A policy as one commit, the index or the work tree has it. An old one need not be valid by today's rules."""

    folder: str  # from the repository's root: empty, or ending in a slash
    sources: list[str]  # each as `tree:path`, or as a path in the work tree
    table: dict[str, Any]
    fault: AunxError | None = None  # why it cannot be read

    def is_in(self, tree: str) -> bool:
        return any(source.startswith(f"{tree}:") for source in self.sources)


def policies(project: Project, trees: Iterable[str]) -> Iterator[Version]:
    """Those in `trees`, HEAD, the index and the work tree."""
    repo, trees = project.repo, list(trees)
    paths = {path for tree in trees for path in repo.entries(tree) if path.endswith(POLICY_FILES)}
    paths = {path for path in (*paths, *_in_checkout(project)) if posixpath.basename(path) in POLICY_FILES}
    names = {f"{tree}:{path}": path for tree in (*trees, "HEAD", ":0") for path in sorted(paths)}
    contents: dict[tuple[str, bytes], list[str]] = {}
    for name, data in repo.blobs(names).items():
        contents.setdefault((names[name], data), []).append(name)
    for path in sorted(paths):
        with contextlib.suppress(AunxError):
            contents.setdefault((path, files.read_bytes(repo.root / path)), []).append(str(repo.root / path))
    for (path, data), sources in contents.items():
        name = posixpath.basename(path)
        folder = path.removesuffix(name)
        try:
            if found := policy_table({name: data}.get, sources[-1].removesuffix(name)):
                yield Version(folder, sources, found[1])
        except AunxError as error:
            if b"private" in data:
                yield Version(folder, sources, {}, error)


def _in_checkout(project: Project) -> list[str]:
    repo = project.repo.with_env(GIT_LITERAL_PATHSPECS="0")
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    patterns = [f":(glob)**/{name}" for name in POLICY_FILES]
    try:
        found = repo.fields(*listing, "--with-tree=HEAD", "--", *patterns)
    except AunxError:  # there is no commit yet
        found = repo.fields(*listing, "--", *patterns)
    return [*found, *(folder + name for folder in ("", project.prefix) for name in POLICY_FILES)]
