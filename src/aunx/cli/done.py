"""Create, draft or run the definition of done.

  aunx done new [PATH]       create a starter file, unless one is there
  aunx done run [PATH]       probe every item: MET, NOT_MET or UNVERIFIABLE
  aunx done draft BRIEF.md   have a lane turn a prose checklist into items, printed for you to read and commit

Exit: 0 all met, 1 one is not, 2 usage or an invalid file.
"""

import argparse
from pathlib import Path

from aunx.claims import done, show
from aunx.cli.claims_options import action_and_path, add_run_options, context_for, start_file
from aunx.errors import AunxError
from aunx.terminal import say, say_json
from aunx.text import counted


def configure(parser: argparse.ArgumentParser) -> None:
    add_run_options(parser, ("new", "run", "draft"), f"by default {done.FILE_NAME}; for draft, the brief")


def run(args: argparse.Namespace) -> int:
    action, named = action_and_path(args)
    path = Path(named or done.FILE_NAME)
    if action == "new":
        from aunx.claims.templates import DONE

        start_file(path, DONE, "done")
        return 0
    if action == "draft":
        return _draft(named, args)
    context = context_for(path, args)
    file = done.load(path, context.project)
    if not file.items:
        raise AunxError(f"{path}: no [[done]] items, so there is nothing to judge")
    outcomes = done.run_file(file, context, jobs=args.jobs)
    if args.json:
        say_json(show.as_json(outcomes))
    else:
        for outcome in outcomes:
            show.show_done(outcome)
        say(("strong", show.summary(outcomes, "item")))
    return 0 if all(outcome.passed for outcome in outcomes) else 1


def _draft(brief: str | None, args: argparse.Namespace) -> int:
    from aunx.claims.draft import draft

    if brief is None:
        raise AunxError("name the brief: aunx done draft BRIEF.md")
    drafted = draft(Path(brief), context_for(Path(done.FILE_NAME), args))
    say(drafted.toml)
    for id, why in drafted.unprobed.items():
        say(("unsure", "NO PROBE"), f" {id}: {why}", err=True)
    advice = f"Read them, commands above all, then add them to {done.FILE_NAME}."
    say(f"{drafted.lane} drafted {counted(drafted.items, 'item')}; none was run. {advice}", err=True)
    return 0
