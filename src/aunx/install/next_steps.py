"""What set-up leaves for the user to know and to do."""

from collections.abc import Iterator

from aunx import dispatch
from aunx.errors import AunxError
from aunx.install.choices import installed
from aunx.install.manifest import Manifest
from aunx.install.plan import Plan
from aunx.project import Project
from aunx.routing.route import why_skipped
from aunx.routing.stack import Stack
from aunx.terminal import say
from aunx.text import one_line


def say_what_is_next(project: Project, stack: Stack, node: Manifest | None, plan: Plan) -> None:
    found = [ai.id for ai in installed()]
    if missing := [ai.id for ai in stack.ais if ai.kind in ("agent-cli", "local-runtime") and ai.id not in found]:
        say(f"Selected, but not on PATH: {', '.join(missing)}")
    in_force = dispatch.selected(project)
    if not stack.ais:
        offer = ",".join(node.ais if node and node.ais else found) or "NAME,NAME"
        effect = " but in your own settings" if in_force else ", so commits are scanned and not reviewed"
        say(one_line(f"No AI is selected{effect}. To select: aunx init --ais {offer}"))
    for line in _about_review(project, stack) if in_force else ():
        say(one_line(line))
    shared = any(path.is_relative_to(project.root) and ".git" not in path.parts for path in plan.steps)
    say("Next: ", ("strong", "aunx gate"), ", then commit the project's files listed above." * shared)


def _about_review(project: Project, stack: Stack) -> Iterator[str]:
    """The table of roles is the team's; this is what a commit on this machine will meet."""
    from aunx.proof import sandbox

    try:
        lanes = dispatch.candidates(project, "review")
    except AunxError as error:
        yield f"No commit can be reviewed yet: {error}"
        return
    if not lanes.picks:
        reasons = why_skipped(lanes.skipped)
        yield f"No selected AI can review on this machine, which stops high-stakes commits ({reasons})."
        return
    caveat = "" if stack.roles["review"].ai else ", which is not known to be of another family than the author"
    yield f"Reviews go to {lanes.picks[0].lane}{caveat}."
    if problem := sandbox.problem(project):
        yield f"No finding can be confirmed yet: {problem}"
