"""Keeps the files that name this machine's Python out of `git add`, without touching .gitignore."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from aunx.git import Repo
from aunx.install.plan import Content, Plan


def set_excluded(plan: Plan, repo: Repo, paths: Iterable[Path], excluded: bool) -> None:
    names = (re.sub(r"[\\*?\[]", r"\\\g<0>", path.relative_to(repo.root).as_posix()) for path in paths)
    ours = os.fsencode("# aunx\n" + "".join(f"/{name}\n" for name in names))
    file = (repo.common_dir / "info/exclude").resolve()
    data = old.data if (old := plan.content(file)) else b""
    if excluded != (ours in data):
        gap = b"\n" if data and not data.endswith(b"\n") else b""
        plan.put(file, Content(data + gap + ours if excluded else data.replace(ours, b"")))
