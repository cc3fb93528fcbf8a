"""Ollama at its default address. For another, define a lane with `url`."""

from pathlib import Path

from aunx.config.lanes import LaneSettings
from aunx.lanes.contract import Request
from aunx.lanes.locate import find_program
from aunx.lanes.server import ServerLane
from aunx.pick import Pick


class Ollama(ServerLane):
    name = "ollama"
    local = True

    def __init__(self, settings: LaneSettings, root: Path) -> None:
        super().__init__(self.name, settings, root)
        self.url = "http://127.0.0.1:11434/v1"

    def missing(self) -> str | None:
        return None if find_program("ollama") else "not installed"

    def unsupported(self, pick: Pick, request: Request) -> str | None:
        if not (pick.model or self.settings.model):
            return "it needs a model: set `model` under [lanes.ollama]"
        return super().unsupported(pick, request)
