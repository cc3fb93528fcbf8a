"""Finding the Python that runs the project's tests. It need not have aunx installed."""

import ast
import os
import shutil
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec

from aunx import process
from aunx.environment import child_environment
from aunx.errors import AunxError
from aunx.project import Project
from aunx.text import clip, one_line

OLDEST = (3, 9)

# By lock file, how to ask the managers that keep a project's environment outside it for its Python.
_MANAGERS = {
    "poetry.lock": ("poetry", "env", "info", "--executable"),
    "Pipfile.lock": ("pipenv", "--py"),
    "pdm.lock": ("pdm", "info", "--python"),
}
# Valid in any Python, so that one too old is named as such.
_PROBE = """
import sys
sys.path[:] = [entry for entry in sys.path if entry]
facts = {"version": sys.version_info[:2]}
if sys.version_info >= (3, 9):
    import os, site
    sites = site.getsitepackages() + [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE)
    facts.update(
        path=sys.executable, prefix=sys.prefix, base_prefix=sys.base_prefix, search_path=sys.path,
        sites=[entry for entry in sys.path if entry in sites], library=os.path.dirname(os.__file__),
        has_pytest=any(finder.find_spec("pytest", None) for finder in sys.meta_path if hasattr(finder, "find_spec")),
    )
print("\\n" + repr(facts))
"""


class Interpreter(msgspec.Struct, frozen=True):
    path: Path
    version: tuple[int, int]
    prefix: Path
    base_prefix: Path
    library: Path  # the standard library's folder
    sites: tuple[Path, ...]
    search_path: tuple[Path, ...]
    has_pytest: bool

    @property
    def is_venv(self) -> bool:
        return self.prefix != self.base_prefix


def find(project: Project, override: str | Path | None = None, home: str | None = None) -> Interpreter:
    """The one that a flag, `AUNX_PYTHON` or the config names; else the project's environment; else the caller's.

    `home` is the folder of the Python project that will run, if that is below the project's root.
    """
    named = (
        ("--python", override, Path.cwd()),
        ("AUNX_PYTHON", os.environ.get("AUNX_PYTHON"), Path.cwd()),
        ("`python` in the personal config", project.personal.python, project.root),
        ("`python` in the project's config", project.policy.python, project.root),
    )
    for source, name, folder in named:
        if name:
            return _probe(_program(str(name), folder, source), project.root)
    for venv in _project_venvs(project, home):
        if os.path.lexists(venv / "bin/python"):
            return _probe(venv / "bin/python", project.root)
    for program in _callers_programs(project.repo.root / home if home else project.root):
        try:
            if (found := _probe(program, project.root)).has_pytest:
                return found
        except AunxError:
            continue  # a stale shim, or an old system Python
    return _probe(Path(sys.executable), project.root)


def checkouts(project: Project) -> list[Path]:
    """This work tree, then the repository's others. An editable install may point at any of them."""
    repo = project.repo
    if not (repo.common_dir / "worktrees").is_dir():
        return [repo.root]
    lines = repo.text("worktree", "list", "--porcelain").split("\n")
    others = [Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")]
    return list(dict.fromkeys([repo.root, *(other for other in others if (other / ".git").exists())]))


def _program(name: str, folder: Path, source: str) -> Path:
    path = folder / os.path.expanduser(name)  # not resolved: a venv's python is a link out of it
    if path.is_dir() and (path / "bin/python").exists():
        return path / "bin/python"
    if found := shutil.which(path if os.sep in name else name, path=child_environment().get("PATH")):
        return Path(found).absolute()
    raise AunxError(f"{source} names {name}, which is not a program or a virtual environment")


def _project_venvs(project: Project, home: str | None) -> Iterator[Path]:
    here = project.repo.root / home if home and home != project.prefix else Path.cwd()
    start = here if here.is_relative_to(project.root) else project.root
    folders = [folder for folder in (start, *start.parents) if folder.is_relative_to(project.repo.root)]
    yield from (folder / name for folder in folders for name in (".venv", "venv"))
    if not _is_activated():
        yield from (other / project.prefix / ".venv" for other in checkouts(project)[1:2])


def _callers_programs(folder: Path) -> Iterator[Path]:
    if "_pytest.config" in sys.modules:  # we are a plugin in the project's own test run
        yield Path(sys.executable)
    if not _is_activated():
        yield from _managed(folder)
    search = child_environment().get("PATH")
    yield from (Path(found).absolute() for name in ("python", "python3") if (found := shutil.which(name, path=search)))


def _is_activated() -> bool:
    """conda activates its `base` in every shell, so that one says nothing."""
    env = child_environment()
    return "VIRTUAL_ENV" in env or ("CONDA_PREFIX" in env and env.get("CONDA_DEFAULT_ENV") != "base")


@cache
def _managed(folder: Path) -> list[Path]:
    commands = [command for lock, command in _MANAGERS.items() if (folder / lock).is_file()]
    answers = (process.run(command, timeout=60, cwd=folder) for command in commands)
    lines = (os.fsdecode(answer.stdout).strip().rpartition("\n")[2] for answer in answers if answer.ok)
    return [Path(line) for line in lines if os.path.isabs(line)]


@cache
def _probe(program: Path, folder: Path) -> Interpreter:
    env = {name: value for name, value in child_environment().items() if name != "PYTHONPATH"}
    ran = process.run([str(program), "-B", "-c", _PROBE], timeout=60, cwd=folder, env=env)
    try:
        facts = ast.literal_eval(os.fsdecode(ran.stdout).splitlines()[-1])
        version = facts["version"]
    except (IndexError, KeyError, SyntaxError, TypeError, ValueError) as error:
        said = one_line(clip(ran.text.strip(), 200))
        raise AunxError(f"{program} did not run as Python ({ran.ending}) {said}; name another with --python") from error
    if version < OLDEST:
        raise AunxError(f"{program} is Python {version[0]}.{version[1]}; tests need 3.9 or later to be proved")
    return msgspec.convert(facts, Interpreter, dec_hook=lambda _, path: Path(path))
