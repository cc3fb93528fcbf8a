"""Seeded fuzz of the readers that their own tests feed only whole samples or single files."""

import json
import os
import random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aunx import change
from aunx.claims.checklist import checklist
from aunx.lanes.answer import AnswerReader, Nonsense
from tests.review.shop import BUGGY, CLAIM, FILES, PATH, found
from tests.support import ScriptedLane

ODD = [None, True, -1, 0, 10**30, 1.5, "", " ", "\0", "\ud800", "../x", "/", ".", "a" * 5000, "*[", [], {}, [[]], [""]]


def mutated(value, chance):
    """`value` with one part of it dropped or replaced."""
    if not (isinstance(value, dict | list) and value):
        return chance.choice(ODD)
    copy = value.copy()
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if chance.random() < 0.1:
        del copy[key]
    else:
        copy[key] = mutated(value[key], chance)
    return copy


class Answer(msgspec.Struct):
    findings: list[str]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(['{"findings": []}', '{"findings": ["bug"', "]}", "{", '"', "\\", "```", "x\n", ":"])))
def test_a_clean_answer_is_read_only_where_the_lane_gave_one(pieces):
    try:
        answer = AnswerReader(Answer).read("".join(pieces))
    except Nonsense:
        return
    assert answer.findings or '{"findings": ["bug"' not in pieces


@pytest.mark.parametrize("role", ["review", "verify"])
def test_no_answer_of_a_reviewer_or_verifier_is_an_error_of_ours(checkout, aunx, role):
    checkout.commit(FILES)
    guard = {"refuted": {"file": PATH, "line": 5, "quote": "if size <= 0:", "why": "It is guarded."}}
    samples = {"review": [found(CLAIM), {"need": [PATH]}], "verify": [guard, {"unsure": "Data."}]}
    lane, chance = ScriptedLane(), random.Random(role)
    for number in range(25):
        answers = {"review": found(CLAIM), "verify": guard, role: mutated(chance.choice(samples[role]), chance)}
        lane.script(**{role: json.dumps(answer) for role, answer in answers.items()})
        checkout.stage({PATH: f"{BUGGY}\nROUND = {number}\n"})
        result = aunx("review", "--json").json
        assert PATH in [*result["reviewed"], *(entry["file"] for entry in result["unreviewed"])], answers
        assert {finding["verdict"] for finding in result["findings"]} <= {"INCONCLUSIVE", "NOT_REPRODUCED"}, answers


def test_no_answer_of_a_reader_is_an_error_of_ours(checkout, aunx):
    checkout.commit(FILES)
    cited = {"answer": "So [1].", "citations": [{"file": PATH, "line": 4, "quote": "def page_count(total, size):"}]}
    lane, chance = ScriptedLane(), random.Random(0)
    for _ in range(25):
        lane.script(read=json.dumps(answer := mutated(cited, chance)))
        ran = aunx("read", "How?", "src", "--json")
        assert (ran.returncode == 0) == ran.json["verified"], answer
        for citation in ran.json["citations"]:
            assert not citation["verified"] or citation["quote"] == cited["citations"][0]["quote"], answer


@settings(max_examples=300)
@given(st.lists(st.sampled_from(["\n", "# Done", "- ", "[ ] ", "1. ", "|", "---", "```", " ", "a", "<b>", "\x0c"])))
def test_a_checklist_entry_is_on_the_line_that_it_names(pieces):
    brief = "".join(pieces)
    for line, text in checklist(brief).items():
        assert text.split()[0] in brief.split("\n")[line - 1]


NAMES = ["a", "a/b", "b c", "-x", "*", ":x", '"q"', "n\nindex 1..2", "é", os.fsdecode(b"\xff")]
LINES = [b"a\n", b"b\r\n", b"\n", b"@@ -1 +1 @@\n", b"index 1..2\n", b"\\ x\n", b"\xff\n", b"\0", b"c", b"same\n" * 9]
ENTRIES = st.tuples(st.sampled_from(["100644", "100755", "120000"]), st.lists(st.sampled_from(LINES), max_size=5))
TREES = st.dictionaries(st.sampled_from(NAMES), ENTRIES, max_size=4).filter(lambda tree: not {"a", "a/b"} <= {*tree})


@settings(max_examples=40)
@given(TREES, TREES)
def test_a_diff_misses_no_file_and_no_line(checkout, old, new):
    repo = checkout.project.repo

    def written(tree):
        repo.run("read-tree", "--empty")
        for name, (mode, lines) in tree.items():
            blob = repo.text("hash-object", "-w", "--stdin", stdin=b"".join(lines))
            repo.run("update-index", "--add", "--cacheinfo", f"{mode},{blob},{name}")
        return repo.staged_tree()

    before, after = written(old), written(new)
    files = change.between(repo, before, after).files
    edited = {name for name, _ in repo.entries(before).items() ^ repo.entries(after).items()}
    assert {path for file in files for path in (file.old_path, file.path)} == edited
    for file in files:
        removed, added = dict(file.removed()), dict(file.added())
        kept_old = [line for n, line in enumerate(change.split_lines(file.old_text), 1) if n not in removed]
        kept_new = [line for n, line in enumerate(change.split_lines(file.new_text), 1) if n not in added]
        assert kept_old == kept_new
