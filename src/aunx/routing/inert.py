"""Whether a changed file has no blast radius. A yes skips model review, so every doubt is a no."""

import ast
import re
from typing import Any

from aunx.routing.edit import Edit, Side
from aunx.routing.paths import PICTURES, is_sample, kind_of
from aunx.syntax import parse

_PLAIN_FILE, _EXECUTABLE, _SYMLINK, _ABSENT = "100644", "100755", "120000", "000000"
_HIDDEN_TEXT = "[\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]|aunx: *allow"
_LIVE_MARKUP = (
    r"(?i)</?script|<(?:iframe|object|embed)\b|javascript:|\bon(?:load|error|click|focus|mouse\w+)\s*="
    r"|\bexec=|\braw(?:::|\})"
)
_RUN_DIRECTIVES = (
    r"(?:test(?:code|setup|output|cleanup)|jupyter-execute|ipython|code-cell|plot|exec\w*|runblock"
    r"|(?:program|command)-output|python|r|bash)(?![\w-])"
)
# The parts of a page that are run when it is built, tested or shown. One that is left open runs to the end.
_LIVE_BLOCKS = (
    r"(?i)<script\b[\s\S]*?(?:</script|\Z)",
    rf"(?m)^([ \t]*)\.\. +{_RUN_DIRECTIVES} ?::.*(?:\n+\1[ \t].*)*",
    rf"(?m)^[ \t]*(```+|:::+|~~~+)(?![`:~]) *(?:\{{{_RUN_DIRECTIVES}|.*\bexec=)[\s\S]*?(?:^[ \t]*\1|\Z)",
    r"\[\[\[cog\b[\s\S]*?(?:\]\]\]|\Z)",
)
# The front matter of a subagent, a skill, a command or an editor's rule.
_AGENT_HEADER = r"---\s*\n(?:(?!---).*\n){0,40}?(?:(?:allowed-)?tools|model|alwaysApply|applyTo|globs|argument-hint):"
_NAMED_BY_PACKAGING = ("readme", "licen", "copying", "notice", "change", "history", "news", "authors")
_DOCTEST = r"(?m)^[ \t]*>>>(?: .*)?(?:\n[ \t]*[^\s`].*)*"
_SCRIPT_METADATA = r"(?m)^# /// \w+\r?\n(?:#.*\n)*"
_CODING = r"^[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)"
# Comments that a tool obeys: known names, and the `tool: ignore` shape of those we have not met.
_DIRECTIVE = (
    r"(?i)\b(?:noqa|nosec|nosem(?:grep)?|nosonar|nocov(?:er)?|noinspection|skipcq|lgtm|codeql|pragma|nolint)\b"
    r"|#\s*(?:!|%%|///|(?-i:MAGIC|SBATCH|PBS|COMMAND -)|pyre-|(?:type|mypy|pyright|pytype|ty|pyrefly|ruff|flake8|pylint"
    r"|fmt|yapf|isort|cython|distutils|doctest|pythran|nuitka[\w-]*|vim?|aunx|gitleaks|renovate)\s*:)"
    r"|#\s*[\w.-]+\s*[:=-]\s*(?:ignore|disable|enable|skip|allow|suppress|exclude|off|on|no-?\w+)(?![\w ]{12})"
)
# Code that reads docstrings: help texts, grammars, and the prompts of tools and agents.
_READS_DOCSTRINGS = (
    r"getdoc|getsource|docopt|\b(?:import|from) +(?:ply|sly|dspy|instructor|marvin|(?:fast)?mcp|openai|anthropic"
    r"|pydantic_ai|smolagents|crewai|autogen|llama_index|lang(?:chain|graph))(?![a-z])"
    r"|@(?:[\w.]{0,80}[._])?(?:tool|prompt|agent|llm|command|group|kernel_function)|def [pt]_\w+\([pt]\)"
)
# Copying one to a wrapper does not count.
_READS_ANY_DOCSTRING = r"^(?!.*(?:__doc__|\bdoc) *=[^=]).*(?:\.__doc__|[\"']__doc__[\"'])"
_READS_OWN_DOCSTRING = r"(?<![.\w\"'])__doc__(?! *=[^=])"
_LAYOUT = str.maketrans("", "", " \t\f()\\,;'\"ur")  # `u` and `r` are prefixes of strings


def why_inert(edit: Edit) -> str | None:
    """What the change consists of, if that is all it is."""
    file = edit.file
    kinds = {kind_of(file.path), kind_of(file.old_path)}
    if kinds == {"prose"}:
        return "prose" if _only_prose(edit) else None
    if kinds <= {"code", "test"} and file.path.endswith((".py", ".pyi")) and not is_sample(file.path):
        return "comments, docstrings or formatting" if _only_python_trivia(edit) else None
    return None


def _only_prose(edit: Edit) -> bool:
    file = edit.file
    # Some repositories have the executable bit on every page.
    stays_executable = file.old_mode == file.new_mode == _EXECUTABLE and file.path.endswith((".md", ".rst", ".txt"))
    if not (stays_executable or {file.old_mode, file.new_mode} <= {_PLAIN_FILE, _ABSENT}):
        return False
    if file.opaque:
        return file.opaque == "binary" and file.path.lower().rpartition(".")[2] in PICTURES
    *folders, name = file.old_path.lower().split("/")
    # A build fails without these.
    if file.status in ("deleted", "renamed") and name.startswith(_NAMED_BY_PACKAGING) and "docs" not in folders:
        return False
    changed = "\n".join(edit.changed_lines())
    if file.new_text.startswith("#!") or re.search(f"{_LIVE_MARKUP}|{_HIDDEN_TEXT}", changed):
        return False
    old, new = ("\n".join(side.lines) for side in (edit.old, edit.new))
    return not (re.match(_AGENT_HEADER, old) or re.match(_AGENT_HEADER, new)) and _live_parts(old) == _live_parts(new)


