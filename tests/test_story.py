"""The whole loop, and the product as people install it. These reach the package index."""

import shutil
import sys

import pytest

from tests.review import shop as example
from tests.review.shop import BUG, BUGGY, CLAIM, CLEAN, DISPROOF, MADE_UP, PATH, PROOF, committed, finding_id, found
from tests.support import INSTALLER_ENV, ROOT, Checkout, ScriptedLane, needs_sandbox, step
from tests.vendor.fixtures import api, vendors  # noqa: F401

SHIPPED = ("src", "pytest_aunx", "hooks", "pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml")
BUILD = '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n\n'
DONE = '[[done]]\nid = "changelog"\nclaim = "The changelog names paging"\nfile = "CHANGELOG.md"\ncontains = "paging"\n'
FILES = example.FILES | {"DONE.toml": DONE, "CHANGELOG.md": "Adds paging.\n"}
CHANGE = BUGGY + "\n\nDEFAULT_SIZE = 20\n"


@pytest.fixture
def release(tmp_path):
    """This work tree's product, as a git repository of its own."""
    release = Checkout.create(tmp_path / "release")
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, release.root / name)
    release.git("add", "-A")
    release.commit({})
    return release


def install(checkout, *requirements):
    checkout.run("uv", "venv", "-q", "--python", sys.executable, ".venv", env=INSTALLER_ENV).exits(0)
    checkout.run("uv", "pip", "install", "-q", "--python", ".venv", *requirements, env=INSTALLER_ENV).exits(0)


def commit(checkout, *prefix):
    return checkout.run(*prefix, "git", "commit", "-m", "Add a default size", env=INSTALLER_ENV)


@needs_sandbox
def test_from_a_blocked_commit_to_the_gate_in_ci(checkout, release, tmp_path):
    hooks = (
        f"repos:\n- repo: {release.root}\n  rev: {release.git('rev-parse', 'HEAD')}\n  hooks: [{{id: aunx-review}}]\n"
    )
    checkout.commit(FILES | {"pyproject.toml": BUILD + FILES["pyproject.toml"], ".pre-commit-config.yaml": hooks})
    install(checkout, "pytest", "-e", ".")
    checkout.run("pre-commit", "install").exits(0)
    ScriptedLane(
        review=[step(found(CLAIM, MADE_UP), when=BUG), found(MADE_UP)],
        verify=[step(PROOF, when=CLAIM["title"]), DISPROOF],
    )

    checkout.stage({PATH: CHANGE})
    output = commit(checkout).exits(1).output
    for shown in (
        "CONFIRMED",
        "def test_claim():",
        "assert [1] == [1, 2]",
        "+    return items[start : start + size]",
        "NOT_REPRODUCED",
    ):
        assert shown in output
    id = finding_id(output)

    checkout.stage({PATH: CHANGE.replace(BUG, "size + start]")})
    assert "NOT_REPRODUCED" in commit(checkout).exits(0).output
    assert committed(checkout) == [f".aunx/findings/{id}.toml", PATH, f"tests/regressions/test_paging_{id}.py"]

    ci = checkout.clone(tmp_path / "ci", "--depth=1")
    install(ci, release.root, "-e", ".")

    def gate():
        return ci.run(".venv/bin/pytest", "--aunx-gate", "-v", env={"HOME": str(tmp_path / "nobody")})

    assert f"{id}.toml" in gate().exits(0).stdout
    ci.write({PATH: CHANGE})
    assert "assert [1] == [1, 2]" in gate().exits(1).stdout
    ci.git("checkout", PATH)
    ci.write({"CHANGELOG.md": "Nothing.\n"})
    assert "The changelog names paging" in gate().exits(1).stdout
    ci.git("checkout", "CHANGELOG.md")
    # A test that passes whatever the code does is green under plain pytest. Only the replay can object.
    ci.write({f"tests/regressions/test_paging_{id}.py": PROOF["test"].replace("== [1, 2]", "!= []")})
    assert "passes with the bug back" in gate().exits(1).stdout


@needs_sandbox
@pytest.mark.vendor
def test_codex_reviews_and_claude_verifies(checkout, api, vendors, tmp_path):  # noqa: F811
    vendors("claude", "codex")
    checkout.commit(FILES | {"pyproject.toml": '[tool.aunx]\nmain = "claude-code"\nais = ["claude-code", "codex"]\n'})
    checkout.make_venv()
    checkout.aunx("hooks", "install").exits(0)
    api.answer(found(CLAIM), CLEAN, lane="codex")
    api.answer(PROOF, lane="claude")

    checkout.stage({PATH: CHANGE})
    id = finding_id(commit(checkout, *api.inside).exits(1).output)
    assert [request.lane for request in api.requests] == ["codex", "claude"]
    checkout.aunx("fix", id).exits(0)
    commit(checkout, *api.inside).exits(0)

    ci = checkout.clone(tmp_path / "ci", "--depth=1")
    ci.make_venv()
    items = ci.run(*api.inside, "aunx", "gate", "--json").exits(0).json["items"]
    assert [(item["verdict"], item["state"]) for item in items if item["id"] == id] == [("CONFIRMED", "fixed")]
    assert len(api.requests) == 2


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_tour(release, tmp_path, tools, source):
    user = Checkout(tmp_path)
    if source == "wheel":
        release.run("uv", "build", "-q", "--out-dir", tmp_path / "dist", env=INSTALLER_ENV).exits(0)
        install(user, *(tmp_path / "dist").glob("*.whl"))
    else:
        install(user, "pip")
        user.run(".venv/bin/pip", "install", "-q", f"git+{release.root.as_uri()}", env=INSTALLER_ENV).exits(0)
    shutil.rmtree(release.root)
    ran = user.run("sh", ROOT / "examples/tour.sh", env={"PATH": f"{tmp_path / '.venv/bin'}:{tools}"}).exits(0)
    assert "CONFIRMED" in ran.stdout
