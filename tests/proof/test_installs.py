"""The old side must run the old code, however the project is installed and laid out."""

import json
import os
import py_compile
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from aunx.proof import interpreter
from tests.proof.conftest import BUGGY, FIXED, SOURCE, TEST, TEST_FILE, prove, site_packages, verdicts
from tests.support import Checkout, add_personal_config

EVERY_ROAD = """
    import os, subprocess, sys
    CHECK = "import pager; assert pager.pages(5, 2) == 3"
    def test_import(): exec(CHECK)
    def test_subprocess(): subprocess.run([sys.executable, "-c", CHECK], check=True, cwd="/")
    def test_no_environment(): subprocess.run([sys.executable, "-Ic", CHECK], check=True, env={})
    def test_script_by_name(): subprocess.run(["pager-check"], check=True)
    def test_script_by_path(): subprocess.run([os.path.dirname(sys.executable) + "/pager-check"], check=True, env={})
"""
FINDER = """
import importlib.util, sys
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, {!r}) if name == "pager" else None
sys.meta_path.append(Finder)
"""


def by_path(checkout, site):
    pass


def by_finder(checkout, site):
    (site / "pager_finder.py").write_text(FINDER.format(str(checkout.root / SOURCE)))
    (site / "editable.pth").write_text("import pager_finder\n")


def by_links(checkout, site):
    links = checkout.root / "build/__editable__.pager-1-py3-none-any"
    (links / "pager").mkdir(parents=True)
    (links / "pager/__init__.py").symlink_to(checkout.root / SOURCE)
    (site / "editable.pth").write_text(f"{links}\n")
    checkout.write({".gitignore": "build/\n"})


def by_copy(checkout, site):
    (site / "editable.pth").unlink()
    shutil.copytree(checkout.root / "src/pager", site / "pager")
    (site / "pager-1.dist-info").mkdir()
    (site / "pager-1.dist-info/RECORD").write_text("pager/__init__.py,,\n")
    (site / "pager-1.dist-info/direct_url.json").write_text(json.dumps({"url": checkout.root.as_uri()}))


def from_another_clone(checkout, site):
    shutil.copytree(checkout.root / "src", checkout.root.parent / "other/src")
    (site / "editable.pth").write_text(f"{checkout.root.parent}/other/src\n")


@pytest.mark.parametrize("install", [by_path, by_finder, by_links, by_copy, from_another_clone])
def test_every_road_to_the_code_leads_to_the_snapshot(fixed, install):
    install(fixed, site_packages(fixed))
    script = fixed.root / ".venv/bin/pager-check"
    script.write_text(f"#!{fixed.root}/.venv/bin/python\nimport pager\nassert pager.pages(5, 2) == 3\n")
    script.chmod(0o755)
    fixed.write({TEST_FILE: EVERY_ROAD})
    assert list(verdicts(prove(fixed, exits=0)[1]).values()) == ["CONFIRMED"] * 5


def test_the_checkouts_bytecode_is_borrowed_only_when_it_is_current(fixed):
    """The fix keeps the file's size and time, so Python itself would take the stale bytecode."""
    fixed.commit({SOURCE: BUGGY.ljust(len(FIXED), "#")})
    source = fixed.root / SOURCE
    py_compile.compile(source)
    then = source.stat()
    fixed.write({SOURCE: FIXED})
    os.utime(source, ns=(then.st_atime_ns, then.st_mtime_ns))
    fixed.git("add", "--renormalize", SOURCE)
    assert prove(fixed, exits=0)[0] == "CONFIRMED"
    py_compile.compile(source)
    assert prove(fixed, exits=0)[0] == "CONFIRMED"


def test_an_import_from_the_live_checkout_voids_the_run(fixed):
    fixed.write({"tests/conftest.py": f"import sys\nsys.path.insert(0, {str(fixed.root / 'src')!r})\n"})
    verdict, tests = prove(fixed, exits=1)
    assert verdict == "INCONCLUSIVE"
    assert "pager was imported from the live checkout" in tests["test_last_page"]["reason"]
    assert not list(fixed.root.glob("src/**/__pycache__"))


