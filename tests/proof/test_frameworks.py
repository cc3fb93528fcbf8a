"""Real frameworks, plugins and managers, installed for these tests alone."""

import contextlib
import sqlite3
import sys
from pathlib import Path

import pytest

from tests.gate.projects import failed, gate
from tests.proof.conftest import BUGGY, FIXED, TEST, prove, verdicts
from tests.support import INSTALLER_ENV, Checkout

MODELS = """\
from django.db import models


class Item(models.Model):
    name = models.CharField(max_length=20)
"""
PRICE = "    price = models.IntegerField(default=0)\n"
SITE = {
    ".gitignore": "*.sqlite3*\n",
    "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = settings\npython_files = tests.py\npythonpath = .\n",
    "settings.py": """
        INSTALLED_APPS = ["lab_tests"]
        DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
        DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    """,
    "lab_tests/__init__.py": "",
    "lab_tests/models.py": MODELS,
}
SECOND = "lab_tests/migrations/0002_item_price.py"
TESTS = "import pytest\nfrom lab_tests.models import Item\n\npytestmark = pytest.mark.django_db\n\n\n"


def install(checkout, venv, *requirements):
    checkout.run("uv", "venv", "-q", "--python", sys.executable, venv, env=INSTALLER_ENV).exits(0)
    options = ("-q", "--compile-bytecode", "--python", venv)
    checkout.run("uv", "pip", "install", *options, *requirements, env=INSTALLER_ENV).exits(0)


@pytest.fixture
def site(checkout):
    """Its app is named like a folder of tests."""
    install(checkout, ".venv", "django", "pytest-django")
    migrate(checkout, SITE)
    checkout.git("add", "-A")
    checkout.commit({})
    return checkout


def migrate(site, files):
    site.write(files)
    site.run(".venv/bin/python", "-m", "django", "makemigrations", "lab_tests", "--settings=settings").exits(0)


def test_a_new_field_proves_nothing_whatever_database_was_kept(site, tmp_path):
    database = tmp_path / "kept.sqlite3"
    shared = f"DATABASES['default']['TEST'] = {{'NAME': {str(database)!r}}}\n"
    site.commit({"settings.py": site.read("settings.py") + shared})
    site.commit({"pytest.ini": SITE["pytest.ini"] + "addopts = --reuse-db\n"})
    site.commit(
        {"conftest.py": "import pytest\n@pytest.fixture(scope='session')\ndef django_db_modify_db_settings(): 0\n"}
    )
    tests = """def test_old(): Item.objects.create(name="a")
def test_keyword(): Item(price=2)
def test_lookup(): Item.objects.filter(price__gt=2)
def test_string(): Item.objects.order_by("-price")
def test_migration(): MigrationExecutor(connection).migrate([("lab_tests", "0002_item_price")])
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
"""
    migrate(site, {"lab_tests/models.py": MODELS + PRICE, "lab_tests/tests.py": TESTS + tests})
    site.run(".venv/bin/pytest", "-q").exits(0)
    kept = database.read_bytes()
    _, found = prove(site, exits=1)
    assert verdicts(found) == {
        "test_old": "NOT_REPRODUCED",
        "test_keyword": "INCONCLUSIVE",
        "test_lookup": "INCONCLUSIVE",
        "test_string": "INCONCLUSIVE",
        "test_migration": "INCONCLUSIVE",
    }
    assert found["test_lookup"]["reason"].startswith("missing API")
    assert (database.read_bytes(), list(tmp_path.glob("kept*"))) == (kept, [database])
    site.write({SECOND: site.read(SECOND).replace("0001_initial", "gone")})
    assert "gone" in prove(site, exits=1)[1]["test_old"]["reason"]
    assert list(tmp_path.glob("kept*")) == [database]


def test_a_fix_by_migration_outlasts_the_next_migration(site):
    test = """def test_unique():
    Item.objects.create(name="a")
    with pytest.raises(Exception, match="UNIQUE"):
        Item.objects.create(name="a")
"""
    unique = MODELS.replace("=20", "=20, unique=True")
    migrate(site, {"lab_tests/models.py": unique, "lab_tests/tests.py": TESTS + test})
    prove(site, "--record", exits=0)
    site.git("add", "-A")
    merged = site.commit({})
    migrate(
        site, {"lab_tests/models.py": unique + PRICE, "lab_tests/tests.py": f"{TESTS}{test}def test_more(): pass\n"}
    )
    site.git("add", "-A")
    site.commit({})
    assert failed(gate(site)) == failed(gate(site, merged)) == failed(gate(site, f"{merged}^")) == {}
    site.commit({"lab_tests/tests.py": f"{TESTS}def test_unique(): Item.objects.count()\n"})
    assert "does not fail as recorded" in failed(gate(site, f"{merged}^")).popitem()[1]


