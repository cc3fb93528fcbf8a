import pytest

from aunx import change, dispatch
from aunx.errors import AunxError
from aunx.proof import ledger
from aunx.routing import score
from aunx.routing.assess_change import assess_change
from aunx.routing.route import Raise
from tests.routing.edits import edit
from tests.support import ScriptedLane

AVERAGE = "def average(xs):\n    return sum(xs) / len(xs)\n"
PARSE = "def parse_duration(s):\n    return int(s)\n"
GUARDED = "def take(n):\n    if n < 0:\n        raise ValueError(n)\n    return n\n"


def assessed(*files):
    return assess_change(files, (), lambda _: False)[0]


@pytest.mark.parametrize(
    ("domain", "file"),
    [
        ("auth", edit("app/auth/views.py", "x = 1\n", "x = 2\n")),
        ("auth", edit("a.py", "ok = userPassword == given\n", "ok = userPassword != given\n")),
        (
            "auth",
            edit(
                "a.py",
                "def check_password(a):\n    if a:\n        b = 1\n",
                "def check_password(a):\n    if a:\n        b = 2\n",
            ),
        ),
        ("auth", edit("a.py", "@login_required\ndef page(): ...\n", "def page(): ...\n")),
        ("auth", edit(".env", "API_KEY=a\n", "API_KEY=b\n")),
        ("auth", edit("app/login.py", "x = 1\n", None)),
        ("auth", edit("tests/x.py", "x = 1\n", "x = 1\n", old_path="app/permissions.py")),
        ("auth", edit("a.py", None, "# @generated\npassword = 1\n")),
        ("payments", edit("a.py", "import stripe\nx = 1\n", "import stripe\nx = 2\n")),
        ("privacy", edit("a.ts", "log(id)\n", "log(user.dateOfBirth, user.ssn)\n")),
        ("health", edit("a.py", "x = 1\n", "x = patient.age\n")),
        ("schema", edit("app/migrations/0002_x.py", None, "x = 1\n")),
        ("schema", edit("a.sql", None, "ALTER TABLE t ADD c int;\n")),
        ("data-loss", edit("a.py", "keep(p)\n", "shutil.rmtree(p)\n")),
        ("security", edit("a.py", "run(argv)\n", "run(line, shell=True)\n")),
        ("security", edit("a.py", 'db.execute("a ?", b)\n', 'db.execute(f"a {b}")\n')),
        ("security", edit("a.py", GUARDED, "def take(n):\n    return n\n")),
        ("security", edit(".github/workflows/a.yml", "on: pull_request\n", "on: pull_request_target\n")),
        ("security", edit("settings.py", "SESSION_COOKIE_SECURE = True\n", "SESSION_COOKIE_SECURE = False\n")),
        ("security", edit("a.py", "import nacl\nx = 1\n", "import nacl\nx = 2\n")),
        ("security", edit("a.py", "show(html.escape(a))\n", "show(sanitize(a))\n")),
        ("security", edit("a.py", "_unsafe_names = [\n    1,\n]\n", "_unsafe_names = [\n    1,\n    2,\n]\n")),
        ("security", edit("a.py", "load(p)\n", "load(p, allow_pickle=True)\n")),
        ("security", edit("a.py", "use(p)\n", 'if odd(p):\n    fail("path traversal")\nuse(p)\n')),
        ("security", edit("a.py", "n = 1\n", "n = 2  # an attacker could overflow this\n")),
        (
            "security",
            edit(
                "parser.py",
                "def read(header):\n    pass\n",
                'def read(header):\n    if "\\n" in header:\n        raise Invalid\n',
            ),
        ),
    ],
)
def test_high_stakes(domain, file):
    route = assessed(file)
    assert (route.stakes, domain in route.domains) == ("high", True)
    assert file.path in route.reasons[0]


