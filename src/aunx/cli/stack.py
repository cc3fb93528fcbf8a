"""Show which of the selected AIs has which role, and why. What is installed changes nothing here.

aunx stack
aunx stack --main claude-code --ais claude-code,codex,ollama --json
"""

import argparse

from aunx import dispatch
from aunx.dispatch.roster import split_names
from aunx.project import Project
from aunx.routing.receipt import stack_lines
from aunx.terminal import say, say_json
from aunx.text import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--main", metavar="ID", help="the agent that writes the code (default: `main`)")
    parser.add_argument("--ais", metavar="a,b", type=split_names, help="the AIs, in selection order (default: `ais`)")
    parser.add_argument("--json", action="store_true", help="print `primary`, `ais` and `roles`, as in MANIFEST.json")


def run(args: argparse.Namespace) -> int:
    stack = dispatch.stack(Project.find(), args.main, args.ais)
    if args.json:
        say_json(stack.as_json())
    elif stack.main is None and not stack.ais:
        say("No AI is selected. Set `main` and `ais` in your policy, or try: aunx stack --ais claude-code,codex")
    else:
        for role, text in stack_lines(stack):
            say(("strong", f"{role:<10}"), one_line(text))
    return 0
