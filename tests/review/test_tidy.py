"""The test that the hook commits must not turn the project's own lint red."""

import pytest

from aunx.review.tidy import tidy
from tests.review.shop import BUGGY, CLAIM, PATH, REPAIR, finding_id, found
from tests.review.test_judge import judged
from tests.support import ScriptedLane, needs_sandbox

UNTIDY = "import os\nfrom shop.paging import page\ndef test_claim():\n    assert page(list('abc'),1,2) == ['a','b']\n"
NEAT = 'from shop.paging import page\n\n\ndef test_claim():\n    assert page(list("abc"), 1, 2) == ["a", "b"]\n'
HOOKS = "repos:\n  - hooks:\n      - id: {}\n"


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({"pyproject.toml": "[project]\n"}, UNTIDY),
        ({"api/pyproject.toml": "[tool.ruff]\n"}, NEAT),
        ({".pre-commit-config.yaml": HOOKS.format("ruff-format")}, NEAT),
        ({".pre-commit-config.yaml": HOOKS.format("black")}, NEAT),
        ({"ruff.toml": "format.quote-style = 'single'\n"}, NEAT.replace('"', "'")),
        ({"pyproject.toml": "[tool.black]\nskip_string_normalization = true\n"}, NEAT.replace('"', "'")),
        ({"ruff.toml": "lint.select = ['F', 'ANN2', 'S101']\n"}, f"# ruff: noqa: ANN201, S101\n{NEAT}"),
        ({"api/ruff.toml": "exclude = ['tests']\n"}, UNTIDY),
        ({"ruff.toml": "required-version = '==0.0.1'\n"}, UNTIDY),
        ({"pyproject.toml": "[tool.ruff\n"}, UNTIDY),
    ],
)
def test_the_style_is_the_projects(checkout, files, wanted):
    checkout.write(files)
    assert tidy(checkout.root, "api/tests/test_it.py", UNTIDY) == wanted


@needs_sandbox
def test_what_the_hook_commits_passes_the_projects_lint_and_replays(shop):
    shop.commit({"ruff.toml": "include = ['tests/regressions/*.py']\nlint.select = ['F', 'I', 'D103']\n"})
    ScriptedLane(review=found(CLAIM), verify={"test": UNTIDY, "repair": REPAIR})
    shop.aunx("hooks", "install").exits(0)
    shop.stage({PATH: BUGGY, "NOTES.md": "Pages\n"})
    shop.aunx("fix", finding_id(shop.run("git", "commit", "-m", "page").exits(1).output)).exits(0)
    shop.git("commit", "-m", "page")
    (test,) = shop.git("ls-files", "tests/regressions").split()
    shop.run("ruff", "check", test).exits(0)
    shop.run("ruff", "format", "--check", test).exits(0)
    assert "fails with the bug back" in shop.aunx("gate").exits(0).stdout


@needs_sandbox
def test_an_import_that_only_looks_unused_is_kept(shop):
    shop.commit({"ruff.toml": "", "src/shop/sizes.py": "import os\n\nos.environ['SIZE'] = '2'\n"})
    imports = "import os\nimport shop.sizes\nfrom shop.paging import page\n"
    test = f"{imports}def test_claim():\n    assert page([1, 2, 3], 1, int(os.environ['SIZE'])) == [1, 2]\n"
    judgement, _ = judged(shop, {"test": test, "repair": REPAIR})
    assert (judgement.verdict, judgement.source) == ("CONFIRMED", test)
