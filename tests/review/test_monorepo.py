"""Several projects in one repository: each one's code goes only where its own policy says."""

import pytest

from aunx import change
from aunx.privacy import Privacy
from aunx.project import Project
from aunx.review.run import review
from tests.review.shop import BUGGY, CLAIM, CLEAN, FILES, GOOD, PATH, REPAIR, answer, found
from tests.support import ScriptedLane, needs_sandbox

OPEN = 'ais = ["scripted"]\n'
GUARDED = f'{OPEN}private = ["customers/**"]\n'
CALLER = "from shop.paging import page\n\nzebra = page([], 1, 1)\n"


def reviewed(checkout, folder):
    project = Project.find(checkout.root / folder)
    return review(project, change.staged(project.repo))


@pytest.mark.parametrize("ours", ["a/", ""])
@pytest.mark.parametrize("theirs", [GUARDED, "ais = []\n", "", 'private = "customers"\n', "private = [\n"])
def test_another_projects_code_is_not_sent(checkout, ours, theirs):
    lane = ScriptedLane(review=CLEAN)
    checkout.commit({f"{ours}aunx.toml": OPEN, ours + PATH: GOOD, "b/aunx.toml": theirs, "b/customers/old.py": CALLER})
    checkout.stage({ours + PATH: BUGGY, "b/customers/new.py": CALLER, "b/aunx.toml": OPEN})
    assert ours + PATH in reviewed(checkout, ours).reviewed
    assert "zebra" not in lane.sent


def test_a_project_reviews_what_is_its_own_or_nobodys(checkout):
    lane = ScriptedLane(review=CLEAN)
    checkout.commit({"a/aunx.toml": OPEN, f"a/{PATH}": GOOD, "b/aunx.toml": GUARDED, "b/caller.py": CALLER})
    checkout.stage({f"a/{PATH}": BUGGY, "b/app.py": "x = 1\n", "shared/util.py": "y = 1\n"})
    result = reviewed(checkout, "a")
    assert result.reviewed == [f"a/{PATH}", "shared/util.py"]
    assert [(each.file, each.reason) for each in result.unreviewed] == [("b/app.py", "the project in b/ reviews it")]
    assert "zebra" in lane.sent  # b selects this lane too, so its callers may be shown


def test_a_policy_counts_in_every_version_and_one_above_has_no_say_in_our_ais(checkout):
    base = checkout.commit({"aunx.toml": "", "a/aunx.toml": OPEN, "a/base/aunx.toml": GUARDED})
    checkout.commit({"a/base/aunx.toml": None, "a/head/aunx.toml": GUARDED})
    checkout.stage({"a/head/aunx.toml": None, "a/index/aunx.toml": GUARDED})
    checkout.write({"a/index/aunx.toml": None, "a/untracked/aunx.toml": GUARDED})
    privacy = Privacy(Project.find(checkout.root / "a"), [base])
    for version in ("base", "head", "index", "untracked"):
        assert privacy.covers(f"a/{version}/customers/x.py")
        assert not privacy.covers(f"a/{version}/x.py")
    assert privacy.covers("top.py")


@needs_sandbox
def test_in_a_workspace_the_test_goes_beside_the_members_own(checkout):
    member = {name: text for name, text in FILES.items() if name != "pyproject.toml"}
    fixture = "import pytest\n@pytest.fixture\ndef rows(): return [1, 2, 3]\n"
    package = {"pyproject.toml": "", "tests/__init__.py": "", "tests/conftest.py": fixture}
    other = package | {"tests/conftest.py": "", "tests/test_a.py": "def test_a(): pass", "tests/test_b.py": ""}
    checkout.commit({f"api/{name}": text for name, text in other.items()} | {"aunx.toml": OPEN})
    checkout.commit({f"core/{name}": text for name, text in (member | package).items()})
    checkout.make_venv("core/src")
    proof = answer("assert page(rows, 1, 2) == [1, 2]", [REPAIR[0] | {"file": f"core/{PATH}"}])
    proof["test"] = proof["test"].replace("test_claim()", "test_claim(rows)")
    ScriptedLane(review=found(CLAIM | {"file": f"core/{PATH}"}), verify=proof)
    checkout.stage({f"core/{PATH}": BUGGY})
    (finding,) = reviewed(checkout, "").findings
    assert finding.judgement.verdict == "CONFIRMED", finding.judgement.reason
    assert finding.judgement.test.startswith("core/tests/regressions/")


@pytest.mark.parametrize("folder", ["libs", "a/libs"])
def test_a_new_policy_cannot_take_old_code_out_of_review(checkout, folder):
    ScriptedLane(review=CLEAN)
    checkout.commit({"a/aunx.toml": OPEN, f"{folder}/old.py": "x = 1\n"})
    checkout.stage({f"{folder}/aunx.toml": "", f"{folder}/old.py": "x = 2\n", f"{folder}/new.py": "y = 1\n"})
    assert [each.file for each in reviewed(checkout, "a").missed] == [f"{folder}/old.py"]


def test_our_own_files_stay_ours_whatever_a_closed_neighbour_holds(checkout):
    ScriptedLane(review=CLEAN)
    checkout.commit({"aunx.toml": "", "a/aunx.toml": OPEN, "b/app.py": "x = 1\n"})
    checkout.stage({"a/app.py": "x = 1\n"})
    assert reviewed(checkout, "a").reviewed == ["a/app.py"]
    assert checkout.aunx("route", "fix the bug in app.py", "--json", cwd="a").json["lane"] == "scripted"
