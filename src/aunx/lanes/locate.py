"""Where a lane's program is."""

import os
from pathlib import Path

# Vendors' installers use these, and a hook's PATH often lacks them.
_USER_FOLDERS = ("~/.local/bin", "~/.grok/bin", "~/.npm-global/bin")


def find_program(name: str) -> Path | None:
    """The executable file called `name`. The current folder is never searched: it may be the code under review."""
    for folder in (*os.environ.get("PATH", "").split(os.pathsep), *map(os.path.expanduser, _USER_FOLDERS)):
        path = os.path.join(folder, name)
        if os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK):
            return Path(path)
    return None
