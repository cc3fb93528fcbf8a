"""Print a completion script for your shell.

bash:  eval "$(aunx completion bash)"
zsh:   eval "$(aunx completion zsh)"
fish:  aunx completion fish | source
"""

import argparse
from collections.abc import Iterator

from aunx.cli.main import COMMANDS, parser_for
from aunx.terminal import say

# The words on offer after each run of commands, such as `findings dismiss`.
Table = dict[str, list[str]]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), help="the shell to write it for")


def run(args: argparse.Namespace) -> int:
    table = {"": [*COMMANDS, "--help", "--version"]}
    for name in COMMANDS:
        table.update(_words(name, parser_for(name)))
    if args.shell == "fish":
        say(_fish(table))
    else:
        say("autoload -U +X bashcompinit && bashcompinit\n" * (args.shell == "zsh") + _bash(table))
    return 0


def _words(path: str, parser: argparse.ArgumentParser) -> Iterator[tuple[str, list[str]]]:
    words: list[str] = []
    for action in parser._actions:
        if action.help != argparse.SUPPRESS:
            words += [flag for flag in action.option_strings if flag.startswith("--")]
        if action.choices and not action.option_strings:
            words += action.choices
        if isinstance(action, argparse._SubParsersAction):
            for name, subparser in action.choices.items():
                yield from _words(f"{path} {name}", subparser)
    yield path, words


def _bash(table: Table) -> str:
    # A subcommand's pattern comes before its command's, and the bare `aunx` last.
    cases = "".join(f'    "{path} "*) words="{" ".join(words)}" ;;\n' for path, words in table.items() if path)
    return (
        '_aunx() {\n  local words="" typed="${COMP_WORDS[*]:1:$((COMP_CWORD - 1))} "\n  case "$typed" in\n'
        f'{cases}    " ") words="{" ".join(table[""])}" ;;\n  esac\n'
        '  COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))\n}\ncomplete -o default -F _aunx aunx'
    )


def _fish(table: Table) -> str:
    lines = []
    for path, words in table.items():
        when = "; and ".join(f"__fish_seen_subcommand_from {word}" for word in path.split()) or "__fish_use_subcommand"
        lines.append(f"complete -c aunx -n '{when}' -a '{' '.join(words)}'")
    return "\n".join(lines)
