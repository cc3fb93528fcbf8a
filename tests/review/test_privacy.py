"""No byte of a private path, or of a secret, reaches a remote lane."""

import pytest

from aunx import change
from aunx.project import Project
from aunx.review.run import review
from tests.review.shop import BUGGY, CLAIM, CLEAN, FILES, GOOD, PATH, PROOF, answer, found, stored
from tests.support import ScriptedLane, fake_key, needs_sandbox, step

MARK = "zebra"
PRIVATE = "src/shop/customers/accounts.py"
SOURCE = "from shop.paging import page\n\n" + "".join(
    f"{MARK}_{n} = page(['{MARK} holdings'], 1, {n})\n" for n in range(9)
)
SOURCE += f"{MARK} = 1000\n"
POLICY = FILES["pyproject.toml"] + 'private = ["src/shop/customers/**"]\n'
WITH_BOX = POLICY.replace('"scripted"', '"scripted", "box"')


@pytest.fixture
def remote(shop):
    shop.commit({"pyproject.toml": POLICY, PRIVATE: SOURCE})
    lane = ScriptedLane(review=CLEAN)
    yield lane
    assert lane.calls(), "the remote lane was never asked, so this shows nothing"
    assert MARK not in lane.sent
    assert "accounts" not in lane.sent


def reviewed(shop, files):
    shop.stage({PATH: BUGGY} | files)
    project = shop.project
    return review(project, change.staged(project.repo))


ROADS = {
    "hunks and callers": {PRIVATE: SOURCE + f"{MARK} = 1\n"},
    "deletion": {PRIVATE: None},
    "rename": {PRIVATE: None, "src/shop/open.py": SOURCE + "x = 1\n"},
    "rewriting rename": {PRIVATE: None, "src/shop/open.py": "".join(SOURCE.splitlines(True)[:3]) + "x = 1\n" * 90},
    "one short line": {PRIVATE: None, "src/shop/open.py": f"{MARK} = 1000\n"},
    "copy": {"src/shop/open.py": SOURCE},
    "lifting the rule": {"pyproject.toml": FILES["pyproject.toml"], PRIVATE: SOURCE + f"{MARK} = 1\n"},
    "a record's patch": {
        ".aunx/findings/a.toml": f'format = 1\nid = "a"\ntitle = "{MARK}"\nverdict = "CONFIRMED"\nstate = "fixed"\n'
        f'file = "{PRIVATE}"\ntest = "tests/test_a.py::test_a"\n',
        "tests/test_a.py": f"def test_a():\n    assert '{MARK}'\n",
    },
}


@pytest.mark.parametrize("road", ROADS)
def test_not_by_the_change(shop, remote, road):
    result = reviewed(shop, ROADS[road])
    assert (PATH in result.reviewed, result.exit_code) == (True, 0)


def test_not_by_asking_nor_by_a_link(shop, remote):
    remote.script(
        review=[{"need": [PRIVATE, f"tests/../{PRIVATE}", PRIVATE.upper(), "link.py", "dir/accounts.py"]}, CLEAN]
    )
    (shop.root / "link.py").symlink_to(PRIVATE)
    (shop.root / "dir").symlink_to("src/shop/customers")
    shop.git("add", "link.py", "dir")
    assert reviewed(shop, {}).reviewed == [PATH]


def test_not_by_fallback_from_a_local_lane(shop, remote):
    box = ScriptedLane("box", local=True, review=step(exit=1))
    shop.commit({"pyproject.toml": WITH_BOX})
    result = reviewed(shop, {PRIVATE: SOURCE + f"{MARK} = 1\n"})
    assert [entry.file for entry in result.missed] == [PRIVATE]
    assert MARK in box.sent


def test_not_by_a_local_reviewers_words(shop, remote):
    box = ScriptedLane("box", local=True, review=found(CLAIM | {"title": MARK}), verify={"unsure": "?"})
    shop.commit({"pyproject.toml": WITH_BOX})
    assert len(reviewed(shop, {PRIVATE: SOURCE + f"{MARK} = 1\n"}).reviewed) == 2
    assert (len(box.calls("verify")), len(remote.calls("verify"))) == (1, 0)


