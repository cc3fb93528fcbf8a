"""Parses the command line and hands over to one module, which has `configure(parser)` and `run(args)`."""

import argparse
import os
import sys
from importlib import import_module
from typing import Any, NoReturn

from aunx import __version__
from aunx.cli.exits import run_and_exit
from aunx.environment import git_variables
from aunx.errors import AunxError
from aunx.terminal import say
from aunx.text import did_you_mean

COMMANDS = {
    "init": "set up this project: policy, hooks, starter checks and agent files",
    "review": "scan and review the staged change, and test each finding",
    "findings": "list, show, run or dismiss findings",
    "fix": "apply a finding's checked repair",
    "verify": "test findings that came from another tool",
    "prove": "show that tests fail without a fix and pass with it",
    "checks": "create or run acceptance checks",
    "done": "create, draft or run the definition of done",
    "gate": "decide whether a change may merge",
    "hooks": "install or remove plain git hooks",
    "route": "say who should get a task or a change, and why",
    "stack": "show which AI has which role",
    "inventory": "show what each lane has on this machine",
    "cli-run": "run one lane, and fail if it gives no accepted result",
    "route-metrics": "summarise routing, calls and cost",
    "read": "digest files into an answer with checked citations",
    "delegate": "have a lane do a task in its own copy, held to the checks",
    "wave": "run the slices of a plan side by side",
    "brief": "print or create a task brief",
    "context": "create a context file",
    "completion": "print a shell completion script",
}
_ALIASES = {"install": "init"}
# Run from above a project, these would answer as if it had never been set up.
_ABOUT_A_PROJECT = ("init", "findings", "fix", "gate", "hooks", "stack", "read", "delegate", "wave")
_UNRECOGNIZED = "unrecognized arguments: "


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # With a fixed width argparse does not import shutil, and the generated reference is stable.
        options.update(allow_abbrev=False, formatter_class=_formatter)
        super().__init__(**options)

    def error(self, message: str) -> NoReturn:
        if message.startswith(_UNRECOGNIZED):
            flag = message.removeprefix(_UNRECOGNIZED).partition(" ")[0].partition("=")[0]
            if flag == "-C":
                message += "; `-C DIR` goes first"
            elif flag.startswith("--") and (guess := did_you_mean(flag, self._flags())):
                message += f"; {guess.strip()}"
        raise AunxError(f"{message} (see `{self.prog} --help`)")

    def _flags(self) -> list[str]:
        return [flag for action in self._actions if action.help != argparse.SUPPRESS for flag in action.option_strings]


def _formatter(prog: str) -> argparse.HelpFormatter:
    return argparse.RawDescriptionHelpFormatter(prog, width=100, max_help_position=30)


def parser_for(name: str) -> Parser:
    module = import_module(f"aunx.cli.{name.replace('-', '_')}")
    parser = Parser(prog=f"aunx {name}", description=module.__doc__)
    module.configure(parser)
    parser.set_defaults(run=module.run)
    return parser


def overview() -> str:
    commands = "\n".join(f"  {name:<15}{summary}" for name, summary in COMMANDS.items())
    return f"usage: aunx [-C DIR] COMMAND [--help]\n       aunx --version\n\n{commands}"


def change_folder(argv: list[str]) -> list[str]:
    """Obey a leading `-C DIR`, and return the other arguments."""
    if argv[:1] != ["-C"] or len(argv) < 2:
        return argv
    git_variables()  # a hook's are relative to where git started it
    os.chdir(argv[1])
    return argv[2:]


def main(argv: list[str]) -> int:
    argv = change_folder(argv)
    if argv in ([], ["-h"], ["--help"], ["help"]):
        say(overview())
        return 0
    if argv[0] == "help":
        argv = [*argv[1:], "--help"]
    if argv in (["-v"], ["--version"]):
        say(f"aunx {__version__}")
        return 0
    # Bare flags go to the installer, as with the Node tool.
    name, rest = ("init", argv) if argv[0].startswith("-") else (_ALIASES.get(argv[0], argv[0]), argv[1:])
    if name not in COMMANDS:
        raise AunxError(_unknown(name))
    args = parser_for(name).parse_args(rest)
    if name in _ABOUT_A_PROJECT and not getattr(args, "project", None):
        from aunx.cli.signpost import point_to_projects_below

        point_to_projects_below(argv)
    return int(args.run(args))


def _unknown(name: str) -> str:
    if name == "models":
        return "`models` reads a vendor's web page, which aunx does not do; try `aunx inventory --models`"
    guess = did_you_mean(name, COMMANDS).replace("mean `", "mean `aunx ")
    return f"unknown command {name}; {guess}`aunx --help` lists the commands"


def console() -> NoReturn:
    run_and_exit(lambda: main(sys.argv[1:]))
