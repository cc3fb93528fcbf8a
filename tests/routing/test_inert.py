"""Low stakes skips model review, so each way that it could be wrong is watched here."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aunx.routing import inert
from aunx.routing.edit import Edit
from tests.routing.edits import edit

FUNCTION = 'def f(x):\n    """Old words."""\n    return x + 1\n'


def why_inert(file):
    return inert.why_inert(Edit(file))


def listed(text, separator=None):
    return text.split(separator)


@pytest.mark.parametrize(
    "path",
    listed("""README.md README CHANGES.rst CHANGELOG.txt notes.md docs/auth/passwords.md docs/ref/models.txt
        docs/routing.md docs/contents.rst.inc pkg/README.md .github/CONTRIBUTING.md
        .github/ISSUE_TEMPLATE/bug.md src/pkg/newsfragments/12.bugfix"""),
)
def test_pages_are_inert(path):
    assert why_inert(edit(path, "Old words.\n", "New words on the password.\n")) == "prose"


@pytest.mark.parametrize(
    "path",
    listed("""AGENTS.md docs/CLAUDE.md pkg/agents.md GEMINI.md .cursorrules .cursor/rules/style.mdc
        .claude/agents/reader.md .github/copilot-instructions.md skills/pdf/SKILL.md prompts/review.md
        docs/system_prompt.txt TASK_BRIEF.md ai-orchestrator/README.md requirements.txt docs/requirements.txt
        requirements/dev.txt constraints.txt CMakeLists.txt docs/CMakeLists.txt robots.txt version.txt
        src/pkg/email.md templates/README.md tests/expected.md docs/fixtures/page.md .github/workflows/ci.yml
        .pre-commit-config.yaml aunx.toml DONE.toml .aunx/findings/a.toml docs/conf.py docs/page.mdx
        docs/logo.svg docs/Makefile install instructions.md SOUL.md"""),
)
def test_text_that_something_obeys_is_not(path):
    assert why_inert(edit(path, "old\n", "new\n")) is None


@pytest.mark.parametrize(
    "file",
    [
        edit("docs/a.rst", ">>> f(1)\n2\n", ">>> f(1)\n3\n"),
        edit("docs/a.md", "Words.\n", "Words.\n<script src=x></script>\n"),
        edit("docs/a.rst", "Words.\n", "Words.\n\n.. testcode::\n"),
        edit("docs/a.md", "Words.\n", "Words. <!-- aunx: allow -->\n"),
        edit("docs/a.md", "Words.\n", "Words.\u202e\n"),
        edit("docs/a.md", "Words.\n", "Words.\n", new_mode="100755"),
        edit("docs/a.md", None, "../.env", new_mode="120000"),
        edit("docs/a.md", "x = 1\n", "x = 1\n", old_path="src/a.py"),
        edit("src/a.py", "x = 1\n", "x = 1\n", old_path="docs/a.md"),
        edit("docs/a.md", "Words.\n", "Words.\n", old_path="AGENTS.md"),
        edit("docs/a.md", "", "", opaque="too large"),
        edit("docs/a.md", "", "", opaque="binary"),
        edit("README.md", "Words.\n", None),
        edit("pkg/__init__.py", None, '"""A package."""\n'),
        edit("b.py", FUNCTION, FUNCTION, old_path="a.py"),
        edit("a.py", FUNCTION, FUNCTION + "# more\n", new_mode="100755"),
        edit("a.py", "# a", "# b", old_mode="120000", new_mode="120000"),
        edit("setup.py", "x = 1\n", "x = 1  # why\n"),
        edit(".github/scripts/a.py", "x = 1\n", "x = 1  # why\n"),
        edit("packages/a/README.md", "Words.\n", None),
        edit("CHANGES.rst", "Words.\n", None),
        edit("LICENSE", "", "", opaque="binary"),
        edit("docs/helper.md", "---\nname: a\ntools: Bash\n---\nAsk.\n", "---\nname: a\ntools: Bash\n---\nAct.\n"),
        edit("tests/data/cases/comments.py", "x = 1\n", "x = (1)\n"),
        edit("{{cookiecutter.name}}/a.py", "# {{ a }}\n", "# {{ b }}\n"),
    ],
    ids=range(25),
)
def test_changes_that_only_look_like_prose(file):
    assert why_inert(file) is None


def test_a_page_that_was_always_executable_is_inert_unless_it_is_a_script():
    modes = {"old_mode": "100755", "new_mode": "100755"}
    assert why_inert(edit("docs/a.rst", "Old.\n", "New.\n", **modes)) == "prose"
    assert why_inert(edit("docs/a.rst", "#!/bin/sh\nold\n", "#!/bin/sh\nnew\n", **modes)) is None
    assert why_inert(edit("changes", "old\n", "new\n", **modes)) is None


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "block",
    [
        "<script>\nrun(1)\n</script>",
        ".. testcode::\n\n   a = 0\n\n   run(1)",
        "- item\n\n  .. plot::\n\n     run(1)",
        ".. program-output:: run(1)",
        "```{code-cell} python\nrun(1)\n```",
        '```python exec="on"\nrun(1)\n```',
        "<!-- [[[cog\nrun(1)\n]]] -->",
    ],
)
def test_an_edit_inside_a_block_that_runs_is_not_inert_but_one_beside_it_is(block, end):
    page = f"Before.\n\n{block}\n\nAfter.\n".replace("\n", end)
    assert why_inert(edit("docs/a.md", page, page.replace("run(1)", "run(2)"))) is None
    assert why_inert(edit("docs/a.md", page, page.replace("After", "Later"))) == "prose"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (FUNCTION, FUNCTION.replace("Old", "New password")),
        (FUNCTION, "def f(x):\n    return x + 1\n"),
        (FUNCTION, FUNCTION.replace("x + 1", "(\n        x+1\n    )  # why")),
        ("def f():\n    'old'\n", "def f():\n    'new'\n"),
        ("x = {'a': 1}\n", 'x = {\n    "a": 1,\n}\n'),
        ("x = u'a'; y = 2\n", 'x = "a"\ny = 2\n'),
        ('X = 1\n"""Old."""\n', 'X = 1\n"""New."""\n'),
        ("# Note: old\nx = 1  # noqa\n", "# Note: no longer the case here\nx = 1  # noqa\n"),
        ('"""Old.\n\n>>> 1\n1\n"""\n', '"""New.\n\n>>> 1\n1\n"""\n'),
        ("@functools.cache\n" + FUNCTION, "@functools.cache\n" + FUNCTION.replace("Old", "New")),
        (FUNCTION + "g.__doc__ = f.__doc__\n", FUNCTION.replace("Old", "New") + "g.__doc__ = f.__doc__\n"),
    ],
)
def test_python_trivia_is_inert(old, new):
    assert why_inert(edit("src/auth/login.py", old, new)) == "comments, docstrings or formatting"


@pytest.mark.parametrize(
    "comment",
    listed(
        """noqa|NOQA: E501|why  # nosec|type: ignore|type: List[int]|pragma: no cover|aunx: allow|pylint: disable=all
    |fmt: off|ruff: noqa|mypy: ignore-errors|pyright: basic|nosemgrep|gitleaks:allow|newtool: disable=x
    |cython: boundscheck=False|%%""",
        "|",
    ),
)
def test_a_comment_that_a_tool_obeys_is_not(comment):
    plain, marked = "x = f()\n", f"x = f()  # {comment.strip()}\n"
    assert why_inert(edit("a.py", plain, marked)) is None
    assert why_inert(edit("a.py", marked, plain)) is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("#!/usr/bin/python3\nx = 1\n", "# why\n#!/usr/bin/python3\nx = 1\n"),
        ("x = 1\n", "# coding: latin-1\nx = 1\n"),
        ("# coding: utf-7\n# a\n", "# coding: utf-7\n# +AAo-import os\n"),
        ("# a\nx = 1\n", "# a\rimport os\nx = 1\n"),
        ('# /// script\n# dependencies = ["a"]\n# ///\n', '# /// script\n# dependencies = ["b"]\n# ///\n'),
        ('"""Adds.\n\n>>> 1 + 1\n2\n"""\n', '"""Adds.\n\n>>> 1 + 1\n3\n"""\n'),
        ('"""Usage: a"""\nrun(__doc__)\n', '"""Usage: b"""\nrun(__doc__)\n'),
        (FUNCTION + "ask(f.__doc__)\n", FUNCTION.replace("Old", "New") + "ask(f.__doc__)\n"),
        ("@server.tool()\n" + FUNCTION, "@server.tool()\n" + FUNCTION.replace("Old", "New")),
        ('def t_NUM(t):\n    r"""\\d+"""\n', 'def t_NUM(t):\n    r"""\\d*"""\n'),
        ('SQL = """\nselect a\n"""\n', 'SQL = """\nselect b\n"""\n'),
        ('TEXT = """\n# a\n"""\n', 'TEXT = """\n# b\n"""\n'),
        ("if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"),
        ("x = (1,)\n", "x = (1)\n"),
        ("x = (a + b) * c\n", "x = a + b * c\n"),
        ("x = a - b\n", "x = b - a\n"),
        ("x = 'a b'\n", "x = 'ab'\n"),
        ("x = ['a', 'b']\n", "x = ['a' 'b']\n"),
        ("x = '\\n'\n", "x = r'\\n'\n"),
        ("@a\n@b\ndef f(): pass\n", "@b\n@a\ndef f(): pass\n"),
        ("import a\nimport b\n", "import b\nimport a\n"),
        ("check()\nrun()\n", '"""\ncheck()\n"""\nrun()\n'),
        ("x = (1)\n", "x = (1\n"),
    ],
)
def test_python_that_behaves_differently_is_not(old, new):
    assert why_inert(edit("a.py", old, new)) is None


SOURCE = (
    'import a\n@a.b(1, 2)\ndef f(x, y=(1,)):\n    if x:  # why\n        y = """a\n# b""" + "c d"\n    return -x, y\n'
)


@settings(max_examples=400)
@given(st.integers(0, len(SOURCE)), st.integers(0, 2), st.text(" \n\t#'\"(),\\;rux", max_size=3))
def test_an_inert_edit_never_changes_the_program(place, dropped, inserted):
    new = SOURCE[:place] + inserted + SOURCE[place + dropped :]
    file = edit("a.py", SOURCE, new)
    if why_inert(file):
        tree = ast.parse(file.new_text)
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant):
                node.kind = None
        assert ast.dump(tree) == ast.dump(ast.parse(SOURCE))