@pytest.mark.parametrize(
    "files",
    [
        [edit("stats.py", AVERAGE, AVERAGE.replace("len(xs)", "(len(xs) - 1)"))],
        [edit("stats.py", "def take(n):\n    return n\n", GUARDED)],
        [edit("core/authors.py", "author = a.strip()\n", "author = b.strip()\n")],
        [edit("a.py", "except OSError: ...\n", "except PermissionError: ...\n")],
        [edit("a.py", "def login(): ...\ndef f():\n    x = 1\n", "def login(): ...\ndef f():\n    x = 2\n")],
        [edit("tests/test_auth.py", "assert login()\n", "assert not login()\n")],
        [edit("a.py", GUARDED + "\n\nx = 1\n", "x = 1\n")],
        [edit("a.py", GUARDED, "def take(n):\n    return n\n"), edit("b.py", None, GUARDED)],
        [edit("a.py", PARSE, PARSE.replace("return", "if not s.strip():\n        raise Invalid(s)\n    return"))],
        [edit("slug.py", 'x = re.sub(r" +", "-", s)\n', 'x = re.sub(r"[ _]+", "-", s)\n')],
        [edit("table.py", "show(rows)\n", "show(header, rows[:max_rows])\n")],
        [edit("a.py", "find(a)\n", "find(a, case_sensitive=True)  # a tree traversal, which could overflow\n")],
        [edit("game.py", "hit(1)\n", "hit(attacker.strength)\n")],
        [edit("sandbox/plot.py", "x = 1\n", "x = 2\n")],
        [edit("a.py", "import nacl\n" + "y = 0\n" * 400 + "x = 1\n", "import nacl\n" + "y = 0\n" * 400 + "x = 2\n")],
        [edit("uv.lock", "a\n", "cryptography\n")],
        [edit("AGENTS.md", "a\n", "b\n")],
        [edit("logo.png", "", "", opaque="binary")],
    ],
)
def test_normal_stakes(files):
    route = assessed(*files)
    assert (route.stakes, route.inert) == ("normal", [])


def test_hardening_names_its_weightiest_signs_and_other_files_do_not_dilute_it():
    check = 'if len(headers) > max_count:\n    raise ValueError("not allowed")\n'
    fix = edit("a.py", "use(headers)\n", check + "use(headers)\n")
    others = [edit(f"m{n}.py", None, AVERAGE * 40) for n in range(9)]
    assert assessed(fix).reasons[0] == assessed(fix, *others).reasons[0]
    assert assessed(fix).reasons[0].startswith("high stakes, security: a.py (")
    assert all(sign in assessed(fix).reasons[0] for sign in ("allows or restricts `allowed`", "rejects more"))


def test_the_same_care_counts_for_nothing_away_from_outside_input():
    check = 'if len(apples) > max_count:\n    raise ValueError("not allowed")\n'
    assert assessed(edit("a.py", "use(apples)\n", check + "use(apples)\n")).stakes == "normal"


def test_the_score_follows_the_formula():
    assert score.points(score.Size(3, 50), "refactor", "normal") == 45
    assert score.points(score.Size(99, 999, 99, 999), "debug", "high") == 100
    assert score.points(score.Size(), "create", "high", critical=True) == 11.2
    assert [score.half_up(n) for n in (0.5, 2.5, 2.49)] == [1, 3, 2]


def test_prose_lock_files_and_generated_files_do_not_inflate_the_score():
    code, long = edit("a.py", "x = 1\n", "x = 2\n"), "".join(f"x{n} = 1\n" for n in range(900))
    noise = [edit(path, None, long) for path in ("uv.lock", "a_pb2.py", "app.min.js", "docs/a.md")]
    noise.append(edit("client.py", None, "# Code generated by a tool. DO NOT EDIT.\n" + long))
    assert assessed(code, *noise).points == assessed(code).points == pytest.approx((4 + 2 / 5 + 3) * 1.2)


def test_a_prose_commit_needs_no_lane(routed):
    ScriptedLane()
    route = routed({"aunx.toml": 'ais = ["scripted"]', "README.md": "a\n"}, {"README.md": "b\n"})
    assert (route.stakes, route.tier, route.lane, route.inert) == ("low", "cheap", None, ["README.md"])


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ({"a.py": "x = 1\n"}, ("normal", "simple", "code-reviewer", "working", 1)),
        ({"a.py": "x = 1\n" * 50}, ("normal", "moderate", "architect", "working", 1)),
        ({"a.py": "x = 1\n" * 300}, ("normal", "enterprise", "architect", "working", 2)),
        ({"login.py": "x = 1\n"}, ("high", "simple", "code-reviewer", "planning", 2)),
    ],
)
def test_score_and_stakes_pick_the_reviewers(routed, after, expected):
    route = routed({}, after | {"docs/a.md": "Words.\n"})
    assert (route.stakes, route.level, route.agent, route.tier, route.families) == expected
    assert (route.role, route.effort, route.inert) == ("review", "high", ["docs/a.md"])


def test_thresholds_can_be_moved(routed):
    assert routed({"aunx.toml": "thresholds = {simple = 1, moderate = 2}"}, {"a.py": "x = 1\n"}).level == "complex"


