"""The questions that `aunx init` asks at a terminal, for what the flags left open."""

from collections.abc import Callable

from aunx.dispatch.roster import split_names
from aunx.errors import AunxError
from aunx.install.choices import Choices, installed, stack_for
from aunx.install.manifest import Manifest
from aunx.project import Project
from aunx.routing.catalog import AI, find
from aunx.terminal import confirm, say
from aunx.text import one_line


def interview(project: Project, choices: Choices, node: Manifest | None) -> None:
    def settle(question: str, default: str, take: Callable[[str], None]) -> None:
        while True:
            try:
                take(input(one_line(f"{question} [{default}] ")).strip())
                stack_for(project, choices, node)
                return
            except AunxError as error:
                say(one_line(str(error)))
            except EOFError:
                raise AunxError("no answer, so nothing was changed", 1) from None

    found = [ai.id for ai in installed()]
    if choices.ais is None:
        say(f"Found on PATH: {', '.join(found) or 'no agent CLI'}")
        if lanes := [name for name, lane in project.personal.lanes.items() if lane.defines_lane]:
            say(one_line(f"Your own lanes: {', '.join(lanes)}"))
        if node and node.ais:
            say(one_line(f"The Node install has: {', '.join(node.ais)}"))
        question = "Which may be sent this project's code? Names in order of preference, all or none"
        settle(question, ",".join(project.policy.ais) or "none", lambda text: _take_ais(choices, text, found))
    main = stack_for(project, choices, node).main
    if choices.primary is None and (main or found):
        question = "Which agent writes the code?"
        settle(question, main.id if main else "none", lambda text: _take_primary(choices, text, main))
        main = stack_for(project, choices, node).main
    if main and main.rules_file and choices.rules_block is None:
        choices.rules_block = confirm(f"Point {main.rules_file} at the routing rules?") or None
    if main and main.id == "claude-code" and choices.claude_hooks is None:
        question = "Add Claude Code hooks, which log routing on this machine and hold the agent to DONE.toml?"
        choices.claude_hooks = ["metrics", "stop"] if confirm(question) else None


def _take_ais(choices: Choices, answer: str, found: list[str]) -> None:
    choices.ais = {"": None, "none": [], "all": found}.get(answer.lower(), list(map(_id, split_names(answer))))


def _take_primary(choices: Choices, answer: str, default: AI | None) -> None:
    if answer.lower() == "none" and default:
        raise AunxError("Name one: reviewers are chosen to be of another model family than the code's author.")
    choices.primary = None if answer.lower() in ("", "none") else _id(answer)


def _id(name: str) -> str:
    return name.lower() if find(name.lower()) else name
