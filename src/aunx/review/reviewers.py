"""Puts each changed file before each reviewer that has not yet seen it."""

import msgspec

from aunx.change import FileChange
from aunx.config.load import POLICY_FILES
from aunx.digest import digest
from aunx.lanes import log
from aunx.lanes.ask import Asked
from aunx.lanes.prompt import data
from aunx.pick import Pick
from aunx.process import side_by_side
from aunx.review import context, prompts
from aunx.review.citations import Citations
from aunx.review.finding import Finding
from aunx.review.job import Brief, Job, Unreviewed
from aunx.review.scan import Hit
from aunx.routing.catalog import other_family
from aunx.routing.route import why_skipped
from aunx.text import clip


class Seat:
    """One reviewer's place: a lane, those that may stand in for it, and the files that it must see."""

    def __init__(self, job: Job, picks: list[Pick], files: list[FileChange], brief: Brief | None) -> None:
        self.picks, self.files = picks, files
        self.local = all(pick.local for pick in picks)
        self.system = "\n\n".join(
            [prompts.REVIEWER, *[prompts.ARCHITECT] * (job.route.agent == "architect"), *[prompts.SCOPE] * bool(brief)]
        )
        self.preamble = context.rules_block(job.sources, self.local)
        if brief:
            paths = [file.path for file in job.change.files if job.sources.may_show(file.path, self.local)]
            self.preamble += data("brief", brief.text, path=brief.path) + "\n\n"
            self.preamble += data("every changed path", clip("\n".join(paths), 4000)) + "\n\n"
        # The architect's view is left out: a file need not be sent again because the change around it grew.
        self._asked = digest(prompts.REVIEWER, self.preamble, self.local, job.project.policy)
        self.budget = max(job.prompt_budget(picks) - len((self.system + self.preamble).encode()), 2000) // 2
        self._identities = {pick: job.identity(pick) for pick in picks}
        self.seen_by: dict[str, Pick] = {}
        self.failed: dict[str, str] = {}

    def key(self, file: FileChange, pick: Pick) -> str:
        hunks = file.hunks if file.merged else None
        content = (file.path, file.old_path, file.old_blob, file.new_blob, file.new_mode, hunks)
        return digest(self._asked, self._identities[pick], content)


