"""The collectors, one for each kind of file, and their items."""

import json
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import msgspec
import pytest

from aunx.errors import AunxError
from aunx.gate.decision import is_waived
from aunx.gate.reports.wording import explanation, is_aside, label
from aunx.gate.subject import Subject
from aunx.outcome import Outcome
from aunx.process.signals import unwinding_when_asked_to_stop
from aunx.text import first_line, one_line, printable

if TYPE_CHECKING:
    from aunx.claims.item import ClaimsFile
    from aunx.proof.ledger import Record


class NotHeld(Exception):
    """An item's claim did not hold. The message is the whole report."""


class DeclaredFile(pytest.File):
    kind: ClassVar[str]

    def __init__(self, *, find_subject: Callable[[], Subject], asked: bool, **options: Any) -> None:
        super().__init__(**options)
        self._find_subject = find_subject
        self.asked = asked  # by name or by a flag, and not only because the project has a policy
        self.add_marker("aunx")
        self.add_marker(f"aunx_{self.kind}")

    @cached_property
    def subject(self) -> Subject:
        return self._find_subject()

    def collect(self) -> list["ClaimItem"]:
        try:
            return self.read_items()
        except AunxError as error:
            raise self.CollectError(printable(str(error))) from error

    def read_items(self) -> list["ClaimItem"]:
        raise NotImplementedError

    def judge(self, id: str) -> Outcome:
        raise NotImplementedError

    @classmethod
    def chained_ids(cls, path: Path, subject: Subject) -> set[str]:
        """The items that must run in order, in one process. Each kind has one such chain."""
        raise NotImplementedError

    def companions(self) -> Iterator["ClaimItem"]:
        """The selected items of this kind."""
        return (item for item in self.session.items if isinstance(item, ClaimItem) and item.parent.kind == self.kind)


class _ClaimsCollector(DeclaredFile):
    @classmethod
    def load(cls, path: Path, subject: Subject) -> "ClaimsFile[Any]":
        raise NotImplementedError

    @cached_property
    def file(self) -> "ClaimsFile[Any]":
        return self.load(self.path, self.subject)

    @property
    def known(self) -> dict[str, Outcome]:
        """What has run already, with another item or because one needed it."""
        return self.subject.context.outcomes.get(self.file, {})

    def read_items(self) -> list["ClaimItem"]:
        chained = _chained(self.file)
        return [
            ClaimItem.from_parent(self, name=item.id, line=item.line, position=position, chained=item.id in chained)
            for position, item in enumerate(self.file.items)
            if self.asked or not getattr(item, "suite", False)  # this very run is the suite
        ]

    @classmethod
    def chained_ids(cls, path: Path, subject: Subject) -> set[str]:
        try:
            return _chained(cls.load(path, subject))
        except AunxError:  # each worker reports it as a collection error
            return set()


def _chained(file: "ClaimsFile[Any]") -> set[str]:
    own_choices = (getattr(item, "parallel", None) for item in file.items)
    if not all(file.parallel if choice is None else choice for choice in own_choices):
        return set(file.by_id)
    return {id for item in file.items if item.needs for id in (item.id, *item.needs)}


class ChecksCollector(_ClaimsCollector):
    kind = "check"

    @classmethod
    def load(cls, path: Path, subject: Subject) -> "ClaimsFile[Any]":
        from aunx.claims import checks

        return checks.load(path)

    def judge(self, id: str) -> Outcome:
        from aunx.claims import checks

        return self.known.get(id) or checks.run_check(self.file, self.file.by_id[id], self.subject.context)


class DoneCollector(_ClaimsCollector):
    kind = "done"

    @classmethod
    def load(cls, path: Path, subject: Subject) -> "ClaimsFile[Any]":
        from aunx.claims import done

        return done.load(path, subject.project)

    def judge(self, id: str) -> Outcome:
        from aunx.claims import done

        if id not in self.known:
            batch = {id: self.file.by_id[id]}
            # Probes of one kind may share a process, as all `test` probes share one pytest run.
            # A worker is not told ahead which items it will get.
            if (probe := batch[id].probe) and probe.batched and not hasattr(self.config, "workerinput"):
                others = (self.file.by_id[item.name] for item in self.companions() if item.parent is self)
                batch |= {item.id: item for item in others if type(item.probe) is type(probe) and not item.needs}
            done.run_file(self.file, self.subject.context, only=[i for i in batch.values() if i.id not in self.known])
        return self.known[id]


class RecordCollector(DeclaredFile):
    kind = "finding"
    record: "Record"
    outcome: Outcome | None = None

    def read_items(self) -> list["ClaimItem"]:
        if (record := self.subject.records.get(self.path.stem)) is None:
            raise AunxError(f"{self.path}: not in the ledger of the project at {self.subject.project.root}")
        self.record = record
        item = ClaimItem.from_parent(self, name=record.id, chained=True)
        # In an unpacked sdist or an image, the finding's test still runs as one of the project's own.
        is_named = self.asked or self.parent is not self.session  # pytest walked to it from a named folder
        if not (is_named or record.state == "open" or self.subject.project.in_repository):
            item.add_marker(pytest.mark.skip("not in a git repository, so it cannot be replayed"))
        return [item]

    @classmethod
    def chained_ids(cls, path: Path, subject: Subject) -> set[str]:
        """Together, their tests share one pytest run."""
        return {path.stem}

    def judge(self, id: str) -> Outcome:
        from aunx.gate.findings import judge

        if self.outcome is None:
            parents = (item.parent for item in self.companions() if item.parent is not self)
            batch = [self, *(p for p in parents if isinstance(p, RecordCollector) and p.subject is self.subject)]
            for collector, outcome in zip(batch, judge(self.subject, [c.record for c in batch]), strict=True):
                collector.outcome = outcome
        assert self.outcome is not None
        return self.outcome


class ClaimItem(pytest.Item):
    parent: DeclaredFile
    _outcome: Outcome | None = None

    def __init__(self, *, line: int | None = None, position: int = 0, chained: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.line, self.position, self.chained = line or 1, position, chained
        if chained and getattr(self.config.option, "loadgroup", False):
            self.add_marker(pytest.mark.xdist_group(f"aunx_{self.parent.kind}"))

    def runtest(self) -> None:
        with unwinding_when_asked_to_stop():
            self._outcome = outcome = self.parent.judge(self.name)
        if outcome.passed and not is_aside(outcome):
            return
        option = self.config.option
        reason = one_line(first_line(outcome.evidence))
        if outcome.passed or (option.aunx_gate and is_waived(outcome, option.aunx_waive)):
            raise pytest.skip.Exception(
                f"{outcome.state if outcome.passed else 'waived'}: {reason}", _use_item_location=True
            )
        raise NotHeld(f"{label(outcome)}: {reason}\n{explanation(outcome)}")

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, NotHeld | AunxError):
            return printable(str(excinfo.value))
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, f"{self.parent.kind} {self.name}"

    def attach_outcome(self, report: pytest.TestReport) -> None:
        """The gate goes by this and not by the report's verdict, which any marker or hook can change."""
        if self._outcome and self.config.option.aunx_gate:
            # As ASCII text, which is sure to get from a worker to the controller.
            report.__dict__["aunx_outcome"] = json.dumps(msgspec.structs.asdict(self._outcome))


def attached_outcome(report: pytest.TestReport) -> Outcome | None:
    text = getattr(report, "aunx_outcome", None)
    return Outcome(**json.loads(text)) if text else None
