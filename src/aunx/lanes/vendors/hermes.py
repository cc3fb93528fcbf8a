"""Hermes Agent."""

import os
import re
from pathlib import Path

from msgspec.structs import replace

from aunx.config.lanes import LaneSettings
from aunx.formats import at
from aunx.lanes.contract import Outcome, Reply, failure
from aunx.lanes.job import Job
from aunx.lanes.output import dollars, parsed, total
from aunx.lanes.program import ARGUMENT_LIMIT, ProgramLane, utf8
from aunx.process import Finished

# A provider's complaint, which Hermes prints where the answer belongs.
_MISMATCH = (
    r"(?im)^(?:error|HTTP [45]\d\d).*model is not supported.*"
    r"|^.*(?:model is not supported when using|model_not_found).*"
)
# Limits of the task, which no other lane would get round. Any other is taken for the provider's quota.
_OWN_LIMITS = rb"(?:context|token|output|length|size|time|iteration|turn|step|recursion|memory)s?[ _-]limit"


class Hermes(ProgramLane):
    name = "hermes"
    takes_provider = True
    prompt_limit = ARGUMENT_LIMIT
    blank_reason = "empty_stdout"

    def __init__(self, settings: LaneSettings, root: Path) -> None:
        super().__init__(settings, root)
        self.provider_needs_model = not os.environ.get("HERMES_INFERENCE_MODEL")

    def arguments(self, job: Job) -> list[str]:
        route = job.flags(provider="--provider", model="-m", effort="--reasoning")
        return [*route, "-z", job.prompt_as_argument(), "--usage-file", str(job.file("usage.json"))]

    def read(self, finished: Finished, job: Job) -> Reply:
        text = finished.stdout.decode(errors="replace")
        if not finished.ok and (mismatch := re.search(_MISMATCH, text)):
            return failure("rejected", "exit_nonzero", mismatch[0])
        usage = parsed(utf8(job.written("usage.json")))
        return replace(
            super().read(finished, job),
            model=at(usage, "model", str),
            input_tokens=total([usage], "input_tokens"),
            output_tokens=total([usage], "output_tokens"),
            cost=dollars([usage], "estimated_cost_usd"),
        )

    def unexplained_exit(self, finished: Finished) -> Outcome:
        said = finished.stderr.lower()
        if re.search(rb"no usable content|degraded|(?<![\w-])limit", re.sub(_OWN_LIMITS, b"", said)):
            return "quota"
        if b"hermes: error:" in said or b"toolset" in said:
            return "rejected"
        return "empty" if finished.code == 2 else "cut_short"
