"""Prints docs/commands.md, from each command's own `--help`."""

import argparse

from aunx.cli.main import COMMANDS, overview, parser_for


def helps(parser):
    yield parser.format_help()
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for subparser in action.choices.values():
                yield from helps(subparser)


def page():
    sections = [f"# Commands\n\nGenerated from `--help` by `make docs`.\n\n```text\n{overview()}\n```\n"]
    for name in COMMANDS:
        sections.append(f"## aunx {name}\n")
        sections += [f"```text\n{text}```\n" for text in helps(parser_for(name))]
    return "\n".join(sections)


if __name__ == "__main__":
    print(page(), end="")
