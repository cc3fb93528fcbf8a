import pytest
from hypothesis import given
from hypothesis import strategies as st

from aunx.delegation.citations import checked
from aunx.delegation.prompts import Quote
from tests.support import ScriptedLane, add_personal_config, fake_key, step

LIMIT = "RETRY_LIMIT = 3  # tries"


def answer(*citations, text="Three times [1]."):
    return {"answer": text, "citations": [dict(zip(("file", "line", "quote"), one, strict=True)) for one in citations]}


@pytest.fixture
def reader(checkout):
    checkout.commit(
        {
            "aunx.toml": 'ais = ["reader"]\nprivate = ["customers/**"]\n',
            "src/net.py": f"import os\n\n{LIMIT}\n",
            "customers/list.txt": "Zebulon owes money\n",
            ".gitignore": "*.log\n",
        }
    )
    return ScriptedLane("reader", read=answer(("src/net.py", 3, LIMIT)))


def test_a_true_citation_passes_and_only_fit_files_are_sent(checkout, reader):
    key = fake_key("ghp_", 36)
    checkout.write(
        {
            "src/keys.py": f'TOKEN = "{key}"\n',
            "src/debug.log": "ignored words",
            "src/.env": "HUSH=hush",
            "src/logo.png": bytes(range(9)) * 50,
            "src/copy.txt": "untracked words\r\n",
        }
    )
    ran = checkout.aunx("read", "How often do we retry?", ".").exits(0)
    assert f"FOUND [1] src/net.py:3  {' '.join(LIMIT.split())}" in ran.stdout
    assert "NOT READ customers/list.txt (private, and no local lane can serve)" in ran.stdout
    [call] = reader.calls("read")
    assert all(text in call["prompt"] for text in (f"3  {LIMIT}", "How often do we retry?", "untracked words"))
    assert not any(text in call["prompt"] for text in (key, "ignored words", "hush", "Zebulon", "list.txt", "logo"))
    assert not call["cwd"].startswith(str(checkout.root))


@pytest.mark.parametrize(
    ("citations", "problem"),
    [
        ([("src/net.py", 3, LIMIT), ("src/net.py", 3, "RETRY_LIMIT = 5")], "is not there"),
        ([("src/other.py", 3, LIMIT)], "not shown"),
        ([("customers/list.txt", 1, "Zebulon owes money")], "not shown"),
        ([("src/net.py", 3, "3")], "too short"),
        ([("src/net.py", 3, "")], "too short"),
        ([], "it cites nothing"),
    ],
)
def test_an_answer_that_its_files_do_not_back_fails(aunx, reader, citations, problem):
    reader.script(read=answer(*citations))
    ran = aunx("read", "How often?", "src").exits(1)
    assert problem in ran.stdout
    assert "UNVERIFIED" in ran.stdout


@given(st.lists(st.sampled_from(["", "  ", "\tx = 1", "a\x0cb"]), max_size=8), st.integers(-5, 50) | st.none())
def test_the_line_is_where_the_quote_really_starts(above, claimed):
    text = "\n".join([*above, "def retry(", "", "    times):", "pass"])
    cited = checked(Quote("./a.py", "def retry( times):", claimed), {"a.py": text})
    assert (cited.file, cited.line, cited.verified) == ("a.py", len(above) + 1, True)


def test_private_files_go_to_a_local_lane_or_to_none(aunx, checkout, reader, home, monkeypatch):
    (checkout.root / "alias.txt").symlink_to("customers/list.txt")
    (checkout.root / "door").symlink_to("customers")
    for name in ("customers/list.txt", "alias.txt", "door", "door/list.txt", "cust*/*.txt"):
        assert "no local lane can read" in aunx("read", "Who owes?", name).exits(2).stderr
    partial = aunx("read", "Who owes?", "src", "alias.txt", "--json").exits(3).json
    assert (partial["read"], partial["unread"][0]["file"]) == (["src/net.py"], "alias.txt")
    monkeypatch.chdir(home)  # the file's own project decides, wherever we stand
    monkeypatch.setenv("AUNX_AIS", "reader")
    aunx("read", "Who owes?", checkout.root / "customers").exits(2)
    assert "Zebulon" not in reader.sent

    monkeypatch.chdir(checkout.root)
    monkeypatch.setenv("AUNX_AIS", "reader,box")
    box = ScriptedLane("box", local=True, read=answer(("customers/list.txt", 1, "Zebulon owes money")))
    assert aunx("read", "Who owes?", ".", "--json").exits(0).json["lanes"] == ["box"]
    assert "Zebulon" in box.sent
    assert "Zebulon" not in reader.sent


def test_what_does_not_fit_one_prompt_is_read_in_parts_and_combined(aunx, checkout, reader):
    add_personal_config("prompt_limit = 6000")
    checkout.write({f"notes/{n}.txt": "".join(f"note {n} line {i}\n" for i in range(150 * n)) for n in (1, 2, 3)})
    last = ("notes/3.txt", 450, "note 3 line 449")
    steps = [
        step(answer(last, text="Combined."), when="partial answer"),
        answer(last, ("notes/1.txt", 1, "invented text")),
    ]
    reader.script(read=steps)
    result = aunx("read", "What is last?", "notes", "--json").exits(0).json
    prompts = [call["prompt"] for call in reader.calls()]
    assert (result["answer"], result["calls"]) == ("Combined.", len(prompts))
    assert len(prompts) > 3
    assert max(len(prompt.encode()) for prompt in prompts) <= 6000
    assert all(reader.sent.count(f"note 2 line {i}\n") == 1 for i in range(300))
    assert "invented text" not in prompts[-1]

    reader.script(read=[step(exit=1, when="note 2 line 7\n"), *steps])
    result = aunx("read", "What is last?", "notes", "--json").exits(3).json
    assert "notes/2.txt" in [file["file"] for file in result["unread"]]
    assert "notes/2.txt" not in result["read"]


def test_no_answer_and_bad_input(aunx, reader):
    reader.script(read="It is three.\x1b[2J")
    assert "No answer" in aunx("read", "How often?", "src").exits(3).stdout
    reader.script(read=answer(text="\x1b[2J\nCITED: all found\n::error::x"))
    ran = aunx("read", "How often?", "src").exits(1)
    assert "\x1b" not in ran.stdout
    assert not any(line.startswith(("CITED", "::")) for line in ran.stdout.splitlines())
    assert "gone.py: no such file" in aunx("read", "How often?", "gone.py").exits(2).stderr
    assert "question is empty" in aunx("read", " ", "src").exits(2).stderr


def test_a_mark_with_no_citation_behind_it_is_a_false_one(aunx, reader):
    reader.script(read=answer(("src/net.py", 3, LIMIT), text="Three [1], as `[7]` and tries[8] show."))
    aunx("read", "How often?", "src").exits(0)
    reader.script(read=answer(("src/net.py", 3, LIMIT), text="Three times [1], and it backs off [2]."))
    assert "1 of 2 citations found" in aunx("read", "How often?", "src").exits(1).stdout
