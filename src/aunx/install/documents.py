"""The pages that tell the main agent who does what, rendered from the role assignment."""

from aunx.routing.agents import AGENTS
from aunx.routing.stack import Stack, describe
from aunx.text import markdown, one_line

BLOCK_START, _BLOCK_END = "<!-- aunx:start -->", "<!-- aunx:end -->"
_WORK = {
    "plan": "A design, an unclear task, an unknown cause",
    "build": "A change that is specified",
    "review": "Finding defects in a change",
    "verify": "Testing a finding or a claim of done",
    "research": "Facts that change",
    "bulk": "One rule over many items",
    "read": "A question about many files",
    "private": "Anything under a `private` path",
    "fan-out": "Many independent pieces at once",
    "long-context": "More than the main agent can hold",
}
_RULES = """\
## Rules

1. Do small work yourself. Ask `aunx route "TASK"` about the rest: it names the role, tier and effort.
2. Never lower the tier of a task that is under way.
3. Whoever gets work from you knows only what you send. Fill in `aunx brief` for them.
4. A bug fix comes with a test that fails without it. `aunx prove` shows that.
5. Work is done when `aunx gate` passes. Do not edit a check, a done item or a test to get there.
6. When a hook blocks a commit, fix the cause. Never skip the hook.
7. Report what you could not verify as unverified.
8. End each answer with `<!-- route: NAME | why -->`. NAME is `inline`, or the agent or lane that did the work.
"""
_HANDING_OVER = """\
## Handing work over

| To | Run |
| --- | --- |
| ask about many files | `aunx read "QUESTION" PATH...` |
| have a task done on a branch, checked and reviewed | `aunx delegate --brief TASK_BRIEF.md` |
| run independent slices side by side | `aunx wave PLAN.toml` |
| send one lane one prompt | `aunx cli-run LANE --brief TASK_BRIEF.md` |

A lane that exits non-zero gave no result. Say so; do not fill the gap yourself and call it that lane's.
"""


def pages(stack: Stack, level: int) -> dict[str, str]:
    """Each page's text, by its name in the rules folder."""
    if stack.main is None and not stack.ais:
        return {}
    return {"ROUTING.md": _routing(stack, level)} | ({"DELEGATION_MATRIX.md": _matrix(stack)} if level > 1 else {})


def rules_block(routing_page: str) -> str:
    """For the main agent's own rules file."""
    return (
        f"{BLOCK_START}\nRead `{one_line(routing_page)}` before you plan or hand over work.\n"
        f"Work is done when `aunx gate` passes. Never skip a git hook.\n{_BLOCK_END}\n"
    )


def _routing(stack: Stack, level: int) -> str:
    rows = "".join(
        f"| {_WORK[role]} | {role} | {entry.tier} | {_cell(describe(entry))} |\n" for role, entry in stack.roles.items()
    )
    page = f"# Routing\n\n| Work | Role | Tier | Who |\n| --- | --- | --- | --- |\n{rows}\n{_RULES}"
    if stack.main and stack.main.agents_folder:
        agents = "".join(f"| `{name}` | {agent.role} | {agent.tier} model |\n" for name, agent in AGENTS.items())
        page += "\n## Agents\n\nNone pins a model: choose one of its tier.\n\n"
        page += f"| Agent | Role | Tier |\n| --- | --- | --- |\n{agents}"
    return page + ("\nDELEGATION_MATRIX.md, beside this page, says how to reach the other AIs.\n" if level > 1 else "")


def _matrix(stack: Stack) -> str:
    rows = ""
    for ai in stack.ais:
        roles = ", ".join(role for role, entry in stack.roles.items() if entry.ai == ai.id) or "fallback only"
        reach = f"`aunx cli-run {_cell(ai.lane)}`" if ai.runner else "its local runtime" if ai.local else "by hand"
        cells = (markdown(ai.name), markdown(ai.family or "unknown"), ai.billing or "unknown", roles, reach)
        rows += f"| {' | '.join(cells)} |\n"
    return (
        "# Delegation matrix\n\nSend code to no AI but these, and a `private` path only to a local one.\n\n"
        f"| AI | Family | Billing | Roles | Reached by |\n| --- | --- | --- | --- | --- |\n{rows}\n{_HANDING_OVER}"
    )


def _cell(text: str) -> str:
    return one_line(text).replace("|", "\\|")
