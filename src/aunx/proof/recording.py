"""Turning a proof into ledger records."""

import hashlib
import re
from itertools import islice

import msgspec

from aunx.errors import AunxError
from aunx.proof import ledger
from aunx.proof.ids import function_of
from aunx.proof.ledger import Record
from aunx.proof.prove import Proof, Prover, TestVerdict
from aunx.proof.undo import smallest_undo


def record(prover: Prover, proof: Proof, finding: Record | None = None) -> list[Record]:
    """Save a record for each CONFIRMED test function, or bring up to date the one that the ledger has for it.

    With a `finding`, the first such test settles that record instead.
    """
    known = {record.test: record for record in ledger.load(prover.view) if record.test}
    by_function: dict[str, list[TestVerdict]] = {}
    for test in proof.tests:
        if test.verdict == "CONFIRMED":
            by_function.setdefault(function_of(test.id), []).append(test)
    made = filter(None, (_record_of(prover, tests, known, finding) for tests in by_function.values()))
    records = list(islice(made, 1 if finding else None))
    if not records:
        raise AunxError(
            "nothing was recorded: no undo patch was found that reproduces the failure; try a --base nearer to the "
            "fix. A patch cannot hold a credential, a binary or non-UTF-8 file, a link or a submodule",
            exit_code=1,
        )
    for each in records:
        ledger.save(prover.view, each)
    return records


def _record_of(
    prover: Prover, tests: list[TestVerdict], known: dict[str, Record], finding: Record | None
) -> Record | None:
    test = next((test for test in tests if test.id in known), tests[0])
    function = function_of(test.id)
    # An id that holds the time or an address finds nothing in a later run; then the function stands for it.
    for name in dict.fromkeys([function] if function in known else [test.id, function]):
        patch = smallest_undo(
            prover.view,
            fixed_tree=prover.tree,
            broken_tree=prover.before,
            test=name,
            failure=test.failure,
            seed=test.seed,
            python=prover.python,
        )
        if patch:
            base = finding or known.get(name) or _new_record(name, patch)
            proven = {"test": name, "failure": test.failure, "seed": test.seed, "undo": patch, "why": None}
            return msgspec.structs.replace(base, verdict="CONFIRMED", state="fixed", **proven)
    return None


def _new_record(test: str, patch: str) -> Record:
    place = re.search(r"(?m)^--- a/(.+)\n.*\n@@ -(\d+).*\n((?: .*\n)*)", patch)
    return Record(
        id=hashlib.sha256(test.encode(errors="replace")).hexdigest()[:12],
        title=function_of(test).rpartition("::")[2].removeprefix("test_").replace("_", " "),
        file=place[1] if place else None,
        line=int(place[2]) + place[3].count("\n") if place else None,
        verdict="CONFIRMED",
        state="fixed",
    )
