"""For someone who is above their project's folder, as at the top of a repository that holds several things."""

import contextlib
import shlex
from pathlib import Path

from aunx.config.load import POLICY_FILES, folder_reader, policy_table
from aunx.errors import AunxError
from aunx.files import repository_root
from aunx.project import Project
from aunx.terminal import say
from aunx.text import one_line

_MOST_NAMED = 3


def point_to_projects_below(argv: list[str]) -> None:
    """It never goes there itself: a change could then move the policy to a folder with weaker checks."""
    with contextlib.suppress(AunxError):  # the command reports what is wrong here
        here, project = Path.cwd(), Project.find()
        if project.policy_file or not repository_root(here):
            return
        for folder in _folders_with_a_policy(project, here)[:_MOST_NAMED]:
            command = one_line(shlex.join(["aunx", "-C", str(folder), *argv]))
            say(("unsure", "aunx:"), f" this folder has no policy, but one below it has. For that: {command}", err=True)


def _folders_with_a_policy(project: Project, here: Path) -> list[Path]:
    repo = project.repo.with_env(GIT_LITERAL_PATHSPECS="0")
    patterns = [f":(glob)**/{name}" for name in POLICY_FILES]
    folders = {(repo.root / name).parent for name in repo.fields("ls-files", "-z", "--", *patterns)}
    below = sorted(folder for folder in folders if folder.is_relative_to(here))
    return [folder.relative_to(here) for folder in below if _has_policy(folder)]


def _has_policy(folder: Path) -> bool:
    try:
        return policy_table(folder_reader(folder)) is not None
    except AunxError:  # such as a broken sample among some test's data
        return False
