"""Describes an exception: where it came from, whether it only shows a missing API, and a short report."""

from __future__ import annotations

import ast
import builtins
import inspect
import linecache
import re
import traceback
from types import CodeType, FrameType
from typing import Any

from .watch import Places

_MACHINERY = re.compile(r"[/\\](_pytest|pluggy|_aunx_inside|unittest)[/\\]|^<frozen importlib")
_FIXTURE_METHODS = {"setUp", "asyncSetUp", "tearDown", "asyncTearDown"}
_NO_ATTRIBUTE = re.compile(
    r"(module|type object|<module|<class)?.*?(?:has no attribute|does not have the attribute) '(\w+)'"
)
_BAD_CALL = re.compile(
    r"unexpected keyword arguments?:? '(\w+)'|takes (?:no|.* positional) argument|missing \d+ required"
)
Frames = list[tuple[FrameType, int]]


def describe(error: BaseException, test: CodeType | None, places: Places) -> dict[str, Any]:
    frames = _frames(error)
    name = type(error).__name__
    own = [(frame, line) for frame, line in frames if frame.f_code is test]
    statement = _statement_number(own[0][0].f_code, own[0][1]) if own else None
    in_project = any(places.is_source(frame.f_code.co_filename) for frame, _ in frames)
    return {
        "exception": name,
        "signature": f"{name} at statement {statement}" if statement else name,
        "message": _message(error)[:2000],
        "report": report(error, places),
        "missing": next(filter(None, (_missing_api(each, places) for each in _with_causes(error))), None),
        "refused_names": [] if in_project else _refused_names(error, [frame.f_code for frame, _ in own], places),
        "in_fixture": not own and any(frame.f_code.co_name in _FIXTURE_METHODS for frame, _ in frames),
        "exited": isinstance(error, SystemExit) and not in_project,
    }


def report(error: BaseException, places: Places) -> str:
    """As pytest's short traceback, which costs a parse of each whole file."""
    shown = [entry for entry in _frames(error) if not _MACHINERY.search(entry[0].f_code.co_filename)]
    rows = []
    for frame, line in shown if len(shown) <= 12 else shown[:4] + shown[-8:]:
        file = frame.f_code.co_filename
        rows.append(f"{places.shown(file)}:{line}: in {frame.f_code.co_name}")
        rows.append(f"    {linecache.getline(file, line).strip()[:500]}")
    return "\n".join([*rows, *(f"E   {row}" for row in _message(error).splitlines())])


def _frames(error: BaseException) -> Frames:
    return list(traceback.walk_tb(error.__traceback__))


def _with_causes(error: BaseException) -> list[BaseException]:
    """The error, the one that was being handled, and the members of either if it is a group."""
    found = [error, *filter(None, [error.__context__])]
    for each in found:  # grows as it goes
        members = getattr(each, "exceptions", None)
        if isinstance(members, tuple) and len(found) < 100:
            found += [member for member in members if isinstance(member, BaseException)]
    return found


def _refused_names(error: BaseException, test: list[CodeType], places: Places) -> list[str]:
    """The words of the test's that a library's error names, as a model's does for a field it lacks."""
    if isinstance(error, AssertionError):
        return []
    tuples = [value for code in test for value in code.co_consts if isinstance(value, tuple)]
    keywords = [name for names in tuples for each in names for name in (each if isinstance(each, tuple) else [each])]
    spelt = [*keywords, *(name for code in test for name in code.co_names)]
    if not all(places.holds(frame.f_code.co_filename) for frame, _ in _frames(error)[-1:]):
        spelt += [value for code in test for value in code.co_consts]  # not for a KeyError of the test's own
    parts = {part for name in spelt if isinstance(name, str) for part in re.split(r"__|\W", name)}
    return sorted(parts.intersection(re.findall(r"\w+", _message(error))))


def _message(error: BaseException) -> str:
    text = "".join(traceback.format_exception_only(type(error), error)).strip()
    return text if len(text) <= 20_000 else text[:20_000].rpartition(" ")[0] + " ..."  # never half a credential


def _statement_number(code: CodeType, line: int) -> int | None:
    """Which of the test's own statements holds a line. Unlike the line's number or text, it survives formatting."""
    block = inspect.getblock(linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :])
    is_indented = bool(block) and block[0][:1].isspace()
    try:
        node: Any = ast.parse("if 1:\n" * is_indented + "".join(block)).body[0]
        function = node.body[0] if is_indented else node
        body = function.body[ast.get_docstring(function) is not None :]
    except (AttributeError, IndexError, SyntaxError, TypeError):
        return None
    return sum(statement.lineno <= line - code.co_firstlineno + 1 + is_indented for statement in body)


def _missing_api(error: BaseException, places: Places) -> dict[str, str] | None:
    """What the test asked for that is not there. The same errors raised by the project's own slips are behaviour."""
    codes = [frame.f_code for frame, _ in _frames(error) if places.holds(frame.f_code.co_filename)]
    message = _message(error).partition(": ")[2]
    if not codes:
        return None
    if isinstance(error, TypeError) and (call := _BAD_CALL.search(message)):
        # A keyword may pass through the project's `**kwargs`; then it is the test that spells it.
        spellers = [code for code in codes if call[1] and _spells(code, call[1])]
        by_test = not places.is_source((spellers or codes)[-1].co_filename)
        return {"kind": "argument", "name": call[1] or ""} if by_test else None
    askers = [code for code in codes if code.co_name not in ("__getattr__", "__getattribute__")]
    if askers and places.is_source(askers[-1].co_filename):
        return None
    if isinstance(error, (ImportError, NameError)):
        return {"kind": "name", "name": "".join(re.findall(r"'([\w.]+)'", message)[:1])}
    if isinstance(error, AttributeError):
        return _missing_attribute(message)
    asked = re.search(r"where False = hasattr\((.*), '(\w+)'\)", message)
    # What the project returned may be the wrong kind of value.
    is_plain_value = asked and re.match(r"None$|['\"\d\[{(]", asked[1])
    return {"kind": "attribute", "name": asked[2]} if asked and not is_plain_value else None


def _missing_attribute(message: str) -> dict[str, str] | None:
    owner = re.match(r"'(\w+)' object", message)
    if owner and owner[1] != "type" and (owner[1] == "NoneType" or hasattr(builtins, owner[1])):
        return None  # the project returned the wrong kind of value
    if found := _NO_ATTRIBUTE.match(message):
        return {"kind": "name" if found[1] else "attribute", "name": found[2]}
    return {"kind": "name", "name": message} if message.isidentifier() else None


def _spells(code: CodeType, keyword: str) -> bool:
    return any(value == keyword or (isinstance(value, tuple) and keyword in value) for value in code.co_consts)


def stack_of(dump: str, places: Places) -> str:
    """The project's and the tests' frames in what `faulthandler` wrote, outermost first."""
    frames = re.findall(r'File "(.*)", line (\d+) in (.*)', dump)[::-1]
    return "\n".join(f"{places.shown(file)}:{line}: in {name}" for file, line, name in frames if places.holds(file))
