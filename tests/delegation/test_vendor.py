"""A delegation through the real vendor CLIs, against the scripted API."""

import pytest

from tests.delegation.conftest import CLEAN, checks, state_of
from tests.vendor import wire
from tests.vendor.fixtures import api, vendors  # noqa: F401


@pytest.mark.vendor
@pytest.mark.parametrize(
    ("main", "builder", "reviewer"), [("claude-code", "claude", "codex"), ("codex", "codex", "claude")]
)
def test_one_builds_in_its_copy_and_the_other_reviews(checkout, api, vendors, main, builder, reviewer):  # noqa: F811
    vendors("claude", "codex")
    checkout.commit(
        {
            "aunx.toml": f'main = "{main}"\nais = ["claude-code", "codex"]\nprivate = ["customers/"]\n',
            "customers/list.txt": "Zebulon",
            "ACCEPTANCE_CHECKS.json": checks(greets="python -c 'import app; assert app.greeting == \"hello\"'"),
        }
    )
    before = state_of(checkout)
    api.answer(CLEAN)
    api.answer("1. Create app.py", when="You plan a task")
    api.answer(wire.Write("app.py", 'greeting = "hello"\n'), "Done.", when="Do the task below")

    command = ("aunx", "delegate", "Add a greeting module", "--yes", "--mode", "fast", "--json")
    result = checkout.run(*api.inside, *command).exits(0).json

    assert (result["lane"], result["reviewers"], result["self_check"]) == (builder, [reviewer], False)
    assert (result["plan"], result["files"]) == ("1. Create app.py", ["app.py"])
    assert checkout.git("show", f"{result['branch']}:app.py") == 'greeting = "hello"'
    assert state_of(checkout) == before
    assert "Zebulon" not in api.sent
    assert "list.txt" not in api.sent
