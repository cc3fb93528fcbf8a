"""The project's checks and done items, each kind behind the same three calls."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from aunx import files
from aunx.claims import checks, done
from aunx.claims.context import Context
from aunx.claims.item import ClaimsFile
from aunx.gate.subject import Subject
from aunx.outcome import Outcome
from aunx.project import Project


class Kind(NamedTuple):
    name: Literal["check", "done"]
    file_name: str
    unproven: str  # the verdict on an item that did not run

    def load(self, subject: Subject) -> ClaimsFile[Any] | None:
        project = subject.project
        path = project.root / self.file_name
        if subject.commit:
            return self.load_at(subject, subject.commit, project, path)
        if not os.path.lexists(path):
            return None
        return checks.load(path) if self.name == "check" else done.load(path, project)

    def load_at(self, subject: Subject, commit: str, project: Project, path: Path) -> ClaimsFile[Any] | None:
        """The version that `project` had in a commit, to be run as if it were at `path`."""
        if (data := subject.read(commit, project.prefix + self.file_name)) is None:
            return None
        source = f"{commit[:12]}:{project.prefix}{self.file_name}"
        text = files.decode(data, source)
        return checks.parse(text, path, source) if self.name == "check" else done.parse(text, path, project, source)

    def run(
        self, file: ClaimsFile[Any], context: Context, jobs: int | None = None, only: Iterable[Any] | None = None
    ) -> list[Outcome]:
        return (checks if self.name == "check" else done).run_file(file, context, jobs=jobs, only=only)  # type: ignore[no-any-return]


KINDS = (Kind("check", checks.FILE_NAME, "UNVERIFIED"), Kind("done", done.FILE_NAME, "UNVERIFIABLE"))
