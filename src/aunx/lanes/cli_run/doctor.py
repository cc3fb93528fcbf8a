"""`aunx cli-run --doctor`."""

from pathlib import Path

from aunx.lanes.cli_run.rules import LanesFile
from aunx.lanes.contract import Lane, Request
from aunx.lanes.log import EXIT_CODES
from aunx.lanes.registry import BUILT_IN, lane_named, lane_names
from aunx.lanes.runner import call
from aunx.pick import SETTINGS, Pick
from aunx.process import side_by_side
from aunx.project import Project
from aunx.scratch import scratch_folder
from aunx.terminal import say
from aunx.text import counted, one_line

_NODE_LANES = ("grok", "codex", "agy", "hermes", "qwen", "claude")


def doctor(project: Project, rules: Path, selected: list[str] | None, live: bool) -> int:
    file = LanesFile(project, rules)
    lanes = [lane for name in lane_names(project) if (lane := lane_named(project, name))]
    enabled = [lane for lane in lanes if _is_expected(lane, file, selected)]
    say(f"doctor: {len(enabled)} enabled lane(s): {one_line(', '.join(lane.name for lane in enabled)) or 'none'}")
    present = [lane for lane in enabled if live and not lane.missing()]
    failures = dict(zip(present, side_by_side(lambda lane: _canary(project, file, lane), present, 4), strict=True))
    for lane in lanes:
        state = "enabled " if lane in enabled else "disabled"
        found = "server  " if lane.settings.url else "binary MISSING" if lane.missing() else "binary ok"
        route = f"  {_route(file, lane)}" if lane in enabled else ""
        canary = f"  canary {failures[lane] or 'ok'}" if lane in failures else ""
        say(one_line(f"  {lane.name:<8} {state} {found}{route}{canary}"))
    undefined = [name for name in selected or () if all(lane.name != name for lane in lanes)]
    for name in undefined:
        say(one_line(f"  {name:<8} enabled  not defined on this machine"))
    if not (enabled or undefined):
        say(f"doctor: no lane is enabled; list some in `ais`, or in {one_line(str(file.path))}", err=True)
        return EXIT_CODES["unavailable"]
    if problems := len(undefined) + sum(bool(lane.missing() or failures.get(lane)) for lane in enabled):
        say(("bad", f"doctor: {counted(problems, 'problem')}"))
        return EXIT_CODES["empty"]
    say(("good", f"doctor: all enabled lanes {'answered' if live else 'present; --run asks each for a reply'}"))
    return 0


def _is_expected(lane: Lane, file: LanesFile, selected: list[str] | None) -> bool:
    if file.enabled is None and selected is not None:
        return lane.name in selected
    if file.enabled is None and lane.name in BUILT_IN:
        return lane.name in _NODE_LANES or not lane.missing()
    return file.allows(lane.name)


def _route(file: LanesFile, lane: Lane) -> str:
    settings = file.settings(lane, {})
    pinned = " ".join(f"{name}:{settings[name].value}" for name in SETTINGS if name in settings)
    return f"route {pinned or 'not pinned'}"


def _canary(project: Project, file: LanesFile, lane: Lane) -> str:
    """Why the lane gave no reply, or nothing. It is asked away from the project, which it has no need to see."""
    values = {name: setting.value for name, setting in file.settings(lane, {}).items() if setting.value != "auto"}
    pick = Pick(lane=lane.name, provider=values.get("provider"), model=values.get("model"), effort=values.get("effort"))
    with scratch_folder() as folder:
        request = Request("doctor", "Reply with the one word OK.", timeout=120, cwd=None if lane.isolates else folder)
        reply = call(project, pick, request)
    return "" if reply.ok else f"FAILED rc={EXIT_CODES[reply.outcome]} ({reply.detail})"
