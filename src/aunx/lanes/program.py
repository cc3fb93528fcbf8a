"""The base of every lane that is a program: an adapter says how to launch it and how to read what it printed."""

import re
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from aunx import process
from aunx.lanes.contract import Ended, Lane, Outcome, Reply, Request, failure
from aunx.lanes.job import Job
from aunx.lanes.locate import find_program
from aunx.lanes.signals import outcome_in
from aunx.pick import Pick
from aunx.process import Finished

OUTPUT_LIMIT = 16 << 20
ARGUMENT_LIMIT = 131_071  # bytes in one argument, on Linux
PROBE_SECONDS = 20


class ProgramLane(Lane):
    retry_sign: bytes | None = None  # a pattern for what it prints each time it retries, if no setting bounds that
    progress_sign: bytes | None = None  # what it prints once a run of retries is behind it
    blank_reason = "empty_result"

    @cached_property
    def program(self) -> Path | None:
        return find_program(self.name)

    def arguments(self, job: Job) -> list[str]:
        raise NotImplementedError

    def read(self, finished: Finished, job: Job) -> Reply:
        """What the output says by itself. `judge` then weighs the exit and names the cause."""
        return Reply(text=finished.stdout.decode(errors="replace"))

    def missing(self) -> str | None:
        return None if self.program else "not installed"

    def call(self, pick: Pick, request: Request) -> Reply:
        with ExitStack() as cleanup:
            job = Job(pick, request, cleanup)
            arguments = self.arguments(job)
            if any("\0" in word for word in arguments):
                return failure("rejected", "unknown", "the prompt holds a NUL, which no argument can")
            if sys.platform == "linux" and any(len(utf8(word)) > ARGUMENT_LIMIT for word in arguments):
                return _too_large()
            return replace(self.judge(self.start(arguments, job), job), notes=tuple(job.notes))

    def start(self, arguments: list[str], job: Job) -> Finished:
        return process.run(
            [str(self.program), *arguments],
            timeout=job.request.timeout,
            cwd=job.cwd,
            env=job.env,
            stdin=utf8(job.stdin),
            limit=OUTPUT_LIMIT,
            stop_at_limit=True,
            until=self._retry_watch(job),
        )

    def retries_allowed(self, job: Job) -> int:
        """Fewer for an isolated call, which has no work to lose."""
        return 1 if job.request.isolated else 5

    def judge(self, finished: Finished, job: Job) -> Reply:
        if finished.error:
            unstarted = failure("unavailable", "unavailable", f"cannot start {self.program}: {finished.error}")
            return _too_large() if finished.error == "E2BIG" else unstarted
        reply = self._stopped(finished, job) or self._concluded(finished, self.read(finished, job))
        code = None if finished.signal_name else finished.code
        return replace(reply, ended=Ended(code, finished.signal_name, len(finished.stdout)))

    def probe(self, *arguments: str, env: dict[str, str] | None = None) -> Finished:
        """Ask the program something that costs no inference, where no repository can configure it."""
        with ExitStack() as cleanup:
            job = Job(Pick(lane=self.name), Request("probe", "", timeout=PROBE_SECONDS, env=env), cleanup)
            return ProgramLane.start(self, list(arguments), job)

    def unexplained_exit(self, finished: Finished) -> Outcome:
        return "cut_short"

    def _retry_watch(self, job: Job) -> Callable[[bytes], bool] | None:
        if not (sign := self.retry_sign):
            return None
        in_a_row = 0

        def is_past_limit(chunk: bytes) -> bool:
            nonlocal in_a_row
            since_progress = re.split(self.progress_sign, chunk) if self.progress_sign else [chunk]
            in_a_row = len(re.findall(sign, since_progress[-1])) + (in_a_row if len(since_progress) == 1 else 0)
            return in_a_row > self.retries_allowed(job)

        return is_past_limit

    def _stopped(self, finished: Finished, job: Job) -> Reply | None:
        if finished.overflowed:
            return failure("cut_short", "unknown", f"more than {OUTPUT_LIMIT >> 20} MiB of output")
        if not (finished.timed_out or finished.signal_name):
            return None
        reason = "timeout" if finished.timed_out else "killed"
        if self.retry_sign and re.search(self.retry_sign, finished.stdout + finished.stderr):
            last_words = "\n".join(_said(finished).splitlines()[-20:])
            if outcome_in(last_words) == "quota":
                return failure("quota", reason, last_words)
            if not finished.timed_out:
                return failure("cut_short", reason, f"stopped while it kept retrying. {last_words}")
        if finished.timed_out:
            return failure("timeout", reason, f"no answer within {job.request.timeout:g} s")
        return failure("cut_short", reason, f"stopped by {finished.signal_name}")

    def _concluded(self, finished: Finished, reply: Reply) -> Reply:
        if reply.ok and not reply.text.strip():
            reply = replace(reply, outcome="empty", reason=self.blank_reason)
        if reply.ok and finished.ok:
            return reply
        if not (finished.stdout.strip() or finished.stderr.strip()):
            return replace(reply, outcome="no_output", reason="no_output", detail=f"{finished.ending}, and no output")
        said = _said(finished)
        outcome = outcome_in(reply.detail) or outcome_in(said)
        if not outcome and (reply.refusals or reply.outcome == "refused"):
            outcome = "refused"
        return replace(
            reply,
            outcome=outcome or (reply.outcome if finished.ok else self.unexplained_exit(finished)),
            reason="exit_nonzero" if reply.ok else reply.reason,
            detail=reply.detail or said or f"{finished.ending} with no accepted answer",
        )


def utf8(text: str) -> bytes:
    return text.encode(errors="replace")


def _said(finished: Finished) -> str:
    """stderr, less the frames of any stack trace."""
    lines = finished.stderr.decode(errors="replace").splitlines()
    return "\n".join(line for line in lines if not line.startswith("    at ")).strip()


def _too_large() -> Reply:
    detail = "the prompt is too large for this lane's command line; save it to a file and name that file in a short one"
    return failure("rejected", "prompt_too_large", detail)
