"""Set-up, the cost of the hook script, and the Stop hook."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import AUNX, Case, clean_user, compare, node_peer, repository, write

PYTHON = [sys.executable, "-c", "pass"]
INIT = [AUNX, "init", "--yes", "--ais", "claude-code,codex"]


def main(argv: list[str]) -> None:
    peer = node_peer(argv, "install", __doc__, "bin/cli.js")
    with clean_user() as folder:
        for size in (20, 200, 2000):
            _set_up(folder / f"set-up-{size}", size, peer)
        _hooks(repository(folder / "hooks", {"app.py": "x = 1\n"}))
        _stop(repository(folder / "stop", {"NOTES.md": "hello\n"}))


def _run(root: Path, *argv: str) -> None:
    subprocess.run(argv, cwd=root, capture_output=True, check=False)


def _set_up(root: Path, size: int, peer: list[str] | None) -> None:
    # With no test file, the search for one walks the whole tree.
    sources = {f"package{number // 20}/module{number}.py": "x = 1\n" for number in range(size)}
    repository(root, sources | {"pyproject.toml": '[project]\nname = "sample"\n'})

    def reset() -> None:
        _run(root, "sh", "-c", "git clean -fdq; git checkout -q .; rm -f .git/hooks/pre-commit .git/hooks/pre-merge-*")

    cases = [
        Case('python -c "import git, msgspec"', [sys.executable, "-c", "import git, msgspec"], root),
        Case("aunx init", INIT, root, before=reset),
        Case("aunx init, again", INIT, root),
        Case("aunx gate, the first", [AUNX, "gate"], root),
        Case("aunx init --uninstall", [AUNX, "init", "--uninstall"], root),
    ]
    if peer:
        cases.append(Case("the Node installer", [*peer, *INIT[2:], "--level", "2", "--no-install"], root))
    compare(f"Set-up of {size} files", *cases, runs=5)


def _hooks(root: Path) -> None:
    hook = root / ".git/hooks/pre-commit"
    compare(
        "Installing hooks, and the templates",
        Case("python -c pass", PYTHON, root),
        Case("aunx hooks install", [AUNX, "hooks", "install"], root, before=lambda: hook.unlink(missing_ok=True)),
        Case("aunx brief", [AUNX, "brief"], root),
        Case("aunx context", [AUNX, "context"], root, before=lambda: (root / "CONTEXT.md").unlink(missing_ok=True)),
        runs=5,
    )
    earlier = hook.with_name("before-aunx.pre-commit")
    compare(
        "The hook script, with nothing staged",
        Case("aunx_hooks.review alone", [sys.executable, "-P", "-m", "aunx_hooks.review"], root),
        Case("through the script", [hook], root, before=lambda: earlier.unlink(missing_ok=True)),
        Case("and an earlier hook", [hook], root, before=lambda: earlier.symlink_to("/usr/bin/true")),
    )


def _stop(root: Path) -> None:
    write(root, {"event.json": json.dumps({"session_id": "s"})})
    hook = ["sh", "-c", 'exec "$0" -P -m aunx_hooks.stop < "$1"', sys.executable, str(root / "event.json")]
    cases = [Case("python -c pass", PYTHON, root), Case("no DONE.toml", hook, root)]
    for size in (5, 50, 500):
        items = "".join(f'[[done]]\nid = "i{n}"\nfile = "NOTES.md"\ncontains = "hello"\n' for n in range(size))
        project = repository(root.with_name(f"stop-{size}"), {"NOTES.md": "hello\n", "DONE.toml": items})
        cases.append(Case(f"{size} items", hook, project))
    compare("The Stop hook", *cases, runs=5)


if __name__ == "__main__":
    main(sys.argv[1:])