def test_a_project_in_a_subfolder_with_generated_files(checkout):
    source = "from ._version import VERSION\nopen(__path__[0] + '/table.json').close()\n"
    checkout.commit({"api/pyproject.toml": "", f"api/{SOURCE}": source + BUGGY, ".gitignore": "_version.py\n*.json\n"})
    api = Checkout(checkout.root / "api")
    api.make_venv()
    api.write({SOURCE: source + FIXED, TEST_FILE: TEST, "src/pager/_version.py": "VERSION = 1"})
    api.write({"src/pager/table.json": "[]"})
    for policy in ("", "[tool.aunx]\n"):
        api.write({"pyproject.toml": policy})
        assert prove(api, exits=0)[1]["test_last_page"]["id"] == "tests/test_pager.py::test_last_page"
    assert prove(checkout, exits=0)[1]["test_last_page"]["id"] == "api/tests/test_pager.py::test_last_page"


def test_a_linked_worktree_that_borrows_the_main_venv(buggy):
    buggy.git("worktree", "add", "-q", "../linked")
    linked = Checkout(buggy.root.parent / "linked")
    linked.write({SOURCE: FIXED, TEST_FILE: TEST})
    assert prove(linked, exits=0)[0] == "CONFIRMED"


def test_a_fix_in_a_submodule_committed_or_not(checkout, tmp_path):
    library = Checkout.create(tmp_path / "library")
    library.commit({SOURCE: BUGGY})
    checkout.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "vendor")
    checkout.commit({})
    checkout.make_venv("vendor/src")
    checkout.write({f"vendor/{SOURCE}": FIXED, TEST_FILE: TEST})
    assert prove(checkout, exits=0)[0] == "CONFIRMED"
    Checkout(checkout.root / "vendor").commit({SOURCE: FIXED})
    assert prove(checkout, exits=0)[0] == "CONFIRMED"


def test_the_projects_options_and_our_plugin_do_not_get_in_the_way(fixed, monkeypatch):
    (site_packages(fixed) / "ours.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")
    options = "-p xdist.plugin -p pytest_cov.plugin -p pytest_aunx -x -n 2 --cov --cov-fail-under=100 --lf --lfnf none"
    slow = "import pytest\n@pytest.mark.slow\ndef test_slow():\n    assert pages(3, 2) == 2\n"
    fixed.write(
        {
            "pytest.ini": f"[pytest]\naddopts = {options} --aunx-gate -m 'not slow'\nmarkers = slow\n",
            "DONE.toml": "not TOML",
            TEST_FILE: TEST + "def test_second():\n    assert pages(1, 2) == 1\n" + slow,
        }
    )
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    _, tests = prove(fixed, exits=0)
    assert verdicts(tests) == {"test_last_page": "CONFIRMED", "test_second": "CONFIRMED", "test_slow": "INCONCLUSIVE"}
    assert "deselect" in tests["test_slow"]["reason"]
    assert prove(fixed, f"{TEST_FILE}::test_slow", exits=0)[0] == "CONFIRMED"


def test_the_interpreter_is_the_flag_then_the_config_then_the_venv(checkout, monkeypatch):
    assert interpreter.find(checkout.project).path == Path(sys.executable)
    venv = checkout.make_venv()
    assert interpreter.find(checkout.project).path == venv
    checkout.write({"aunx.toml": f"python = {json.dumps(sys.executable)}"})
    assert interpreter.find(checkout.project).path == Path(sys.executable)
    add_personal_config('python = ".venv"')
    assert interpreter.find(checkout.project).path == venv
    monkeypatch.setenv("AUNX_PYTHON", "python3")
    assert interpreter.find(checkout.project).path == Path(sys.executable)
    assert interpreter.find(checkout.project, ".venv/bin/python").path == venv


def test_a_venv_without_pytest_is_named(fixed):
    (site_packages(fixed) / "pytest").unlink()
    assert ".venv/bin/python has no pytest" in prove(fixed, exits=1)[1]["test_last_page"]["reason"]
