"""Stand-ins for the vendor CLIs, in each one's output format."""

import json
from pathlib import Path

from aunx.cli.exits import exit_code
from aunx.cli.main import main
from aunx.lanes import log
from tests.support import Ran

TRANSCRIPTS = Path(__file__).with_name("transcripts")


def lines(*events):
    return "".join(json.dumps(event) + "\n" for event in events)


def answering(lane, text="Done."):
    """What the lane's CLI prints for that answer."""
    result = {"type": "result", "subtype": "success", "is_error": False, "result": text}
    message = {"role": "assistant", "content": [{"type": "text", "text": text}], "stopReason": "stop"}
    return {
        "claude": lines(result),
        "codex": lines(
            {"type": "item.completed", "item": {"type": "agent_message", "text": text}}, {"type": "turn.completed"}
        ),
        "gemini": lines({"response": text}),
        "qwen": lines([result | {"stats": {"models": {"m-1": {"api": {"totalErrors": 0}}}}}]),
        "pi": lines({"type": "message_end", "message": message}),
        "opencode": lines(
            {"type": "text", "part": {"text": text}}, {"type": "step_finish", "part": {"reason": "stop"}}
        ),
        "grok": lines({"stopReason": "end_turn", "text": text, "sessionId": "session-1"}),
        "agy": lines({"event": "result", "result": {"status": "SUCCESS", "response": text}}),
    }.get(lane, text)


class Stub:
    """A program on PATH that prints what it is given, and keeps what it was last started with."""

    def __init__(self, lane, stdout=None, stderr="", code=0, first=""):
        self.folder = folder = Path.home() / "stubs" / lane
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "stdout").write_text(answering(lane) if stdout is None else stdout)
        (folder / "stderr").write_text(stderr)
        program = Path.home() / "bin" / lane
        program.write_text(
            f"#!/bin/sh\nprintf '%s\\0' \"$@\" > {folder}/argv; cat > {folder}/stdin; env > {folder}/env\n{first}\n"
            f"cat {folder}/stdout; cat {folder}/stderr >&2\n" + (f"kill {code} $$\n" if code < 0 else f"exit {code}\n")
        )
        program.chmod(0o755)

    @property
    def ran(self):
        return (self.folder / "argv").exists()

    @property
    def argv(self):
        return (self.folder / "argv").read_text().split("\0")[:-1]

    @property
    def stdin(self):
        return (self.folder / "stdin").read_text()

    @property
    def env(self):
        return dict(line.partition("=")[::2] for line in (self.folder / "env").read_text().splitlines())


def spent(lane):
    return Stub(lane, "", "Error: 429 Too Many Requests", 1)


def logged(name=log.CALLS):
    return [json.loads(line) for line in log.lines(name)]


def in_process(capsys, *argv):
    capsys.readouterr()
    code = exit_code(lambda: main([str(word) for word in argv]))
    return Ran(argv, code, *capsys.readouterr())
