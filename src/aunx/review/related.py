"""The callers and tests of changed code, found by name."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from aunx.review.sources import Sources

_COMMON = 30  # a name used more often than this says little, unless the user also names its module
_MOST_USERS, _LONGEST_LINE = 60, 300
_WORD = re.compile(r"\w+", re.ASCII)
_BEFORE_NO_USE = re.compile(r"[#`]|^\s*(?://|(?:from|import)\b)|\b(?:def|class|function|func|fn)$")
_AFTER_PROSE = re.compile(r" (?!(?:if|else|for|in|is|and|or|not|as)\b)\w")
_BEFORE_USE = re.compile(r"(?:[-+*/%<>=.,(\[{@]|\b(?:return|yield|raise|await|except|if|in|not))$")


def module_name(path: str) -> str:
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    return posixpath.basename(folder) if name == "__init__" else name


class Mentions:
    """Where some names stand in the tree's files of the given suffixes. One search serves them all."""

    def __init__(self, sources: Sources, names: Iterable[str], suffixes: Iterable[str] = (".py",)) -> None:
        self._places: dict[str, dict[str, list[tuple[int, str]]]] = defaultdict(dict)  # by name, then by path
        wanted = sorted({name for name in names if re.fullmatch(r"\w{2,80}", name, re.ASCII)})
        globs = [f"*{suffix}" for suffix in set(suffixes) if re.fullmatch(r"\.\w+", suffix)]
        repo, tree = sources.project.repo.with_env(GIT_LITERAL_PATHSPECS="0"), sources.change.tree
        options = ("--no-color", "--no-column", "--no-recurse-submodules", "--text", "-znwE")
        for start in range(0, len(wanted) if globs else 0, 1000):
            batch = set(wanted[start : start + 1000])
            found = repo.run("grep", *options, "-e", "|".join(batch), tree, "--", *globs, ok=(0, 1))
            for path, line, text in re.findall(rf"{tree}:([^\0]+)\0(\d+)\0(.*)\n", os.fsdecode(found)):
                for name in batch.intersection(_WORD.findall(text)):
                    self._places[name].setdefault(path, []).append((int(line), text[:_LONGEST_LINE]))

    def files(self, name: str) -> set[str]:
        return set(self._places.get(name, ()))

    def users(self, name: str, home: str) -> list[tuple[str, int]]:
        """The places that probably use the `name` defined in `home`, the likeliest first."""
        near = self.files(module_name(home)) | {home}
        by_path = self._places.get(name, {})
        is_vague = len(by_path) > _COMMON or sum(map(len, by_path.values())) > _COMMON or name.startswith("_")
        ranked = sorted(
            (path not in near, f"{name}(" not in text, path, line, text)
            for path in (near if is_vague else by_path)
            for line, text in by_path.get(path, ())
        )
        uses = ((path, line) for _, _, path, line, text in ranked if _is_use(name, text))
        return list(islice(uses, _MOST_USERS))


def _is_use(name: str, line: str) -> bool:
    """As opposed to a definition, an import or prose."""
    for word in _WORD.finditer(line):
        if word[0] == name:
            before, after = line[: word.start()].rstrip(), line[word.end() :]
            if not (_BEFORE_NO_USE.search(before) or _AFTER_PROSE.match(after)) and (
                after.startswith("(") or _BEFORE_USE.search(before)
            ):
                return True
    return False
