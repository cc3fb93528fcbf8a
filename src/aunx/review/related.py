"""The callers and tests of changed code, found by name."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

from aunx.review.sources import Sources

_COMMON = 30  # a name used more often than this says little, unless the user also names its module


def module_name(path: str) -> str:
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    return posixpath.basename(folder) if name == "__init__" else name


class Mentions:
    """Where some names stand in the tree's files of the given suffixes. One search serves them all."""

    def __init__(self, sources: Sources, names: Iterable[str], suffixes: Iterable[str] = (".py",)) -> None:
        self._places: dict[str, list[tuple[str, int]]] = defaultdict(list)
        wanted = sorted({name for name in names if re.fullmatch(r"\w{2,80}", name, re.ASCII)})
        globs = [f"*{suffix}" for suffix in set(suffixes) if re.fullmatch(r"\.\w+", suffix)]
        repo, tree = sources.project.repo.with_env(GIT_LITERAL_PATHSPECS="0"), sources.change.tree
        options = ("--no-color", "--no-column", "--no-recurse-submodules", "--text", "-znwoE")
        for start in range(0, len(wanted) if globs else 0, 1000):
            pattern = "|".join(wanted[start : start + 1000])
            found = repo.run("grep", *options, "-e", pattern, tree, "--", *globs, ok=(0, 1))
            for path, line, name in re.findall(r"([^\0]+)\0(\d+)\0(\w+)\n", os.fsdecode(found)):
                self._places[name].append((path.removeprefix(f"{tree}:"), int(line)))

    def files(self, name: str) -> set[str]:
        return {path for path, _ in self._places.get(name, ())}

    def users(self, name: str, home: str) -> list[tuple[str, int]]:
        """The places that probably use the `name` defined in `home`, the likeliest first."""
        near = self.files(module_name(home)) | {home}
        places = self._places.get(name, [])
        if len(places) > _COMMON or name.startswith("_"):
            places = [place for place in places if place[0] in near]
        return sorted(places, key=lambda place: place[0] not in near)
