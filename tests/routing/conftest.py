import json
from pathlib import Path

import pytest

from aunx import change, dispatch
from aunx.cli.exits import exit_code
from aunx.cli.main import main


@pytest.fixture
def install(home):
    """Put programs of these names on PATH. Routing must only look for them: running one leaves a mark."""

    def install(*names):
        for name in names:
            (home / "bin" / name).write_text(f"#!/bin/sh\ntouch {home}/ran\n")
            (home / "bin" / name).chmod(0o755)

    yield install
    assert not (home / "ran").exists()


class Printed:
    def __init__(self, code, captured):
        self.code, self.out, self.err = code, captured.out, captured.err
        self.lines = self.out.splitlines()

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def aunx(capsys):
    """Run the command line in this process."""
    return lambda *argv: Printed(exit_code(lambda: main([str(word) for word in argv])), capsys.readouterr())


@pytest.fixture
def routed(checkout):
    """The route of staging `after` on top of a commit of `before`."""

    def routed(before, after, **options):
        checkout.commit(before)
        checkout.stage(after)
        project = checkout.project
        return dispatch.route_change(project, change.staged(project.repo), **options)

    return routed


@pytest.fixture
def policy():
    return lambda text: Path("aunx.toml").write_text(text)