def _live_parts(text: str) -> tuple[list[str], list[list[str]]]:
    return [match[0].rstrip() for block in _LIVE_BLOCKS for match in re.finditer(block, text)], _doctests(text)


def _doctests(text: str) -> list[list[str]]:
    blocks = re.findall(_DOCTEST, text) if ">>>" in text else []
    return [[line.strip() for line in block.split("\n")] for block in blocks]


def _only_python_trivia(edit: Edit) -> bool:
    file = edit.file
    old, new = file.old_text, file.new_text
    is_edit = file.status == "modified" and file.old_mode == file.new_mode != _SYMLINK and old != new
    if not is_edit or file.opaque or _code_letters(edit.old) != _code_letters(edit.new):
        return False
    if not (_reads_as_shown(old) and _reads_as_shown(new)) or _preamble(old) != _preamble(new):
        return False
    changed = edit.changed_lines()
    comments = "\n".join(line[line.index("#") :] for line in changed if "#" in line)
    if re.search(_HIDDEN_TEXT, "".join(changed)) or (comments and re.search(_DIRECTIVE, comments)):
        return False
    before, after = parse(old), parse(new)
    try:
        return bool(before and after and _Comparison(edit).same(before, after))
    except RecursionError:
        return False


def _code_letters(side: Side) -> list[str]:
    """A rough view of the changed code. It spares most files a parse, and never decides a yes."""
    lines = (
        code
        for number, code in side.code
        if not (code[0] == code[-1] in "'\"" and (number == 1 or side.lines[number - 2].endswith(":")))
    )
    return sorted("".join(lines).lower().translate(_LAYOUT))


def _reads_as_shown(text: str) -> bool:
    """Whether Python sees the same characters and lines as we do."""
    codings = [match[1] for line in text.split("\n", 2)[:2] if (match := re.match(_CODING, line))]
    plain = all(coding.lower() in ("utf-8", "utf8", "utf_8") for coding in codings)
    return plain and "\ufffd" not in text and text.count("\r") == text.count("\r\n")


def _preamble(text: str) -> tuple[str, list[str]]:
    """The comments that say how a script is run."""
    shebang = text.partition("\n")[0] if text.startswith("#!") else ""
    return shebang, re.findall(_SCRIPT_METADATA, text) if "# ///" in text else []


class _Comparison:
    """Two syntax trees, equal but for positions and for docstrings that nothing reads."""

    def __init__(self, edit: Edit) -> None:
        self._text = edit.file.new_text
        self._lines = edit.old.lines, edit.new.lines
        self._docstrings_differ = False

    def same(self, old: ast.Module, new: ast.Module) -> bool:
        if not self._same(old.body, new.body):
            return False
        if not self._docstrings_differ:
            return True
        reads = _READS_ANY_DOCSTRING
        if ast.get_docstring(old, clean=False) != ast.get_docstring(new, clean=False):
            reads += f"|{_READS_OWN_DOCSTRING}"
        mentions = (line for lines in self._lines for line in lines if "__doc__" in line)
        return not (any(re.search(reads, line) for line in mentions) or re.search(_READS_DOCSTRINGS, self._text))

    def _same(self, old: Any, new: Any) -> bool:
        if type(old) is not type(new):
            return False
        if isinstance(old, list):
            (old, old_docs), (new, new_docs) = _without_docstrings(old), _without_docstrings(new)
            if old_docs != new_docs:
                self._docstrings_differ = True
                if _live_parts("\n\n".join(old_docs.values())) != _live_parts("\n\n".join(new_docs.values())):
                    return False
            return len(old) == len(new) and all(map(self._same, old, new))
        if not isinstance(old, ast.AST):
            return bool(old == new)
        if isinstance(old, ast.stmt) and self._source(old, 0) == self._source(new, 1):
            return True
        return all(self._same(getattr(old, name), getattr(new, name)) for name in old._fields if name != "kind")

    def _source(self, node: ast.stmt, side: int) -> tuple[int, list[str]]:
        decorators = getattr(node, "decorator_list", None)
        first = node.lineno
        if decorators:
            first = decorators[0].lineno
            while not self._lines[side][first - 1].lstrip().startswith("@"):
                first -= 1
        return node.col_offset, self._lines[side][first - 1 : node.end_lineno]


def _without_docstrings(nodes: list[Any]) -> tuple[list[Any], dict[int, str]]:
    """The nodes but for strings that open a block or follow an assignment; and those, by their place."""
    kept: list[Any] = []
    docstrings = {}
    for place, node in enumerate(nodes):
        value = node.value.value if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) else None
        if isinstance(value, str) and (place == 0 or isinstance(nodes[place - 1], ast.Assign | ast.AnnAssign)):
            docstrings[len(kept)] = value
        else:
            kept.append(node)
    return kept, docstrings
