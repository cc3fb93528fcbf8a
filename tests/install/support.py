import os
from pathlib import Path

from aunx.cli.exits import exit_code
from aunx.cli.main import main


def aunx(*args, code=0):
    """Run a command in this process."""
    assert exit_code(lambda: main([str(word) for word in args])) == code


def snapshot(root):
    """Every folder, file and link, with git's hooks and exclude file but not its other business."""
    found = {}
    for path in Path(root).rglob("*"):
        name = path.relative_to(root).as_posix()
        if name.startswith(".git/") and not name.startswith((".git/hooks", ".git/info", ".git/aunx")):
            continue
        if path.is_symlink():
            found[name] = os.readlink(path)
        else:
            found[name] = path.is_dir() or (path.read_bytes(), path.stat().st_mode)
    return found


def program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path