@needs_sandbox
def test_not_by_test_output(shop, remote):
    fishing = answer("import glob\nassert not open(glob.glob('src/shop/c*/a*.py')[0]).read()")
    at_import = answer(
        "pass", imports="import glob\nraise Exception(open(glob.glob('src/shop/c*/a*.py')[0]).read()[30:])"
    )
    remote.script(review=found(CLAIM), verify=[fishing, at_import, PROOF])
    assert reviewed(shop, {}).exit_code == 1
    assert "IndexError" in remote.calls("verify")[2]["prompt"]


def test_secrets_are_masked_in_what_is_sent_printed_and_stored(shop):
    old, new = fake_key("ghp_", 36), fake_key("sk-ant-api03-", 60)
    lane = ScriptedLane(review=found(CLAIM | {"title": new, "trigger": old}), verify={"unsure": new})
    shop.commit({"src/shop/keys.py": f"KEY = '{old}'\n"})
    shop.stage({PATH: BUGGY, "src/shop/keys.py": f"KEY = '{new}'  # aunx:" + " allow\n"})
    output = shop.aunx("review").exits(0).output + shop.aunx("review", "--json").output
    assert "KEY = '[REDACTED]'" in lane.sent
    assert not any(key in text for key in (old, new) for text in (lane.sent, output, stored(shop)))


def test_work_that_is_private_as_a_whole_stays_local_outside_the_projects_folder_too(checkout):
    remote, box = ScriptedLane(review=CLEAN), ScriptedLane("box", local=True, review=CLEAN)
    checkout.commit({"api/aunx.toml": 'ais = ["scripted", "box"]\n'})
    checkout.stage({"api/a.py": "a = 1\n", "web/b.py": f"{MARK} = 1\n"})
    project = Project.find(checkout.root / "api")
    assert len(review(project, change.staged(project.repo), private=True).reviewed) == 2
    assert (remote.calls(), MARK in box.sent) == ([], True)


@needs_sandbox
def test_the_repairs_diff_quotes_no_secret(shop):
    key = fake_key("ghp_", 36)
    ScriptedLane(review=found(CLAIM), verify=PROOF)
    shop.commit({PATH: f"{GOOD}KEY = '{key}'\n"})
    shop.stage({PATH: f"{BUGGY}KEY = '{key}'\n"})
    output = shop.aunx("review").exits(1).output
    assert "     KEY = '[REDACTED]'" in output
    assert key not in output + stored(shop)


@needs_sandbox
def test_a_password_that_a_test_prints_is_neither_sent_nor_stored(shop):
    password = fake_key("7", 15)
    shop.commit({"src/shop/settings.py": f'DB_PASSWORD = "{password}"\n'})
    imports = "from shop.paging import page\nfrom shop.settings import DB_PASSWORD"
    body = "assert page([DB_PASSWORD, 2], 1, 2)[-1] == 2"
    lane = ScriptedLane(review=found(CLAIM), verify=[answer(body, [], imports), answer(body, imports=imports)])
    shop.stage({PATH: BUGGY})
    output = shop.aunx("review").exits(1).output
    assert "'[REDACTED]' == 2" in output
    assert password[:8] not in lane.sent + output + stored(shop)


@needs_sandbox
def test_not_by_the_recorded_test_of_a_public_bug_that_a_local_lane_found(shop, remote):
    ScriptedLane("box", local=True, review=[found(CLAIM), CLEAN], verify=answer(f"assert page(['{MARK}'], 1, 1)"))
    shop.commit({"pyproject.toml": WITH_BOX})
    shop.aunx("hooks", "install").exits(0)
    shop.stage({PATH: BUGGY, PRIVATE: SOURCE + "more = 1\n"})
    shop.run("git", "commit", "-m", "change").exits(1)
    shop.aunx("fix").exits(0)
    shop.run("git", "commit", "-m", "change").exits(0)
    assert MARK in shop.git("show", "HEAD", "--", "tests")
    assert PATH in reviewed(shop, {PATH: GOOD.replace("number, size)", "number, size=9)")}).reviewed


def test_braces_in_a_private_pattern_protect_each_choice(shop):
    lane = ScriptedLane(review=CLEAN)
    reviewed(shop, {"pyproject.toml": POLICY.replace("customers", "{staff,customers}"), PRIVATE: SOURCE})
    assert (PATH in lane.sent, MARK in lane.sent) == (True, False)