def test_pages_that_a_model_obeys_are_reviewed(routed):
    before = {
        "aunx.toml": 'review.rules = "docs/rules.md"\n'
        'laws = [{name = "legal", paths = ["docs/terms*"], stakes = "high"}]',
        "CLAUDE.md": "See @docs/style.md\n",
        "docs/style.md": "And @more.md\n",
    }
    route = routed(
        before, {f"docs/{name}.md": "Or @more.md\n" for name in ("rules", "style", "more", "terms", "other")}
    )
    assert (route.inert, route.stakes, route.laws) == (["docs/other.md"], "high", ["legal"])


def test_so_are_those_behind_a_link_or_a_subfolders_import(checkout, routed):
    (checkout.root / "CLAUDE.md").symlink_to("docs/linked.md")
    pages = {f"docs/{name}.md": "Old.\n" for name in ("linked", "imported", "other")}
    route = routed(pages | {"pkg/AGENTS.md": "@../docs/imported.md\n"}, dict.fromkeys(pages, "New.\n"))
    assert route.inert == ["docs/other.md"]


def test_a_floor_puts_prose_before_a_model(routed):
    route = routed({}, {"README.md": "a\n"}, floors=[Raise(stakes="normal")])
    assert (route.inert, route.tier, route.one_shot) == ([], "working", False)


def test_earlier_findings_raise_the_score(checkout, routed):
    for name, verdict, state, file in [
        ("a", "CONFIRMED", "fixed", "a.py"),
        ("b", "CONFIRMED", "dismissed", "b.py"),
        ("c", "INCONCLUSIVE", "open", "b.py"),
    ]:
        test = "tests/test_a.py::test_a"
        ledger.save(
            checkout.project,
            ledger.Record(id=name, title="t", verdict=verdict, state=state, file=file, test=test, why="w"),
        )
    plain, marked = routed({}, {"b.py": "x = 1\n"}), routed({}, {"a.py": "x = 1\n"})
    assert (plain.laws, marked.laws) == ([], ["earlier findings in a.py"])
    assert marked.score - plain.score == 16 + 1


def test_a_change_finds_its_planes_and_domains(routed):
    before = {
        "aunx.toml": '[planes]\nledger = {files = ["src/ledger.py", "src/books/"]}\nweb = ["*.html"]',
        "domain-complexity.csv": "domain,keywords,level,workflow\nfleet,engine start;brake,high,full\n",
    }
    route = routed(before, {"src/books/a.py": "engineStart()\n"})
    assert (route.planes, route.file, route.stakes, route.domains) == (["ledger"], "src/ledger.py", "high", ["fleet"])
    assert routed({}, {"b.py": "x = 1\n"}).agent == "code-reviewer"


def test_a_commit_cannot_lift_its_own_privacy(routed, monkeypatch):
    ScriptedLane("remote")
    ScriptedLane("box", local=True)
    ais = 'ais = ["remote", "box"]\n'
    assert routed({"aunx.toml": ais + 'private = ["customers/**"]'}, {"a.py": "x = 1\n"}).lane == "remote"
    route = routed({}, {"aunx.toml": ais, "customers/a.py": "x = 1\n"})
    assert (route.private, [pick.lane for pick in route.picks]) == (True, ["box"])
    monkeypatch.setenv("AUNX_LANE", "remote")
    with pytest.raises(AunxError, match="not local"):
        routed({"aunx.toml": ais + 'private = ["customers/**"]'}, {"customers/a.py": "x = 2\n"})


def test_a_project_in_a_subfolder_reads_paths_from_its_own_root(checkout, monkeypatch):
    checkout.commit({"app/aunx.toml": 'laws = [{name = "core", paths = ["core/"], stakes = "high"}]'})
    checkout.stage({"app/core/a.py": "x = 1\n"})
    monkeypatch.chdir("app")
    project = type(checkout.project).find()
    assert dispatch.route_change(project, change.staged(project.repo)).stakes == "high"


def test_staged_and_range_agree(checkout, aunx):
    checkout.commit({"a.py": AVERAGE})
    checkout.stage({"a.py": AVERAGE + "eval(x)\n"})
    checkout.write({"a.py": AVERAGE})
    staged = aunx("route", "--staged", "--json").json
    checkout.commit({})
    assert staged == aunx("route", "--range", "HEAD~1..HEAD", "--json").json
    assert staged["stakes"] == "high"
    assert aunx("route", "--staged", "--json").json["reasons"][0] == "low stakes: nothing changed"
    assert "git fetch" in aunx("route", "--range", "gone..HEAD").err


def test_a_file_name_stays_text(checkout, aunx):
    checkout.stage({"a\x1b[2J\n::error::b.py": "x = 1\n"})
    printed = aunx("route", "--staged")
    assert "a\\x1b[2J\\x0a::error::b.py" in printed.out
