"""Exporting a tree to a scratch folder where the project's code and tests run as they do in the checkout."""

import contextlib
import os
import posixpath
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import msgspec

from aunx.environment import child_environment
from aunx.errors import AunxError
from aunx.git import SUBMODULE, SYMLINK, Repo
from aunx.project import Project
from aunx.proof import interpreter as interpreters
from aunx.proof import shadow
from aunx.proof.interpreter import Interpreter
from aunx.proof.trees import WHOLE, open_submodule
from aunx.proof.untracked import build_products, is_secret_name
from aunx.scratch import scratch_folder

Overlay = Mapping[str, bytes | None]
Hide = Callable[[str], bool]


class Snapshot(msgspec.Struct, kw_only=True):
    root: Path  # stands for the repository's root
    project_root: Path
    files: list[str]
    python: Path  # in the shadow venv
    env: dict[str, str]  # for commands run here
    temp: Path
    interpreter: Interpreter  # the one that `python` shadows
    checkouts: list[Path]
    own_names: list[str]  # top-level modules that must come from the snapshot


@contextlib.contextmanager
def export(
    project: Project,
    tree: str,
    *,
    overlay: Overlay | None = None,
    hide: Hide | None = None,
    python: str | Path | None = None,
    untrusted: bool = False,
    home: str | None = None,
    trace: Sequence[str] = (),
) -> Iterator[Snapshot]:
    """A tree's files, the checkout's ignored build products and a shadow venv.

    For `untrusted` code it has no ignored data, no file named like a secret and none of the caller's environment.
    `home` is the folder of the Python project that will run, if that is not the project's root.
    """
    interpreter = interpreters.find(project, python, home)
    checkouts = interpreters.checkouts(project)

    def is_hidden(path: str) -> bool:
        return (untrusted and is_secret_name(path)) or (hide is not None and hide(path))

    with scratch_folder() as scratch:
        root, temp, venv = scratch / "tree" / (project.repo.root.name or "root"), scratch / "tmp", scratch / "venv"
        (root / project.prefix).mkdir(parents=True)
        temp.mkdir()
        files = _check_out(project.repo, tree, root, scratch / "index", is_hidden, untrusted)
        for path, content in (overlay or {}).items():
            _lay_over(root, path, content)
        first, own_names = _own_code(root, project.prefix if home is None else home, interpreter, checkouts)
        settings: dict[str, object] = {
            "root": str(root),
            "checkouts": sorted(map(str, checkouts), key=len, reverse=True),
            "spared": [str(scratch), *_spared(interpreter, checkouts)],
            "sites": list(map(str, interpreter.sites)),
            "search_path": list(map(str, interpreter.search_path)),
            "first": list(map(str, first)),
            "trace": [str(root / path) for path in trace],
            "trace_log": str(temp / ".lines"),
        }
        shadow_python = shadow.build(venv, interpreter, settings)
        if interpreter.prefix.is_relative_to(project.repo.root):  # a command may say `.venv/bin/tool`
            with contextlib.suppress(OSError):
                (root / interpreter.prefix.relative_to(project.repo.root)).symlink_to(venv)
        yield Snapshot(
            root=root,
            project_root=root / project.prefix,
            files=[*files, *(overlay or ())],
            python=shadow_python,
            env=_environment(project.repo.root, root, venv, temp, untrusted),
            temp=temp,
            interpreter=interpreter,
            checkouts=checkouts,
            own_names=own_names,
        )


def _check_out(repo: Repo, tree: str, target: Path, index: Path, is_hidden: Hide, untrusted: bool) -> list[str]:
    """Not `git archive`, which drops and rewrites files, nor `git worktree`, which writes to the repository."""
    entries = repo.entries(tree)
    shown = [path for path in entries if not is_hidden(path)]
    writer = repo.with_env(GIT_INDEX_FILE=str(index))
    writer.run(*WHOLE, "read-tree", tree)
    names = os.fsencode("".join(f"{path}\0" for path in shown))
    writer.run(*WHOLE, "checkout-index", "-f", f"--prefix={target}/", "-z", "--stdin", stdin=names)
    index.unlink()
    files = list(shown)
    for path in shown:
        if entries[path].mode == SYMLINK and (target / path).is_symlink():
            _repoint(target / path, repo.root, target)
        elif entries[path].mode == SUBMODULE and (inner := open_submodule(repo, path)):
            if not inner.resolve(commit := entries[path].blob, "tree"):
                raise AunxError(f"the submodule {path} lacks the commit {commit[:12]}; run `git fetch` in it")
            nested = _check_out(inner, commit, target / path, index, _within(path, is_hidden), untrusted)
            files += [f"{path}/{name}" for name in nested]
    return files + _copy_build_products(repo, target, is_hidden, untrusted)


