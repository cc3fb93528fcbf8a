"""A lane that is any program: the prompt on stdin, the answer on stdout."""

from functools import cached_property
from pathlib import Path

from aunx.config.lanes import LaneSettings
from aunx.lanes.job import Job
from aunx.lanes.locate import find_command
from aunx.lanes.program import ProgramLane


class CommandLane(ProgramLane):
    isolates = True  # as far as we can see to it: an empty folder and no GIT_*
    takes_provider = True
    blank_reason = "empty_stdout"

    def __init__(self, name: str, settings: LaneSettings, root: Path) -> None:
        super().__init__(settings, root)
        self.name = name
        self.read_only = settings.read_only
        self._first, *self._rest = settings.command or [name]

    @cached_property
    def program(self) -> Path | None:
        return find_command(self._first)

    def missing(self) -> str | None:
        return None if self.program else f"not installed (no program {self._first})"

    def arguments(self, job: Job) -> list[str]:
        chosen = {
            "AUNX_LANE_PROVIDER": job.pick.provider,
            "AUNX_LANE_MODEL": job.pick.model,
            "AUNX_LANE_EFFORT": job.pick.effort,
            "AUNX_AUDIT": "1" if job.request.audit else None,
        }
        for name, value in chosen.items():
            job.env.pop(name, None)
            if value:
                job.env[name] = value
        return self._rest
