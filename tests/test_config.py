import pytest

from aunx.errors import AunxError
from aunx.privacy import Privacy
from aunx.project import Project
from tests.support import add_personal_config


@pytest.mark.parametrize(
    "files",
    [
        {"aunx.toml": 'ais = ["codex"]\n'},
        {"aunx.toml": b'\xef\xbb\xbf\r\nais = ["codex"]\r\n'},
        {"pyproject.toml": '[project]\nname = "x"\n[tool.aunx]\nais = ["codex"]\n'},
    ],
)
def test_the_policy_is_found_from_a_subfolder(checkout, files):
    checkout.write(files | {"sub/pyproject.toml": '[project]\ndependencies = ["pytest-aunx"]\n'})
    project = Project.find(checkout.root / "sub")
    assert (project.root, project.policy.ais) == (checkout.root, ["codex"])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"aunx.toml": "privat = []\n"}, "aunx.toml: .*unknown field `privat`; did you mean `private`"),
        ({"aunx.toml": "[review]\nhold-after = 5\n"}, "at `review`; did you mean `hold_after`"),
        ({"aunx.toml": "[lanes.codex]\nmodle = 'x'\n"}, "did you mean `model`"),
        ({"aunx.toml": "hold_after = 5\n"}, "`hold_after`; it belongs in `review`$"),
        ({"aunx.toml": "[review]\nprivate = []\n"}, "it belongs at the top$"),
        ({"aunx.toml": "zebra = 1\n"}, "unknown field `zebra`$"),
        ({"aunx.toml": 'ais = "codex"\n'}, "aunx.toml: Expected `array`, got `str` - at `ais`"),
        ({"aunx.toml": "ais = [\n"}, "aunx.toml: not valid TOML"),
        ({"aunx.toml": "ais =\xa0[]\n"}, "line 1, column 6., where there is a NO-BREAK SPACE"),
        ({"aunx.toml": "a = " + "[" * 100_000}, "aunx.toml: .*(nested|recursion|depth)"),
        ({"aunx.toml": "ais = []".encode("utf-16")}, "aunx.toml: line 1 is not UTF-8"),
        ({"aunx.toml": "#" * 2_000_000}, "aunx.toml: larger than the limit of 1 MiB"),
        ({"aunx.toml": "", "pyproject.toml": "[tool.aunx]\n"}, "keep one"),
        ({"aunx.toml": '[lanes.x]\ncommand = ["x"]\n'}, "only .*config.toml may define a lane"),
        ({"aunx.toml": "sandbox = false\n"}, "only .*config.toml may .* the sandbox"),
    ],
)
def test_a_bad_policy_names_the_file_and_the_cause(checkout, files, message):
    checkout.write(files)
    with pytest.raises(AunxError, match=message):
        Project.find(checkout.root)


def test_a_personal_file_that_is_named_must_exist(checkout, monkeypatch):
    monkeypatch.setenv("AUNX_CONFIG", "nowhere.toml")
    with pytest.raises(AunxError, match=r"nowhere\.toml: No such file"):
        _ = checkout.project.personal


def test_private_is_the_union_of_every_version(checkout):
    base = checkout.commit({"aunx.toml": 'private = ["base/**"]\nlong_gone = 1\n'})
    checkout.commit({"aunx.toml": 'private = ["head/"]\n'})
    checkout.stage({"aunx.toml": None, "pyproject.toml": '[tool.aunx]\nprivate = ["*.index"]\n'})
    checkout.write({"pyproject.toml": '[tool.aunx]\nprivate = ["work/**", "!head/**"]\n'})
    add_personal_config('private = ["mine/**", "!base/**"]')
    privacy = Privacy(checkout.project, [base])
    paths = ["base/a", "HEAD/a", "deep/a.index", "src/../work/a", "mine/a", "src/a.py"]
    assert [privacy.covers(path) for path in paths] == [True] * 5 + [False]


def test_a_bad_private_pattern_is_named_and_can_be_mended(checkout):
    checkout.commit({"aunx.toml": 'private = ["!", "old/**"]\n'})
    with pytest.raises(AunxError, match=r"aunx\.toml: `private` has '!'"):
        Privacy(checkout.project).covers("a")
    checkout.write({"aunx.toml": "private = []\n"})
    assert Privacy(checkout.project).covers("old/a")


@pytest.mark.parametrize("selected", ["claude", "claude-code"])
@pytest.mark.parametrize("table", ["claude", "claude-code"])
def test_a_lanes_table_is_found_under_either_name(checkout, selected, table):
    checkout.write({"aunx.toml": f'ais = ["{selected}"]\n'})
    add_personal_config(f'[lanes.{table}]\ncommand = ["true"]\nmodel = "mine"\n')
    route = checkout.aunx("route", "add a flag to sync", "--json").exits(0).json
    assert (route["lane"], route["model"]) == ("claude", "mine")
