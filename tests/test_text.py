import json
import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from aunx import terminal, text

PIECES = [
    "\x1b[2J",
    "\r",
    "\n",
    " ",
    "::error::",
    "##[group]",
    "`",
    "```",
    "|",
    "<b>",
    "[a](b)",
    "*",
    "\udcff",
    "\u202e",
]
hostile = st.lists(st.one_of(st.sampled_from(PIECES), st.text(max_size=3))).map("".join)


@given(hostile)
def test_nothing_printed_is_obeyed(value):
    printed = text.printable(value)
    printed.encode()
    assert not re.search("[\x1b\r\x9b\u202e]|##\\[", printed)
    assert not any(line.lstrip().startswith("::") for line in printed.split("\n"))
    assert "\n" not in text.one_line(value)


@given(hostile)
def test_markdown_renders_as_plain_text(value):
    html = MarkdownIt().render(f"a {text.markdown(value)} z")
    assert re.findall("<[^>]*>", html) == ["<p>", "</p>"]


@given(hostile)
def test_a_fence_cannot_be_closed_from_inside(value):
    assert [token.type for token in MarkdownIt().parse(text.fenced(value))] == ["fence"]


@given(hostile)
def test_json_is_exact_and_inert(value):
    printed = terminal.to_json({"value": value})
    assert json.loads(printed) == {"value": value}
    assert "##[" not in printed


def test_clip_keeps_both_ends():
    assert text.clip("a" * 10 + "b" * 100 + "c" * 20, 30) == "a" * 10 + " [... 100 characters left out ...] " + "c" * 20
