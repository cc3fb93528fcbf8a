"""Claude Code's Stop hook: the event on stdin, the answer on stdout."""

import sys
from typing import NoReturn

import msgspec

from aunx.claims import stop
from aunx.cli.exits import exit_code, run_and_exit
from aunx.cli.main import Parser
from aunx.errors import AunxError
from aunx.terminal import say_json


def main(argv: list[str]) -> int:
    parser = Parser(prog="python -m aunx_hooks.stop", description=__doc__)
    parser.add_argument("--limit", type=int, default=stop.DEFAULT_LIMIT, help="how often to send the agent back")
    limit = parser.parse_args(argv).limit
    try:
        event = msgspec.json.decode(sys.stdin.buffer.read(), type=stop.Event)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise AunxError(f"stdin does not hold a Stop event: {error}") from error
    if answer := stop.answer(event, limit):
        say_json(answer)
    return 0


def console() -> NoReturn:
    # To Claude Code, exit 2 means "keep working", which a fault of ours would then say at every stop.
    run_and_exit(lambda: 1 if exit_code(lambda: main(sys.argv[1:])) else 0)


if __name__ == "__main__":
    console()
