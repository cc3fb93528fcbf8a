"""Finds a lane by name: in the personal config, among the built-in ones, or from a plugin."""

from collections.abc import Iterable
from importlib import import_module

from aunx.config.lanes import LaneSettings, table_for
from aunx.errors import AunxError
from aunx.lanes.contract import Lane
from aunx.pick import Pick
from aunx.project import Project

# Each is a module of `vendors`, with a class of the same name.
BUILT_IN = ("claude", "codex", "gemini", "qwen", "pi", "opencode", "grok", "agy", "hermes", "ollama")


def lane_named(project: Project, name: str) -> Lane | None:
    """It imports only that lane's adapter, since a commit waits on this."""
    settings = table_for(name, project.personal.lanes) or LaneSettings()
    if settings.command:
        from aunx.lanes.command import CommandLane

        return CommandLane(name, settings, project.root)
    if settings.url:
        from aunx.lanes.server import ServerLane

        return ServerLane(name, settings, project.root)
    if name in BUILT_IN:
        return built_in(name)(settings, project.root)
    adapter = _registered(project).get(name) if project.plugin_names else None
    return adapter(settings, project.root) if adapter else None


def lane_names(project: Project) -> list[str]:
    defined = [name for name, settings in project.personal.lanes.items() if settings.defines_lane]
    return list(dict.fromkeys([*_registered(project), *defined]))


def prompt_limit(project: Project, picks: Iterable[Pick], most: int) -> int:
    """Bytes that every one of these lanes can take, since any may have to stand in for the first."""
    lanes = (lane_named(project, pick.lane) for pick in picks)
    return min([most, *(lane.prompt_limit for lane in lanes if lane)])


def built_in(name: str) -> type[Lane]:
    adapter: type[Lane] = getattr(import_module(f"aunx.lanes.vendors.{name}"), name.title())
    return adapter


def _registered(project: Project) -> dict[str, type[Lane]]:
    from aunx.plugins import registered

    adapters: dict[str, type[Lane]] = {}
    for adapter in registered("lanes", ["aunx.lanes.plugin"], project.plugin_names):
        if not (isinstance(adapter, type) and issubclass(adapter, Lane) and hasattr(adapter, "name")):
            raise AunxError(f"a plugin registered {adapter!r} as a lane; it must be a subclass of Lane with a `name`")
        if adapters.setdefault(adapter.name, adapter) is not adapter:
            raise AunxError(f"two lanes are called {adapter.name}; remove one from `plugins`")
    return adapters
