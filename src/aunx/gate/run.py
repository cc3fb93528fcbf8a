"""The gate: what a project declares, what came of each item, and what the change did to them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from aunx.gate.decision import NOT_RUN, Decision, decide, objection
from aunx.gate.declared import KINDS
from aunx.gate.subject import Subject
from aunx.outcome import Outcome
from aunx.progress import Progress
from aunx.project import Project
from aunx.proof import ledger

Key = tuple[str, str]  # an item's kind and id
_UNRUN = "it did not run: it was deselected, skipped or ignored, or the run ended early"


def run_gate(
    project: Project,
    *,
    base: str | None = None,
    waive: Iterable[str] = (),
    jobs: int | None = None,
    start: Path | None = None,
) -> Decision:
    """Gate the work tree. `base` is a ref; with none, it is found. `start` is where the command was run."""
    with Subject.of_work_tree(project, base, start) as subject:
        gate = Gate(subject)
        return gate.decide(gate.run_items(jobs), waive)


class Gate:
    """Reads all that it will go by before any of the project's code runs, since that could edit it."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._claims = {kind: kind.load(subject) for kind in KINDS}
        self._records = list(subject.records.values())
        self._change = subject.change
        if self._records:
            subject.tree  # noqa: B018

    def run_items(self, jobs: int | None = None) -> list[Outcome]:
        context = self._subject.context
        outcomes: list[Outcome] = []
        with (progress := Progress()).shown():
            for kind, file in self._claims.items():
                if file:
                    with progress.step(f"running {kind.file_name}"):
                        outcomes += kind.run(file, context, jobs)
            if self._records:
                from aunx.gate.findings import judge

                with progress.step("running the findings' tests"):
                    outcomes += judge(self._subject, self._records, jobs)
        return outcomes

    def decide(self, outcomes: Iterable[Outcome], waive: Iterable[str] = ()) -> Decision:
        """`outcomes` are from `run_items`, or from whichever of pytest's items ran."""
        declared = {(item.kind, item.id): item for item in self._unrun()}
        reported: dict[Key, Outcome] = {}
        for outcome in outcomes:
            # Another project's item may have the same id.
            if (twin := declared.get(key := (outcome.kind, outcome.id))) and twin.file == outcome.file:
                reported[key] = _worse(reported.get(key), outcome)
        items = declared | reported
        for outcome in self._own_items(anything_declared=bool(declared)):
            items[outcome.kind, outcome.id] = _merged(items.get((outcome.kind, outcome.id)), outcome)
        return decide(items.values(), waive=waive, base=self._change.base if self._change else None)

    def _unrun(self) -> Iterator[Outcome]:
        """Each declared item, as it stands until it is shown to hold."""
        for kind, file in self._claims.items():
            if not file:
                continue
            for item in file.items:
                yield Outcome(
                    kind=kind.name,
                    id=item.id,
                    verdict=kind.unproven,
                    passed=False,
                    state=NOT_RUN,
                    evidence=_UNRUN,
                    claim=item.claim,
                    file=file.name,
                    line=item.line,
                )
        if self._records:
            from aunx.gate.findings import outcome_of

            for record in self._records:
                yield msgspec.structs.replace(outcome_of(self._subject, record, False, _UNRUN), state=NOT_RUN)

    def _own_items(self, anything_declared: bool) -> Iterator[Outcome]:
        subject = self._subject
        if not anything_declared:
            names = ", ".join(kind.file_name for kind in KINDS)
            start = "`aunx checks new` or `aunx done new`" if subject.project.policy_file else "`aunx init`"
            evidence = f"nothing is declared in {names} or {ledger.FOLDER}; start with {start}"
            yield objection("nothing-declared", "The project declares something to hold it to", evidence)
        yield from _local_findings(subject)
        if self._change:
            from aunx.gate.rules import judge_change

            yield from judge_change(subject, self._change, self._claims)


def _local_findings(subject: Subject) -> Iterator[Outcome]:
    """What blocked a commit here, and was then committed past the hook."""
    if subject.context.tip is None:
        return
    from aunx.review import pending

    if pending.any_open(subject.project):
        from aunx.gate.findings import outcome_of

        for record in pending.open_in(subject.view, subject.tree):
            yield outcome_of(
                subject, record, False, f"it is open, and its test fails; see: aunx findings show {record.id}"
            )


def _worse(first: Outcome | None, second: Outcome) -> Outcome:
    """Of two runs of one item, on two hosts say, a failure stands."""
    return first if first and not first.passed else second


def _merged(own: Outcome | None, raised: Outcome) -> Outcome:
    """An id stands once, and a waiver of it is given knowing all that is wrong."""
    if own is None or own.passed:
        return raised
    return msgspec.structs.replace(own, evidence=f"{own.evidence}\nAlso: {raised.evidence}")
