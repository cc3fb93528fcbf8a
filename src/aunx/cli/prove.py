"""Show that tests fail without a fix and pass with it.

Runs each test on a copy of the work tree, and on a copy that has the base's source. The checkout is not touched.
Exits 0 for CONFIRMED, 1 for NOT_REPRODUCED or INCONCLUSIVE.
"""

import argparse

from aunx.cli.arguments import whole
from aunx.errors import AunxError
from aunx.project import Project
from aunx.terminal import say, say_json
from aunx.text import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tests", nargs="*", metavar="TEST_ID", help="tests to run (default: those added or edited)")
    parser.add_argument(
        "--base", metavar="REF", help="take the old source from the merge base with REF (default: HEAD)"
    )
    parser.add_argument("--python", metavar="PATH", help="the interpreter or venv that runs the tests")
    parser.add_argument("--record", action="store_true", help="write a CONFIRMED proof to the ledger, for CI to replay")
    parser.add_argument("--finding", metavar="ID", help="with --record: settle this finding, and make no new record")
    parser.add_argument("--seed", type=whole(0, 2**32 - 1), metavar="N", help="use only this PYTHONHASHSEED")
    parser.add_argument("--jobs", type=whole(1, 64), metavar="N", help="1 runs the two sides one after the other")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    import msgspec

    from aunx.progress import Progress
    from aunx.proof import report
    from aunx.proof.command import prove_work_tree

    if args.finding and not args.record:
        raise AunxError("--finding needs --record")
    with (progress := Progress()).shown(), progress.step("running the tests with and without the change"):
        proof, records = prove_work_tree(
            Project.find(),
            args.tests,
            base=args.base,
            python=args.python,
            seed=args.seed,
            jobs=args.jobs,
            record=args.record,
            finding=args.finding,
        )
    if args.json:
        say_json(msgspec.structs.asdict(proof) | {"records": records})
    else:
        report.show(proof)
        if args.record:
            paths = ", ".join(map(one_line, records))
            say(f"\nRecorded in {paths}; commit it with the fix." if records else "\nNothing was recorded.")
    return 0 if proof.verdict == "CONFIRMED" else 1