class Reviewers:
    def __init__(self, job: Job, leads: list[Hit], brief: Brief | None, repaired: dict[str, str]) -> None:
        """`repaired` has, for each file that holds a checked repair and nothing else new, its blob before it."""
        self._job, self._leads, self._brief, self._repaired = job, leads, brief, repaired
        self._citations = Citations(job.sources)
        self._findings: list[Finding] = []

    def review(self, files: list[FileChange], unlike: str | None) -> list[Finding]:
        job = self._job
        found = job.candidates("review", private=False, unlike=unlike)
        private = [file for file in files if self._is_private(file)]
        public = [file for file in files if not self._is_private(file)]
        seats = self._seats(found.picks, public) + self._seats([pick for pick in found.picks if pick.local], private)
        self._send([(seat, [file for file in seat.files if not self._recall(seat, file)]) for seat in seats])
        absent = why_skipped(found.skipped)
        if absent and found.picks:
            job.note(absent)
        for file in files:
            self._account_for(file, seats, absent, unlike or found.author_family)
        return self._findings

    def _is_private(self, file: FileChange) -> bool:
        sources = self._job.sources
        return sources.is_private(file.path) or bool(self._brief and sources.is_private(self._brief.path))

    def _is_taken_out_of_review(self, file: FileChange) -> bool:
        """A new project brings a policy and files of its own. It must not also hide edits to code that was there."""
        is_old_code = bool(file.old_blob) and not file.path.endswith(POLICY_FILES)
        return is_old_code and self._job.sources.privacy.is_newly_anothers(file.path, self._job.change.base)

    def _seats(self, picks: list[Pick], files: list[FileChange]) -> list[Seat]:
        if not picks or not files:
            return []
        second = next((pick for pick in picks if other_family(pick.family, picks[0].family)), None)
        if self._job.route.families < 2 or second is None:
            return [Seat(self._job, picks, files, self._brief)]
        # Neither may fall back to the other's family: that would be one opinion twice.
        benches = (
            [pick for pick in picks if pick.family != second.family],
            [pick for pick in picks if other_family(pick.family, picks[0].family)],
        )
        return [Seat(self._job, bench, files, self._brief) for bench in benches]

    def _recall(self, seat: Seat, file: FileChange) -> bool:
        """Take a file's review from the cache, if it is there."""
        # There is one audit pass: a repair answers to its test, not to a second review.
        as_reviewed = msgspec.structs.replace(file, new_blob=self._repaired.get(file.path, file.new_blob))
        for pick in seat.picks:
            for key in {seat.key(file, pick), seat.key(as_reviewed, pick)}:
                if (findings := self._job.cache.get(key, list[Finding])) is not None:
                    self._findings += filter(None, map(self._citations.follow, findings))
                    seat.seen_by[file.path] = pick
                    self._job.work.cached += 1
                    log.note("cache_hit", lane=pick.lane)
                    return True
        return False

    def _send(self, unseen: list[tuple[Seat, list[FileChange]]]) -> None:
        job = self._job
        files = {file.path: file for _, files in unseen for file in files}
        if not files:
            return
        shown = context.Context(job.sources, list(files.values()), self._leads)
        tasks = [(seat, chunk) for seat, files in unseen for chunk in shown.chunks(files, seat.budget, seat.local)]
        parts: dict[tuple[Seat, str], list[int]] = {}
        for index, (seat, chunk) in enumerate(tasks):
            for path in dict.fromkeys(chunk.paths):
                parts.setdefault((seat, path), []).append(index)
        answers: dict[int, tuple[Pick, list[Finding]]] = {}

        def send(index: int) -> int:
            seat, chunk = tasks[index]
            asked = self._ask(seat, chunk.text)
            if not asked.pick or not asked.answer:
                seat.failed |= dict.fromkeys(chunk.paths, asked.problem)
                return 0
            claims = asked.answer.findings or []
            answers[index] = asked.pick, self._pinned(claims, asked.pick, seat)
            # At once, so that an interrupt loses only the calls under way.
            for path in chunk.paths:
                if all(part in answers for part in parts[seat, path]):
                    self._remember(seat, files[path], [(tasks[part][1], *answers[part]) for part in parts[seat, path]])
            return len(claims) - len(answers[index][1])

        job.work.dropped += sum(side_by_side(send, range(len(tasks)), job.project.policy.review.jobs))
        self._findings += [finding for index in sorted(answers) for finding in answers[index][1]]

    def _ask(self, seat: Seat, text: str) -> Asked[prompts.ReviewAnswer] | Asked[prompts.FinalAnswer]:
        job, prompt = self._job, seat.preamble + text
        asked = job.ask(seat.picks, "review", seat.system, prompt, prompts.ReviewAnswer)
        if not (asked.pick and asked.answer and asked.answer.need):
            return asked
        more = context.needed_files(job.sources, asked.answer.need, seat.budget, seat.local)
        picks = seat.picks[seat.picks.index(asked.pick) :]
        final = job.ask(picks, "review", seat.system, f"{prompt}{more}\n\n{prompts.LAST_ROUND}", prompts.FinalAnswer)
        if final.answer:
            final.answer.findings += asked.answer.findings or []
        return final

    def _pinned(self, claims: list[prompts.Claim], pick: Pick, seat: Seat) -> list[Finding]:
        findings = [finding for claim in claims if (finding := self._citations.pin(claim, seat.local))]
        for finding in findings:
            finding.reviewer, finding.family = pick.lane, pick.family
            finding.private = seat.local and bool(self._job.sources.privacy)
        return findings

    def _remember(self, seat: Seat, file: FileChange, parts: list[tuple[context.Chunk, Pick, list[Finding]]]) -> None:
        # Any file of a chunk may be the cause of a finding that cites a file outside it.
        findings = [
            finding
            for chunk, _, found in parts
            for finding in found
            if finding.claim.file == file.path or finding.claim.file not in chunk.paths
        ]
        seat.seen_by[file.path] = pick = max((pick for _, pick, _ in parts), key=seat.picks.index)
        self._job.cache.put(seat.key(file, pick), findings)

    def _account_for(self, file: FileChange, seats: list[Seat], absent: str, author: str | None) -> None:
        work = self._job.work
        readers = [seat.seen_by[file.path] for seat in seats if file.path in seat.seen_by]
        problem = "; ".join(seat.failed[file.path] for seat in seats if file.path in seat.failed)
        if readers:
            work.reviewed.append(file.path)
            work.reviewers += [pick.lane for pick in readers if pick.lane not in work.reviewers]
            work.self_check |= bool(author) and not any(other_family(pick.family, author) for pick in readers)
            if problem:
                self._job.note(f"only one family reviewed, of the two wanted: {problem}")
        elif not problem and self._is_taken_out_of_review(file):
            work.unreviewed.append(Unreviewed(file.path, "a policy new in this change withholds it", True))
        elif not problem and self._is_private(file):
            # A selected lane that is absent here may be the local one that was meant for this file.
            reason = "private, and no local lane is " + (f"available ({absent})" if absent else "selected")
            work.unreviewed.append(Unreviewed(file.path, reason, missed=bool(absent)))
        else:
            work.unreviewed.append(Unreviewed(file.path, problem or absent, missed=True))
