"""What a run prints: the answer on stdout, and the rest on stderr."""

import contextlib
import os
import stat
import sys
from typing import Any

from aunx.lanes.contract import Reply
from aunx.lanes.output import parsed
from aunx.lanes.program import utf8
from aunx.terminal import say, say_json
from aunx.text import counted, one_line, printable

# By reason where that says more, else by outcome.
_FIXES = {
    "lanes_json_malformed": "correct or delete that file; no lane runs until then",
    "disabled": "add {lane} to `enabled` in that file",
    "prompt_truncated": "raise the server's context length (for Ollama, OLLAMA_CONTEXT_LENGTH), or send less",
    "empty": "ask for the result in so many words, or try another lane",
    "no_output": "run {lane} by hand in this folder to see why it prints nothing",
    "timeout": "raise --timeout, or split the task",
    "unavailable": "install or start {lane}; `aunx inventory` shows what this machine has",
    "auth": "sign in to {lane} again, or set its key",
    "quota": "wait for the limit to reset, or use a lane that is billed elsewhere",
    "rejected": "check the model, the effort and the prompt's size; `aunx inventory --models` lists the models",
    "refused": "allow the action in {lane}'s own permission settings, or reword the task",
    "cut_short": "run it again; if it stops again, split the task or try another lane",
}


def show_answer(text: str) -> None:
    """Escaped for a terminal or a CI runner, which a pipe may lead to, but never so that data is spoilt."""
    if printable(text) == text:
        say(text)
    elif _goes_to_a_file():
        sys.stdout.buffer.write(utf8(text) + b"\n")
        sys.stdout.flush()
    elif (value := parsed(utf8(text))) is not None:
        say_json(value)  # in JSON's own escapes
    else:
        say(text)


def _goes_to_a_file() -> bool:
    with contextlib.suppress(OSError):
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False


def report(reply: Reply, record: dict[str, Any], quiet: bool) -> None:
    for note in reply.notes:
        say(f"cli-run note: {note}", err=True)
    if quiet and reply.outcome != "unavailable":
        return
    provider, model, effort = (
        record[key] or "default" for key in ("provider_requested", "model_requested", "effort_resolved")
    )
    say(
        f"cli-run[{one_line(reply.lane)}] ",
        ("good" if record["rc"] == 0 else "bad", record["verdict"]),
        f" rc={record['rc']} class={record['class']} refused={'null' if reply.refusals is None else reply.refusals}"
        f" {reply.seconds:.1f}s raw={record.get('raw_bytes', 0)}B",
        one_line(f" route=provider:{provider} model:{model} effort:{effort} :: {reply.detail or _usage(reply)}"),
        err=True,
    )
    if quiet or record["class"] == "interrupted" or (reply.ok and not reply.refusals):
        return
    problem = (
        f"{counted(reply.refusals or 0, 'tool call')} denied, so the work may be partial" if reply.ok else reply.problem
    )
    say(f"cli-run problem: {problem}", err=True)
    fix = _FIXES.get(reply.reason) or _FIXES["refused" if reply.ok else reply.outcome]
    say(f"cli-run fix: {fix.format(lane=one_line(reply.lane))}", err=True)


def _usage(reply: Reply) -> str:
    parts = [f"answered by {reply.model}" if reply.model else "answered"]
    if reply.input_tokens is not None and reply.output_tokens is not None:
        parts.append(f"{reply.input_tokens} tokens in, {reply.output_tokens} out")
    if reply.cost is not None:
        parts.append(f"${reply.cost:.4f}")
    return ", ".join(parts)
