"""Where a lane's program is."""

import os
from pathlib import Path

from aunx.config.load import personal_path

# Vendors' installers use these, and a hook's PATH often lacks them.
_USER_FOLDERS = ("~/.local/bin", "~/.grok/bin", "~/.npm-global/bin")


def find_program(name: str) -> Path | None:
    """The executable file called `name`. The current folder is never searched: it may be the code under review."""
    for folder in (*os.environ.get("PATH", "").split(os.pathsep), *map(os.path.expanduser, _USER_FOLDERS)):
        path = os.path.join(folder, name)
        if os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK):
            return Path(path)
    return None


def find_command(word: str) -> Path | None:
    """The program of a `command` in the personal settings. A relative path starts at that file's folder."""
    name = os.path.expanduser(word)
    return find_program(str(personal_path().parent / name) if os.sep in name else name)
