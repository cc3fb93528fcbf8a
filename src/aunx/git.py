"""The one module that talks to git. Of GitPython it uses only the command runner: the rest misreads some indexes."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from aunx.environment import git_variables
from aunx.errors import AunxError

SYMLINK, SUBMODULE = "120000", "160000"

_PINNED = {
    "GIT_DIFF_OPTS": "",  # it would override -U
    "GIT_LITERAL_PATHSPECS": "1",  # a file may be called `*.py` or `:x`
    "GIT_OPTIONAL_LOCKS": "0",  # looking must not rewrite the index
    "GIT_TERMINAL_PROMPT": "0",
}
# These hold a lock in the user's repository, which a SIGKILL to our process group must not make them leave behind.
_LOCKING = frozenset({"update-index", "update-ref", "write-tree"})


class GitError(AunxError):
    """Git refused a command."""


class Entry(NamedTuple):
    mode: str
    blob: str


class Repo:
    """A repository. Paths in and out are relative to `root`, with forward slashes."""

    def __init__(self, root: Path, env: Mapping[str, str] | None = None) -> None:
        """Open a repository other than the caller's, such as a submodule or a copy."""
        git_variables()  # takes a hook's variables out of the way
        try:
            from git import Git
        except ImportError as error:
            raise AunxError("git is not installed, or not on PATH") from error
        self.root = root
        self.env = dict(env or {})
        self._git: Any = Git(root)
        self._listings: dict[str, dict[str, Entry]] = {}

    @classmethod
    def discover(cls, folder: Path) -> "Repo":
        """The caller's repository, seen through the index that a running commit uses."""
        env = git_variables()
        try:
            return cls(Path(cls(folder, env).text("rev-parse", "--show-toplevel")), env)
        except GitError as error:
            is_plain_folder = "not a git repository (or any" in str(error)
            cause = "; go to your project, or run `git init`" if is_plain_folder else f" ({error})"
            raise GitError(f"{folder} is not in a usable git work tree{cause}") from error

    def with_env(self, **env: str) -> "Repo":
        """The same repository through, say, a private index."""
        return Repo(self.root, self.env | env)

    def run(self, *args: str, stdin: bytes | None = None, ok: tuple[int, ...] = (0,)) -> bytes:
        """Stdout of `git args`. Any exit code outside `ok` raises GitError."""
        handle = self._git.execute(
            ["git", "-c", "core.quotepath=false", *args],
            as_process=True,
            istream=None if stdin is None else subprocess.PIPE,
            env=_PINNED | self.env,
            start_new_session=not _LOCKING.isdisjoint(args),
        )
        with handle.proc as process:
            try:
                out, err = process.communicate(stdin)
            except BaseException:
                process.terminate()
                raise
        if process.returncode not in ok:
            command = next(word for word in args if word != "-c" and "=" not in word)
            raise GitError(f"git {command}: {err.decode(errors='replace').strip() or f'exit {process.returncode}'}")
        return bytes(out)

    def text(self, *args: str, stdin: bytes | None = None, ok: tuple[int, ...] = (0,)) -> str:
        return os.fsdecode(self.run(*args, stdin=stdin, ok=ok)).removesuffix("\n")

    def fields(self, *args: str, stdin: bytes | None = None) -> list[str]:
        """The NUL-separated output of a command given `-z`."""
        return os.fsdecode(self.run(*args, stdin=stdin)).split("\0")[:-1]

    @cached_property
    def _git_dirs(self) -> list[Path]:
        return [self.root / line for line in self.text("rev-parse", "--git-dir", "--git-common-dir").split("\n")]

    @property
    def git_dir(self) -> Path:
        """This work tree's own git directory."""
        return self._git_dirs[0]

    @property
    def common_dir(self) -> Path:
        """The git directory that linked worktrees share."""
        return self._git_dirs[1]

    @cached_property
    def empty_tree(self) -> str:
        return self.text("hash-object", "-t", "tree", "--stdin", stdin=b"")

    @property
    def is_shallow(self) -> bool:
        return self.text("rev-parse", "--is-shallow-repository") == "true"

    def start_of(self, ref: str = "HEAD") -> str:
        """The id of what a change from `ref` starts at: its commit or, before there is one, the empty tree."""
        return self.resolve(ref) or self.empty_tree

    def resolve(self, ref: str, kind: str = "commit") -> str | None:
        """The id of the commit or tree that `ref` names, if there is one."""
        return self.text("rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{{kind}}}", ok=(0, 1, 128)) or None

    def merge_base(self, ref: str, head: str = "HEAD") -> str:
        """Where `head` left `ref`. A base that a shallow clone lacks is an error that names the fetch to run."""
        if not ref.strip():  # as from an unset variable: to go on with no base would judge less than was asked
            raise AunxError("the base is empty; name a branch or a commit")
        commit = self.resolve(ref)
        if commit and (base := self.text("merge-base", commit, head, ok=(0, 1))):
            return base
        problem = f"{ref} and {head} have no common commit here" if commit else f"the base {ref} is not in this clone"
        raise AunxError(f"{problem}; fetch it with: {self._fetch_command(ref)}")

    def _fetch_command(self, ref: str) -> str:
        import shlex

        deepen = ["--unshallow"] if self.is_shallow else []
        remotes = self.text("remote").split()
        remote, _, branch = ref.removeprefix("refs/remotes/").partition("/")
        if branch and remote in remotes:
            wanted = [remote, f"+refs/heads/{branch}:refs/remotes/{remote}/{branch}"]
        elif ref.startswith("HEAD") or self.resolve(ref):
            wanted = []
        else:
            is_id = len(ref) >= 40 and not ref.strip("0123456789abcdef")
            wanted = [remotes[0] if len(remotes) == 1 else "origin", ref if is_id else f"{ref}:{ref}"]
        return shlex.join(["git", "fetch", *deepen, *wanted])

    def staged_tree(self) -> str:
        """The tree that a commit made now would have."""
        return self.text("write-tree")

    def stage(self, contents: Mapping[str, bytes]) -> None:
        """Put exactly these contents in the index, whatever the work tree holds. A file keeps its mode."""
        listed = (row.partition("\t") for row in self.fields("ls-files", "-z", "--stage", "--", *contents))
        modes = {path: info[:6] for info, _, path in listed}
        rows = [
            f"{modes.get(path, '100644')} {self.text('hash-object', '-w', '--stdin', stdin=content)}\t{path}\0"
            for path, content in contents.items()
        ]
        self.run("update-index", "--add", "-z", "--index-info", stdin=os.fsencode("".join(rows)))

    def entries(self, tree: str) -> dict[str, Entry]:
        """Every file in a commit or tree, which must be given by id."""
        if tree not in self._listings:
            rows = (row.partition("\t") for row in self.fields("ls-tree", "-r", "-z", "--full-tree", tree))
            self._listings[tree] = {path: Entry(info[:6], info.rpartition(" ")[2]) for info, _, path in rows}
        return self._listings[tree]

    def submodules(self, tree: str) -> list[str]:
        return [path for path, entry in self.entries(tree).items() if entry.mode == SUBMODULE]

    def read(self, tree: str, path: str) -> bytes | None:
        """A file's content in a commit or tree; `tree=""` reads the index."""
        return self.blobs([name := f"{tree or ':0'}:{path}"]).get(name)

    def blobs(self, names: Iterable[str], limit: int | None = None) -> dict[str, bytes]:
        """The content of many blobs, each named by id or as `tree:path`. Missing and oversize ones are left out."""
        wanted = list(dict.fromkeys(names))
        # The batch protocol is by lines, so a name that would break one is turned into an id first.
        asked = {name: self._blob_id(name) if "\n" in name or "\r" in name else name for name in wanted}
        if limit is not None and wanted:
            headers = self.run("cat-file", "--batch-check", stdin=_lines(asked.values())).split(b"\n")
            wanted = [name for name, header in zip(wanted, headers, strict=False) if 0 <= _size(header) <= limit]
        if not wanted:
            return {}
        stream = self.run("cat-file", "--batch", stdin=_lines(asked[name] for name in wanted))
        found, position = {}, 0
        for name in wanted:
            start = stream.index(b"\n", position) + 1
            header = stream[position : start - 1]
            size = _size(header)
            if size >= 0 and b" blob " in header:
                found[name] = stream[start : start + size]
            position = start + size + 1
        return found

    def _blob_id(self, name: str) -> str:
        return self.text("rev-parse", "-q", "--verify", "--end-of-options", name, ok=(0, 1, 128)) or "missing"


def _lines(names: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{name}\n" for name in names))


def _size(header: bytes) -> int:
    last = header.rpartition(b" ")[2]
    return int(last) if last.isdigit() else -1
