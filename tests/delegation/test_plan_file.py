import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aunx.delegation import plan_file, scope
from aunx.errors import AunxError


def entry(id, files, more=""):
    return f'[[slice]]\nid = "{id}"\ntask = "Do {id}"\nfiles = {files!r}\n{more}\n'


def load(tmp_path, text):
    (tmp_path / "PLAN.toml").write_bytes(text.encode())
    return plan_file.load(tmp_path / "PLAN.toml", tmp_path)


def test_a_plan_as_windows_saves_it(tmp_path):
    text = "budget = 2\n" + entry("b", ["b.py"], 'needs = ["a"]\nchecks = ["true", ["ls", "-l"]]') + entry("a", ["a/"])
    plan = load(tmp_path, "\ufeff" + text.replace("\n", "\r\n"))
    assert [(slice.id, slice.checks) for slice in plan.slices] == [("a", []), ("b", ["true", ["ls", "-l"]])]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "there is no slice"),
        ("[slice]\nid = 'a'", r"\[\[slice\]\]"),
        ("slice = [1]", "entry 1 needs an `id`"),
        ("budgte = 1\n" + entry("a", ["a"]), "unknown field `budgte`"),
        (entry("a", ["a"], "budget = 1"), "top of the file"),
        (entry("a", ["a"], "check = []"), "slice a: .*unknown field `check`"),
        (entry("a", ["a"], "checks = [' ']"), "not blank"),
        (entry("a", []), "must name"),
        (entry("a", "a.py"), "Expected `array`"),
        (entry("a", ["../x"]), "must lie in the project"),
        (entry("a", ["src\\x"]), "`/` between"),
        (entry("a", ["."]), "names nothing"),
        (entry("a", ["a"]) + entry("a", ["b"]), "used twice"),
        (entry("a", ["a"], "needs = ['z']"), "needs z"),
        (entry("a", ["a"], "needs = ['a']"), "circle"),
        ("".join(entry(f"s{n}", [f"{n}"]) for n in range(101)), "limit of 100"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_plan_names_its_fault(tmp_path, text, said):
    with pytest.raises(AunxError, match=f"PLAN.toml: .*{said}"):
        load(tmp_path, text)


def meet(one, another):
    shapes = [scope.Shape(pattern, lambda name: name == "v1.2") for pattern in (one, another)]
    assert shapes[0].meets(shapes[1]) == shapes[1].meets(shapes[0])
    return shapes[0].meets(shapes[1])


@pytest.mark.parametrize(
    "pair",
    [
        "a.py ./a.py",
        "a.py A.PY",
        "src src/a.py",
        "src/ src/**",
        "src/*.py src/new.py",
        "**/*.py docs/",
        "a* *b",
        "v1.2 */x",
        "conf.d conf.d/x",
    ],
)
def test_overlap(pair):
    assert meet(*pair.split())


@pytest.mark.parametrize(
    "pair",
    ["a.py b.py", "src src2", "src/*.py src/a/b.py", "**/*.py **/*.md", "**/*.py README.md", "a/** b/**", "a*.py b*"],
)
def test_no_overlap(pair):
    assert not meet(*pair.split())


folders = st.lists(st.sampled_from(["a", "b", "*", "**", "[ab]", "a*"]), max_size=2)
patterns = st.builds(
    lambda above, last: "/".join([*above, last]), folders, st.sampled_from(["a", "**", "*", "*.x", "a.x", "?.y"])
)
PATHS = [
    "/".join([*above, name])
    for depth in range(4)
    for above in itertools.product("ab", repeat=depth)
    for name in ("a", "a.x", "b.y")
]


@settings(max_examples=300)
@given(patterns, patterns)
def test_patterns_that_are_accepted_share_no_file(one, another):
    first, second = (scope.allows([pattern], "") for pattern in (one, another))
    assert meet(one, another) or not any(first(path) and second(path) for path in PATHS)
