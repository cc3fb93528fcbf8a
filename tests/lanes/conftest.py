import functools

import pytest

from aunx.project import Project
from tests.lanes.stubs import in_process
from tests.vendor.fixtures import api

__all__ = ["api"]


@pytest.fixture
def aunx(capsys):
    return functools.partial(in_process, capsys)


@pytest.fixture
def cli_run(aunx):
    return functools.partial(aunx, "cli-run")


@pytest.fixture
def project(home):
    return Project.find()
