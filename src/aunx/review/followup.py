"""What became of earlier findings, in the change now under review."""

import time
from collections.abc import Sequence
from functools import cached_property

import msgspec

from aunx.change import as_text, split_lines
from aunx.digest import digest
from aunx.proof import ledger
from aunx.review import pending as store
from aunx.review.citations import Citations
from aunx.review.finding import Finding
from aunx.review.job import Job
from aunx.review.pending import Pending, Standing

_MAX_EDITS = 2000


class FollowUp:
    def __init__(self, job: Job) -> None:
        self._job, self._project = job, job.project
        self._changed = {file.path: file for file in job.change.files}
        self._citations = Citations(job.sources)
        self.pendings = store.load(job.project)

    @cached_property
    def records(self) -> list[ledger.Record]:
        return ledger.load(self._project, self._job.change.tree)

    @cached_property
    def _edits(self) -> set[str]:
        rows = ((file.path, row) for file in self._changed.values() for _, row in (*file.added(), *file.removed()))
        return {digest(path, row)[:12] for path, row in rows if len(row.strip()) > 3}

    @property
    def confirmed(self) -> list[Pending]:
        return [pending for pending in self.pendings if pending.finding.blocks]

    def sift(self, findings: list[Finding]) -> list[Finding]:
        """Without the dismissed ones, and with a new id where an earlier bug on the same line holds the old one."""
        if not findings:
            return []
        spent = {record.id for record in ledger.load(self._project, self._job.change.base) if record.state == "fixed"}
        kept = []
        for finding in findings:
            while finding.id in spent:
                finding.id = digest(finding.id)[:10]
            if self._is_dismissed(finding):
                self._job.note(f"finding {finding.id} was reported again; it stays dismissed")
            else:
                kept.append(finding)
        return kept

    def retest(self) -> list[Finding]:
        """The CONFIRMED findings that still block, and those that this change fixes."""
        job = self._job
        relevant = [pending for pending in self._unsettled() if pending.finding.blocks and self._concerns(pending)]
        with job.progress.step("retesting"):
            results = store.retest(self._project, relevant, job.change.tree)
        findings = []
        for pending, result in zip(relevant, results, strict=True):
            finding = self._citations.follow(pending.finding) or msgspec.structs.replace(pending.finding)
            if result.standing == "fails":
                finding.judgement.report = result.report
                findings.append(finding)
            elif result.standing == "passes" and self._is_fixed_here(pending):
                finding.state = "fixed"
                findings.append(finding)
            elif result.standing != "passes" and self._touches(pending):
                what = (
                    "could not be run" if result.standing == "unknown" else "does not pass, but no longer as it failed"
                )
                job.note(f"the test of finding {finding.id} {what}; see `aunx findings run {finding.id}`")
        return findings

    def waiting_behind(self, earlier: list[Finding]) -> list[Finding]:
        """The other claims about each line that this change fixes. Now a test can tell whether they are other bugs."""
        waiting = self._with_claims_waiting(earlier)
        return [finding for pending in waiting if (finding := self._citations.successor(pending.finding, pending.tree))]

    def repaired_blobs(self) -> dict[str, str]:
        """For each file that is exactly a checked repair's result, the blob that was reviewed."""
        return {
            path: blob
            for pending in self.pendings
            for path, (blob, result) in pending.finding.judgement.repaired.items()
            if path in self._changed and digest(self._changed[path].new_text) == result
        }

    def is_our_test(self, path: str) -> bool:
        text = self._changed[path].new_text.encode()
        return any(pending.finding.test_file(self._project).get(path) == text for pending in self.pendings)

    def remember(self, findings: list[Finding], earlier: Sequence[Finding] = ()) -> None:
        """With `earlier`, `findings` has the verdicts of what was waiting behind those."""
        # A CONFIRMED test is worth more than a later shrug.
        confirmed = {pending.finding.id for pending in self.confirmed}
        for finding in (finding for finding in findings if finding.blocks or finding.id not in confirmed):
            if finding.judgement.verdict == "NOT_REPRODUCED":
                store.forget(self._project, finding.id)
            else:
                store.save(self._project, self._as_pending(finding))
        if not any(finding.judgement.untried for finding in findings):
            for pending in self._with_claims_waiting(earlier):
                pending.finding.claims = pending.finding.claims[:1]
                store.save(self._project, pending)

    def _with_claims_waiting(self, earlier: Sequence[Finding]) -> list[Pending]:
        fixed = {finding.id for finding in earlier if finding.state == "fixed"}
        return [pending for pending in self.pendings if pending.finding.id in fixed and pending.finding.claims[1:]]

    def _as_pending(self, finding: Finding) -> Pending:
        places = {(finding.claim.file, finding.claim.line), *self._repair_places(finding)}
        pending = Pending(
            prefix=self._project.prefix,
            tree=self._job.change.tree,
            found_at=time.time(),
            finding=finding,
            definitions=sorted({(path, self._name_at(path, line)) for path, line in places}),
            edits=sorted(self._edits)[:_MAX_EDITS] if finding.blocks else [],
        )
        file = self._changed.get(finding.claim.file)
        is_new_line = file and any(finding.claim.line in hunk.new for hunk in file.hunks)  # which goes with the change
        pending.inherited = finding.blocks and not is_new_line and self._on_base(pending) == "fails"
        return pending

    def _on_base(self, pending: Pending) -> Standing:
        return store.retest(self._project, [pending], self._job.change.base)[0].standing

    def _is_dismissed(self, finding: Finding) -> bool:
        entries, path = self._job.sources.entries, finding.claim.file
        return any(
            record.id == finding.id
            or (record.anchor == finding.anchor and (record.file == path or record.file not in entries))  # or renamed
            for record in self.records
            if record.state == "dismissed"
        )

    def _unsettled(self) -> list[Pending]:
        """Forgets those that a commit has settled. Until then a record may be lost with a failed commit."""
        if not self.pendings:
            return []
        head = self._project.repo.resolve("HEAD")
        settled = {record.id for record in ledger.load(self._project, head) if record.state != "open"} if head else ()
        kept = []
        for pending in self.pendings:
            is_dead = pending.is_stale and not (pending.finding.blocks and self._concerns(pending))
            if pending.finding.id in settled or is_dead:
                store.forget(self._project, pending.finding.id)
            elif not self._is_dismissed(pending.finding):
                kept.append(pending)
        return kept

    def _touches(self, pending: Pending) -> bool:
        return any(path in self._changed for path, _ in pending.definitions)

    def _concerns(self, pending: Pending) -> bool:
        if self._touches(pending) or self._lives_on(pending):
            return True
        return not pending.inherited and self._citations.follow(pending.finding) is not None

    def _lives_on(self, pending: Pending) -> bool:
        """Whether this is still the faulty change, although its fix may have put the code back as it was."""
        if not self._edits.isdisjoint(pending.edits):
            return True
        if pending.repair_applied:  # perhaps only to the work tree, as after a blocked `git commit -a`
            return self._touches(pending) or self._holds_repair(pending)
        return not self._changed

    def _holds_repair(self, pending: Pending) -> bool:
        return all(
            digest(as_text(self._project.repo.read(self._job.change.tree, path) or b"")) == result
            for path, (_, result) in pending.finding.judgement.repaired.items()
        )

    def _is_fixed_here(self, pending: Pending) -> bool:
        """A test also passes when the faulty change was given up. That is no fix, and leaves no record."""
        if self._lives_on(pending):
            return True
        for path, name in pending.definitions:
            hunks = self._changed[path].hunks if path in self._changed else []
            if any(self._name_at(path, line) == name for hunk in hunks for line in hunk.new or [hunk.new.start]):
                return True
        return self._on_base(pending) in ("fails", "differs")

    def _repair_places(self, finding: Finding) -> list[tuple[str, int]]:
        places = []
        for edit in finding.judgement.repair:
            text = "\n".join(split_lines(as_text(self._project.repo.read(self._job.change.tree, edit.file) or b"")))
            places.append((edit.file, text.count("\n", 0, max(text.find(edit.old.strip()), 0)) + 1))
        return places

    def _name_at(self, path: str, line: int) -> str:
        definition = self._citations.anchors(path).outline.around(line)
        return definition.qualified_name if definition else ""