def _copy_build_products(repo: Repo, target: Path, is_hidden: Hide, untrusted: bool) -> list[str]:
    files = []
    for path in build_products(repo, untrusted=untrusted):
        if not is_hidden(path) and not os.path.lexists(copy := target / path) and _stays_in(target, copy):
            with contextlib.suppress(FileNotFoundError, FileExistsError, NotADirectoryError):
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(repo.root / path, copy, follow_symlinks=False)
                if copy.is_symlink():
                    _repoint(copy, repo.root, target)
                files.append(path)
    for path in (path for path in files if not (target / path).exists()):
        (target / path).unlink()  # a link to a file that this side lacks
    return files


def _within(folder: str, is_hidden: Hide) -> Hide:
    return lambda path: is_hidden(f"{folder}/{path}")


def _stays_in(root: Path, path: Path) -> bool:
    return path.name != ".." and Path(os.path.realpath(path.parent)).is_relative_to(root)


def _repoint(link: Path, checkout: Path, root: Path) -> None:
    if (destination := link.readlink()).is_absolute():
        destination = Path(os.path.realpath(destination))
        if destination.is_relative_to(checkout):
            link.unlink()
            link.symlink_to(root / destination.relative_to(checkout))


def _lay_over(root: Path, path: str, content: bytes | None) -> None:
    file = root / path
    if not _stays_in(root, file):
        raise AunxError(f"{path} leads out of the repository")
    if content is None or file.is_symlink():
        file.unlink(missing_ok=True)
    if content is not None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


def _spared(interpreter: Interpreter, checkouts: list[Path]) -> list[str]:
    """Folders that may lie in a checkout and are not its code, such as `.venv`."""
    prefixes = [prefix for prefix in (interpreter.prefix, interpreter.base_prefix) if _is_in(prefix, checkouts)]
    folders = [*prefixes, interpreter.library, *interpreter.sites]
    return [str(folder.resolve()) for folder in folders if folder.resolve() not in checkouts]


def _is_in(path: Path, folders: list[Path]) -> bool:
    return any(path.resolve().is_relative_to(folder) for folder in folders)


def _own_code(root: Path, home: str, interpreter: Interpreter, checkouts: list[Path]) -> tuple[list[Path], list[str]]:
    """The folders that must precede an installed copy of the project, and the modules that are the project's."""
    first, names = [], []
    for name, folder in shadow.installed_copies(interpreter, checkouts):
        names.append(name)
        places = (root / folder / place for place in ("src", "lib", "python", "."))
        first += [place for place in places if (place / name).is_dir() or (place / f"{name}.py").exists()][:1]
    source = root / posixpath.join(home, "src")
    if source.is_dir() and not (source / "__init__.py").exists():
        modules = [path for path in source.iterdir() if path.suffix == ".py" or (path / "__init__.py").exists()]
        elsewhere = [
            folder
            for folder in interpreter.search_path
            if folder in interpreter.sites or not _is_in(folder, [*checkouts, interpreter.library.parent])
        ]
        names += [path.stem for path in modules if not (interpreter.library / path.name).exists()]
        if any((folder / path.name).exists() for folder in elsewhere for path in modules):
            first.append(source)
    return list(dict.fromkeys(first)), names


def _environment(checkout: Path, root: Path, venv: Path, temp: Path, untrusted: bool) -> dict[str, str]:
    env = child_environment()
    entries = [Path(entry).resolve() for entry in env.get("PYTHONPATH", "").split(os.pathsep) if entry]
    moved = [root / entry.relative_to(checkout) if entry.is_relative_to(checkout) else entry for entry in entries]
    if untrusted:
        (temp / "home").mkdir()
        env = {"HOME": str(temp / "home"), "LANG": "C.UTF-8", "PATH": "/usr/local/bin:/usr/bin:/bin"}
        moved = [entry for entry in moved if entry.is_relative_to(root)]
    # A prefix for bytecode would outlive the snapshot; with none written, each repeat would compile again.
    for name in ("PYTHONHOME", "PYTHONPYCACHEPREFIX", "PYTHONDONTWRITEBYTECODE", "PWD"):
        env.pop(name, None)
    if moved:
        env["PYTHONPATH"] = os.pathsep.join(map(str, moved))
    path = os.pathsep.join([str(venv / "bin"), env.get("PATH", os.defpath)])
    return env | {"PATH": path, "VIRTUAL_ENV": str(venv), "TMPDIR": str(temp)}
