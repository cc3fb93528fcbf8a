"""Which files outside git a snapshot gets: what a build generated, and never a credential."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from aunx.files import MIB
from aunx.git import Repo

_SECRET_FILE = re.compile(
    r"\.env(\..*|rc)?|.*\.env|\.(netrc|pypirc|npmrc|pgpass|htpasswd|git-credentials)|id_(rsa|dsa|ecdsa|ed25519)"
    r"|.*\.(pem|key|p12|pfx|jks|keystore|kdbx|tfstate|tfvars)|\.?(secrets?|credentials?)(\.(json|ya?ml|toml|ini|txt))?"
)
_SECRET_FOLDERS = {".ssh", ".aws", ".gnupg", ".kube", ".secrets"}
# A file that is both ignored and named like this was ignored to keep it private.
_PRIVATE_NAME = re.compile(r"secret|credential|passw|private|api_?key|(?<![a-z])(token|local|keys|prod)(?![a-z])")
_SETTINGS_NAME = re.compile(r"conf|settings|env")
_ASSIGNED_SECRET = re.compile(
    r"""(?i)(secret|passw(or)?d|(api|access|auth|secret)_?(key|token))["']? {0,4}[:=] {0,4}\S{4}"""
)

_BINARY = (".so", ".pyd", ".dylib", ".mo")
_NOT_PRODUCTS = {"__pycache__", "node_modules", "htmlcov", "site-packages"}
_OUTPUT_FOLDERS = {"build", "_build", "dist", "target", "site", "wheelhouse"}
MAX_FILES = 5000
_MAX_CODE, _MAX_DATA = 1024 * MIB, 32 * MIB


def is_secret_name(path: str) -> bool:
    *folders, name = path.lower().split("/")
    if name.endswith((".py", ".example", ".sample", ".template")):
        return False
    return bool(_SECRET_FILE.fullmatch(name) or _SECRET_FOLDERS.intersection(folders))


def is_venv(folder: Path) -> bool:
    return ((folder / "pyvenv.cfg").exists() and (folder / "bin").is_dir()) or (folder / "conda-meta").is_dir()


def build_products(repo: Repo, *, untrusted: bool) -> list[str]:
    """The ignored files that tests may need, within limits. `untrusted` ones get only the packages' own code."""
    found = [path for path in _ignored(repo) if not untrusted or _is_package_code(repo.root, path)]
    room = {True: _MAX_CODE, False: _MAX_DATA}
    kept = []
    # What lies in a package comes first, so that a folder of logs cannot crowd it out.
    for path in sorted(found, key=lambda path: (not _is_code(path), not _in_package(repo.root, path)))[:MAX_FILES]:
        file = repo.root / path
        if file.is_symlink():
            if Path(os.path.realpath(file)).is_relative_to(repo.root):
                kept.append(path)  # it will lead into the snapshot
        elif file.is_file() and (size := file.stat().st_size) <= room[_is_code(path)] and _is_product(file, path):
            room[_is_code(path)] -= size
            kept.append(path)
    # Without its tables of characters, Hypothesis spends a second in each snapshot making them again.
    tables = () if untrusted else repo.root.glob(".hypothesis/unicode_data/*/*.json.gz")
    return kept + [table.relative_to(repo.root).as_posix() for table in tables]


def _ignored(repo: Repo) -> dict[str, None]:
    listed = repo.fields("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    found: dict[str, None] = {}
    for entry in (entry for entry in listed if "__pycache__" not in entry):
        if not any(_is_skipped(repo.root, path) for path in (Path(entry), *Path(entry).parents[:-1])):
            own_start = entry.rstrip("/").rfind("/") + 1  # the folders above it are not ignored
            for path in islice(_walk(repo.root, entry) if entry.endswith("/") else [entry], MAX_FILES):
                is_built = path.endswith(_BINARY) or ".egg-info/" in path or "__editable__" in path
                if is_built or not _PRIVATE_NAME.search(path[own_start:].lower()):
                    found[path] = None
    return found


def _is_package_code(root: Path, path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    if not name.endswith(".py") or "version" in name or "__editable__" in path:
        return _is_code(path)
    return _in_package(root, path) and not _SETTINGS_NAME.search(name)


def _is_skipped(root: Path, path: Path) -> bool:
    if path.name.startswith(".") or path.name in _NOT_PRODUCTS:
        return True
    is_output = path.parent.name in _OUTPUT_FOLDERS and not _in_package(root, str(path))
    # setuptools keeps the links of a strict editable install among its other output.
    return is_output and not path.name.startswith("__editable__")


def _walk(root: Path, folder: str) -> Iterator[str]:
    path = root / folder
    if is_venv(path) or (path / ".git").exists() or not os.access(path, os.R_OK | os.X_OK):
        return
    for entry in sorted(os.scandir(path), key=lambda entry: entry.name):
        if not _is_skipped(root, Path(folder, entry.name)):
            if entry.is_dir(follow_symlinks=False):
                yield from _walk(root, f"{folder}{entry.name}/")
            else:
                yield folder + entry.name


def _in_package(root: Path, path: str) -> bool:
    return any((root / folder / "__init__.py").exists() for folder in Path(path).parents)


def _is_code(path: str) -> bool:
    return path.endswith((".py", *_BINARY)) or ".so." in path or ".egg-info/" in path


def _is_product(file: Path, path: str) -> bool:
    from aunx.secrets import mask

    if path.endswith((".pyc", ".log")) or is_secret_name(path) or not os.access(file, os.R_OK):
        return False
    if path.endswith(_BINARY) or ".so." in path:
        # One compiled from the Python beside it would be imported instead, whatever that says on each side.
        return path.endswith(".mo") or not file.with_name(file.name.partition(".")[0] + ".py").exists()
    if ".egg-info/" in path:
        return True
    with file.open(errors="replace", encoding="utf-8") as stream:
        start = stream.read(MIB // 16)
    return not (_ASSIGNED_SECRET.search(start) or mask(start) != start)
