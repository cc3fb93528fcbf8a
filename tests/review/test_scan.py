import pytest

from aunx import change, process
from aunx.errors import AunxError
from aunx.review.scan import scan
from tests.support import fake_key


def scanned(checkout, before, after):
    checkout.commit(before)
    checkout.stage(after)
    return scan(checkout.project, change.staged(checkout.project.repo))


def places(hits):
    return [(hit.file, hit.line, hit.rule) for hit in hits]


def test_what_blocks(checkout):
    pem = f"-----BEGIN RSA PRIVATE {'KEY'}-----\n{fake_key('', 64)}\n-----END RSA PRIVATE KEY-----\n"
    result = scanned(
        checkout,
        {"unclosed.py": "x = (\n    1,\n)\n", "unimported.py": "import os\nprint(os.sep)\n"},
        {
            ".env": f"A=1\nTOKEN={fake_key('ghp_', 36)}\n",
            "build/name.py": "def f():\n    return missing  # noqa\n",
            "crlf.py": b"\xef\xbb\xbfx = 1\r\nassert (x, 'why')\r\n",
            "id_rsa": pem,
            "merge.txt": f"{'<' * 7} HEAD\na\n=======\nb\n{'>' * 7} other\n",
            "ruff.toml": 'lint.ignore = ["ALL"]\nexclude = ["*"]\n',
            "script": "#!/usr/bin/env python3\nprint(1\n",
            "unclosed.py": "x = (\n    1,\n",
            "unimported.py": "print(os.sep)\n",
        },
    )
    assert places(result.blocking) == [
        (".env", 2, "secret"),
        ("build/name.py", 2, "F821"),
        ("crlf.py", 2, "F631"),
        ("id_rsa", 1, "secret"),
        ("merge.txt", 1, "conflict-marker"),
        ("merge.txt", 5, "conflict-marker"),
        ("script", 2, "syntax-error"),
        ("unclosed.py", 2, "syntax-error"),
        ("unimported.py", 1, "F821"),
    ]
    assert fake_key("ghp_", 36) not in repr(result)


def test_what_does_not_block(checkout):
    old = {"legacy.py": "print 'a'\n", "old.py": f"print(missing)\nKEY = '{fake_key('ghp_', 36)}'\n"}
    result = scanned(
        checkout,
        old,
        {name: text + "x = 1\n" for name, text in old.items()}
        | {
            "README.rst": "Heading\n=======\n\nUse AKIAIOSFODNN7EXAMPLE or ghp_" + "x" * 36 + "\n",
            "new_syntax.py": "type Pair[T] = tuple[T, T]\n",
            "gettext.py": "print(_('hello'))\n",
            "pyproject.toml": '[tool.ruff]\nbuiltins = ["_"]\n',
            "lead.py": "def f(items=[]):\n    return eval(items)\n",
        },
    )
    assert result.blocking == []
    assert places(result.hits) == [("lead.py", 1, "B006"), ("lead.py", 2, "S307")]


def test_excused_lines_are_listed(checkout):
    mark = "# aunx:" + " allow"
    source = f"a = '{fake_key('ghp_', 36)}'  {mark}\nb = unicode  # noqa: F821\nc = 1  {mark}\n"
    result = scanned(checkout, {}, {"a.py": source})
    assert result.blocking == []
    assert places(result.allowed) == [("a.py", 1, "secret"), ("a.py", 2, "F821"), ("a.py", 3, "allow")]


def test_a_scanner_that_fails_is_an_error(checkout, monkeypatch):
    monkeypatch.setattr(process, "run", lambda *_, **__: process.Finished(code=-11))
    with pytest.raises(AunxError, match="ruff: signal SIGSEGV"):
        scanned(checkout, {}, {"a.py": "x = 1\n"})


@pytest.mark.parametrize("code", ["(" * 2**20, "1" + " + 1" * 250_000], ids=["brackets", "a long sum"])
def test_a_file_too_deep_for_ruff_is_named_and_hides_no_other(checkout, code):
    result = scanned(checkout, {}, {"a.py": "print(missing)\n", "deep.py": f"x = {code}\n".encode()})
    assert places(result.blocking) == [("a.py", 1, "F821"), ("deep.py", 1, "syntax-error")]


def test_reformatting_an_old_fault_and_the_newest_syntax_do_not_block(checkout):
    after = {"old.py": "print(missing)\n", "new.py": "lazy import json\nprint(json, frozendict())\n"}
    assert scanned(checkout, {"old.py": "print( missing )\n"}, after).blocking == []
