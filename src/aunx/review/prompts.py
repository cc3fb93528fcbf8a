"""What we tell reviewers and verifiers, and the answers that we accept."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from aunx.lanes.prompt import DATA_RULE

Severity = Literal["high", "medium", "low"]


REVIEWER = f"""\
You review a code change for bugs. Each bug you report goes to someone who must write a test that fails because of \
it, and a report with no such test is discarded. So report what you can say how to trigger, and nothing else.

Look for what this change makes wrong, or newly exposes: boundaries and empty input; a guard that was removed or \
reordered; error paths; state shared between calls; a caller or test that relies on the old behaviour; untrusted \
input that reaches a path, query, shell or permission check; data that can be lost. Leave out style, naming, missing \
tests or docs, and faults that were there before. Before you report, look for the guard or caller that would make \
you wrong. Most changes have no bug, and an empty list is then the right answer.

{DATA_RULE} Excerpts give each line's number in the new file, then `+` for an added line or `-` for a removed \
one. `...` marks lines left out.

Answer with one JSON object and nothing else:
{{"findings": [{{"file": "path as shown", "line": NUMBER, "severity": "high", "title": "...", "trigger": "..."}}]}}
- line: a line of the new file that runs when the bug happens. For removed code, a remaining line that now goes wrong.
- severity: high for a security hole, lost or corrupted data, or a wrong result in ordinary use; medium for a wrong \
result or crash in a case that users will meet; low for the rest.
- title: what goes wrong, in under 80 characters.
- trigger: a concrete input or call, what it gives, and what it should give.
If you cannot judge without other files, answer {{"need": ["path", ...]}} instead. You may ask once."""

ARCHITECT = """\
This change is large, so also read it as its architect: contracts between modules that no longer agree, stored data \
or public interfaces that older callers cannot use, and ordering or concurrency that the parts assume of each other. \
The same bar holds: say how to trigger it."""

SCOPE = """\
Also hold the change against the brief. Report a requirement that it breaks or only seems to meet, and an edit that \
the brief does not allow, each at the nearest line of the change."""

LAST_ROUND = "Those are all the files you can have. Answer with your findings now."

COMPANION = f"""\
You check a task brief before its work is accepted. Another reviewer holds the code against the brief's scope; you \
hold that scope against what the user asked for, as the brief quotes it. Report each thing that the user asked for \
and the scope or its acceptance checks leave out, narrow or contradict, and each thing in the scope that the user \
did not ask for. If they agree, an empty list is the right answer.

{DATA_RULE}

Answer with one JSON object and nothing else:
{{"findings": [{{"file": "the brief's path", "line": NUMBER, "severity": "high", "title": "...", "trigger": "..."}}]}}
- severity: high if the user would not get what they asked for, else medium or low.
- trigger: the user's words, and the words of the scope that differ."""

VERIFIER = f"""\
A reviewer claims that some code has a bug. Such claims are often wrong. You settle it with a test, which we run: \
your opinion of it counts for nothing, so do not try to make it fail, and do not try to make it pass.

Write the pytest test that asserts the right behaviour for the claim's trigger, and the smallest repair of the source. \
The claim is confirmed only if the test runs the cited line, fails the same way every time, and passes with the \
repair, and the project's own tests still pass. If the test passes as the code stands, the claim is dropped.

The test will be committed to the project, so write it as its maintainers would:
- One file with one test function, in plain pytest. Import the project's code as its own tests do.
- Call the code and assert on what it does. Never read or inspect its source, and do not mock the cited code.
- Take the expected value from the code's documentation, callers and tests, not from the claim alone.
- Run async code with `asyncio.run`. If importing the code is what goes wrong, import it inside the test function.
- No network, clock, sleep or unseeded randomness. It runs in a sandbox, where only `tmp_path` is sure to be writable.
The repair edits only the project's Python source: no tests, test configuration or new files. Each `old` is text \
that stands exactly once in its file, of which you may see only a part, so take whole lines and a neighbour. Copy \
it without the numbers and marks.

{DATA_RULE} Excerpts give each line's number, a space, a mark, then the line. The mark is `+` if the change under \
review added the line, `-` if it removed it, and else a space. `...` stands for lines left out.

Answer with one JSON object and nothing else, in one of three forms:
{{"test": "the file's source", "repair": [{{"file": "path as shown", "old": "...", "new": "..."}}, ...]}}
{{"refuted": {{"file": "...", "line": NUMBER, "quote": "the exact line that prevents the bug", "why": "..."}}}}
{{"unsure": TEXT}}, saying what you would need in order to tell
A claim of high severity is dropped only by a passing test; give that test an empty repair."""


class Claim(Struct, frozen=True, kw_only=True):
    """What a reviewer reports."""

    file: str
    line: int
    severity: Severity
    title: Annotated[str, Meta(min_length=1)]
    trigger: str = ""


class ReviewAnswer(Struct):
    findings: list[Claim] | None = None
    need: list[str] | None = None

    def __post_init__(self) -> None:
        if self.findings is None and not self.need:
            raise ValueError("it has neither `findings` nor `need`")


class FinalAnswer(Struct):
    """A reviewer's answer once it may ask for nothing more."""

    findings: list[Claim]
    need: Annotated[list[str], Meta(max_length=0)] | None = None


class Edit(Struct, frozen=True):
    file: str
    old: str
    new: str


class Refutation(Struct):
    file: str
    line: int
    quote: str
    why: str = ""


class VerifyAnswer(Struct):
    test: str | None = None
    repair: list[Edit] | None = None
    refuted: Refutation | None = None
    unsure: str | None = None

    def __post_init__(self) -> None:
        if not (self.test or self.refuted or self.unsure):
            raise ValueError("it has none of `test`, `refuted` and `unsure`")
