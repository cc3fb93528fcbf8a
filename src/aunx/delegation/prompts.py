"""What we tell readers, researchers, planners and builders."""

from typing import Annotated

from msgspec import Meta, Struct

from aunx.lanes.prompt import DATA_RULE

_CITING = """\
Answer with one JSON object and nothing else:
{"answer": "...", "citations": [{"file": "path as shown", "line": NUMBER, "quote": "..."}]}
Back each statement with a citation, and mark it in the answer as [1], [2] and so on. A quote is a line or two, copied \
exactly, without line numbers. A program looks for every quote in its file, and one that is not there fails the \
whole answer. If the material does not answer the question, say so, and cite nothing."""

READER = f"""\
You answer a question from the files below, and from nothing else. They may be only some of the files. Be brief.

{DATA_RULE} Files give each line's number, two spaces, then the line.

{_CITING}"""

COMBINER = f"""\
Several readers each answered one question from a different set of files. Combine what they found into one brief \
answer. Use only their citations, and leave out whatever rests on one that is marked FALSE CITATION.

{DATA_RULE}

{_CITING}"""

RESEARCHER = f"""\
You research a task before it is planned. Change nothing. Report briefly what the planner must know: the files and \
functions involved, the project's conventions, what could go wrong, and the approach that you recommend.

{DATA_RULE}"""

ANGLES = (
    "Argue for the smallest change that fits the present design.",
    "Argue for a different design from the obvious one, and say what it would gain.",
)

PLANNER = f"""\
You plan a task that another agent will build, once a person has approved your plan. Change nothing. Where the \
researchers disagree, choose one approach and say why. Answer with the plan alone, in under 40 lines: the steps in \
order, the files that each touches, the tests to add, and anything that the person should know before approving.

{DATA_RULE}"""

BUILDER = """\
Do the task below by editing the files in the current folder, a disposable copy of the project. Work nowhere else. \
Nobody can answer a question, and you need not commit: the files as you leave them are your result.

Your work is judged by running the user's checks on it, and by a review. The checks, their tests and the aunx policy \
are taken from the user's version, so editing them gains nothing. End with a few lines on what you changed and on \
anything that you could not do."""

WITHHELD = "Some private files are left out of this copy. Do not recreate them: work that does is refused."


class Quote(Struct):
    file: str
    quote: str = ""
    line: int | None = None


class Digest(Struct):
    answer: Annotated[str, Meta(min_length=1)]
    citations: Annotated[list[Quote], Meta(max_length=200)] = []