def test_without_pytest_django_the_reason_names_it(site):
    site.commit({"pytest.ini": "[pytest]\npython_files = tests.py\npythonpath = .\n"})
    site.write({"lab_tests/tests.py": f"{TESTS}def test_it(): pass\n"})
    assert "need pytest-django" in prove(site, exits=1)[1]["test_it"]["reason"]


def test_poetrys_environment_is_found_outside_the_project(checkout, home, tmp_path):
    install(Checkout(tmp_path), "poetry", "poetry")
    project = '[tool.poetry]\npackage-mode = false\n[tool.pytest.ini_options]\npythonpath = ["."]\n'
    checkout.commit({"pyproject.toml": project, "poetry.lock": "", "pager.py": f"import six\n{BUGGY}"})
    checkout.write({"pager.py": f"import six\n{FIXED}", "test_pager.py": TEST})
    reason = prove(checkout, exits=1)[1]["test_last_page"]["reason"]
    assert f"No module named 'six'. The tests ran in {Path(sys.executable).parent}" in reason
    (home / "bin/poetry").symlink_to(tmp_path / "poetry/bin/poetry")
    checkout.run("poetry", "env", "use", Path(sys.executable).resolve()).exits(0)
    venv = checkout.run("poetry", "env", "info", "--path").exits(0).stdout.strip()
    checkout.run("uv", "pip", "install", "-q", "--python", venv, "pytest", "six", env=INSTALLER_ENV).exits(0)
    assert prove(checkout, exits=0)[0] == "CONFIRMED"


def test_a_new_member_is_a_new_api_however_it_is_asked_for(checkout):
    install(checkout, ".venv", "pytest", "pydantic")
    model = "import pydantic\nclass User(pydantic.BaseModel):\n    age: int = pydantic.Field(1, gt=0)\n{}class M:\n{}"
    checkout.commit({"core.py": model.format("", "    pass\n")})
    tests = """
        from core import M, User
        def test_dotted(monkeypatch): monkeypatch.setattr("core.M.step", None)
        def test_field(): User().nick = "b"
        def test_hasattr(): assert hasattr(M(), "step")
        def test_bound(): User(age=0)
    """
    fixed = model.replace("gt=", "ge=").format("    nick: str = ''\n", "    def step(self): pass\n")
    checkout.write({"core.py": fixed, "test_core.py": tests})
    found = verdicts(prove(checkout, exits=0)[1])
    assert (found.pop("test_bound"), set(found.values())) == ("CONFIRMED", {"INCONCLUSIVE"})


def test_pytest_timeout_does_not_end_the_run_of_a_hang(checkout):
    install(checkout, ".venv", "pytest", "pytest-timeout")
    settings = "[pytest]\ntimeout = 2\ntimeout_method = thread\n"
    checkout.commit({"pytest.ini": settings, "pager.py": "def pages(items, size):\n    while True: pass\n"})
    checkout.write({"pager.py": FIXED, "test_pager.py": TEST})
    assert prove(checkout, exits=0)[0] == "CONFIRMED"


def test_old_code_on_a_database_that_the_change_migrated_proves_nothing(checkout, tmp_path):
    database = str(tmp_path / "shared.db")
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.execute("create table item(title)")
    select = f"sqlite3.connect({database!r}).execute('select name from item')"
    query = f"import sqlite3\ndef names(): return list({select})\n"
    checkout.commit({"store.py": query})
    test = "from store import names\ndef test_it(): assert names() == []\n"
    checkout.write({"store.py": query.replace("name from", "title from"), "test_store.py": test})
    assert prove(checkout, exits=0)[0] == "CONFIRMED"
    checkout.write({"migrations/2.sql": "alter table item rename name to title;\n"})
    assert "the change has migrated" in prove(checkout, exits=1)[1]["test_it"]["reason"]
