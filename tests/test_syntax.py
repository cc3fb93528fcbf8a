import ast
import marshal
import os
import subprocess
import sys

import pytest

from aunx import syntax
from aunx.proof import source
from tests.support import ROOT

NEWER = os.environ.get("AUNX_TEST_NEWER_PYTHON")


def test_code_too_deep_to_compare_is_not_the_same():
    deep = "x = " + "+".join(["a"] * 900)
    assert not source.same_code(deep, deep + "+b")


@pytest.mark.parametrize("path", ["src/aunx/process/child.py", "src/aunx/lanes/metrics_hook.py"])
def test_a_tree_comes_back_whole_from_another_process(path):
    text = (ROOT / path).read_text()
    sent = subprocess.run([sys.executable, "-c", source._PARSER], input=marshal.dumps(text), capture_output=True).stdout
    rebuilt = source._rebuilt(marshal.loads(sent))
    assert ast.dump(rebuilt, include_attributes=True) == ast.dump(ast.parse(text), include_attributes=True)


@pytest.mark.skipif(not NEWER or sys.version_info >= (3, 14), reason="needs AUNX_TEST_NEWER_PYTHON, 3.14 or later")
def test_the_projects_python_parses_what_ours_cannot(checkout, monkeypatch):
    monkeypatch.setenv("AUNX_PYTHON", NEWER)
    plain = 'def add(a):\n    """Ads."""\n    return a + 1\n'
    new = f'{plain}type Count = int\ndef first[T](items: T): return t"{{items["a"]}}"\n'
    assert syntax.parse(new) is None
    assert source.same_code(new, new.replace("Ads", "Adds"), but_for_docstrings=True)
    assert not any(
        source.same_code(new, new.replace(*edit)) for edit in (("int", "str"), ("[T]", "[U]"), ('"a"', '"b"'))
    )
    assert syntax.shape(source.parse(new).body[0]) == syntax.shape(syntax.parse(plain).body[0])
