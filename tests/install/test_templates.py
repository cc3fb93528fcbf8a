import re

import pytest

from aunx.lanes.brief import verify_commands
from tests.install.support import aunx

BRIEF = """Context; The user's ask; Purpose; Scope of build; Task class; Granted scope; Capabilities; Denied actions;
Conventions; Acceptance checks; Verify commands; Resource inventory; Measurements; Report contract; Exit parameters;
Small read-only lookups"""
CONTEXT = """Request and approved scope; Source of truth; Current state; Affected surfaces;
Decisions and open questions; Acceptance checks; Resources and order of work; Measurements; Verification and handoff"""


@pytest.mark.parametrize(
    ("command", "name", "sections"), [("brief", "TASK_BRIEF.md", BRIEF), ("context", "CONTEXT.md", CONTEXT)]
)
def test_a_template_is_created_once(checkout, capsys, command, name, sections):
    aunx(command, "new")
    assert capsys.readouterr().out == f"Created {checkout.root / name}\n"
    assert re.findall("(?m)^## (.*)", checkout.read(name)) == re.split(r";\s", sections)
    assert (checkout.root / name).stat().st_mode & 0o777 == 0o600
    aunx(command, "docs/a.md")
    checkout.write({"docs/a.md": "mine"})
    aunx(command, "new", "docs/a.md")
    assert capsys.readouterr().out.endswith("a.md already exists; kept it\n")
    assert checkout.read("docs/a.md") == "mine"
    (checkout.root / "link").symlink_to("docs")
    for arguments in (["a", "b"], ["-"], ["--", "-a"], [""], ["link/b.md"]):
        aunx(command, *arguments, code=2)


def test_bare_brief_prints_a_template_that_runs_nothing_until_it_is_filled(checkout, capsys):
    aunx("brief")
    text = capsys.readouterr().out
    assert text.startswith("# Task brief\n")
    assert verify_commands(text, "brief") == []
    assert verify_commands(re.sub("<shell commands.*>", "make test", text), "brief") == ["make test"]
    aunx("context")
    assert checkout.git("ls-files", "-o") == "CONTEXT.md"
