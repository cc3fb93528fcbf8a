"""What a trial found, and how much of it can be believed."""

import re
from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from aunx.process.signals import CRASHES
from aunx.proof.ids import covers, pair_ids
from aunx.secrets import Known, redact
from aunx.text import clip

HANG, CRASH = "hang", "crash"
_LIMITS = re.compile(r"MemoryError|OSError: \[Errno (12|27|28)\]")


class Missing(msgspec.Struct, frozen=True):
    """What a test asked for that is not there. An `attribute` is an instance's, so it may also be a bug."""

    kind: Literal["name", "attribute", "argument"]
    name: str


class TestResult(msgspec.Struct, kw_only=True):
    """Trust `fails` and `passes`: `outcome` alone says nothing of doubt."""

    __test__ = False

    outcome: Literal["passed", "failed", "skipped", "error"]  # `failed` is in the call phase, every time
    exception: str | None = None  # its class, or `hang` or `crash`
    signature: str | None = None  # how it failed; the same after formatting, and on another machine
    message: str = ""  # one line: the exception, or why it was skipped or could not run
    report: str = ""
    doubt: str | None = None  # why the outcome says nothing about the project's behaviour
    missing: Missing | None = None  # set when that is the only doubt
    refused_names: list[str] = []  # words of the test's, which a library's error names
    flaky: bool = False
    exited: bool = False
    ran_project: bool = False  # a function of the project's source ran in the call phase
    lines: dict[str, set[int]] = {}  # of the traced files' functions, in the call phase, subprocesses included
    import_lines: dict[str, set[int]] = {}
    contended: bool = False  # it did not pass, and wrote a file that a run beside it could have written
    seconds: float = 0.0

    @property
    def fails(self) -> bool:
        return self.outcome == "failed" and self.doubt is None

    @property
    def passes(self) -> bool:
        return self.outcome == "passed" and self.doubt is None

    def is_merely_slow(self, passing: "TestResult") -> bool:
        """Whether this is a timeout that came too soon after the time of a passing run to be called a hang."""
        return self.exception == HANG and self.seconds < 3 * passing.seconds


class TrialResult(msgspec.Struct, kw_only=True):
    tests: dict[str, TestResult] = {}
    absent: dict[str, str] = {}  # each id or file that was asked for and gave no test, with the reason
    void: str | None = None  # why nothing in this trial can be believed; `tests` is then empty
    report: str = ""  # pytest's account of what could not be collected or started
    no_sandbox: bool = False
    collected: list[str] = []
    used_a_service: bool = False  # a port or a database, which a run beside it could have used too

    @property
    def problem(self) -> str | None:
        """The first reason why this is not a whole run of what was asked for."""
        exits = (f"{id}: {test.message}" for id, test in self.tests.items() if test.exited)
        absences = (f"{id}: {reason}" for id, reason in self.absent.items())
        return self.void or next(absences, None) or next(exits, None) or (None if self.tests else "no test was found")

    @property
    def may_be_disturbed(self) -> bool:
        """Whether a test may have failed only because of a run beside this one."""
        unpassed = [test for test in self.tests.values() if test.outcome in ("failed", "error")]
        return any(self.used_a_service or test.contended for test in unpassed)

    def under(self, id: str) -> list[TestResult]:
        """The results under one id: its own, or those of its parameters or its file."""
        twin = pair_ids([id], self.tests).get(id)
        return [self.tests[twin]] if twin else [test for each, test in self.tests.items() if covers(id, each)]

    def why_absent(self, id: str) -> str | None:
        return next((why for target, why in self.absent.items() if covers(target, id) or covers(id, target)), None)

    def why_not_passing(self, id: str) -> str | None:
        tests = self.under(id)
        if wrong := next((test for test in tests if not test.passes), None):
            return f"{id} does not pass ({wrong.outcome}): {wrong.doubt or wrong.message}\n{wrong.report}".rstrip()
        if (absence := self.why_absent(id)) or not tests:
            return f"{id} did not run: {absence or self.problem or 'no such test'}"
        return None

    def fails_as(self, id: str, failure: str | None) -> bool:
        # Whether an instance's missing attribute is a bug was settled when the failure was recorded.
        return any(
            (test.fails or (test.missing is not None and test.missing.kind == "attribute" and failure is not None))
            and failure in (None, test.signature)
            for test in self.under(id)
        )


class Reading(msgspec.Struct, kw_only=True):
    """Turns what `inside.supervisor` printed into a TrialResult."""

    targets: Sequence[str]
    trace: Sequence[str]
    untrusted: bool
    discover: bool
    collect_only: bool
    root: str  # the snapshot's path, which reports leave out
    credentials: Known | None = None

    def result(self, rounds: list[dict[str, Any]]) -> TrialResult:
        first = rounds[0]
        for facts in rounds:
            if facts.get("stray"):
                return TrialResult(void=self.line(facts["stray"]))
            if broken := facts.get("broken"):
                ending = "hung" if broken.get("hung") else f"stopped (exit {broken['code']})"
                void = f"pytest {ending} outside any test: {self.line(_last_error(broken['output']))}"
                return TrialResult(void=void.removesuffix(": "), report=self.text(broken["output"]))
        tests = self._tests(first)
        for later in map(self._tests, rounds[1:]):
            pairs = pair_ids(tests, later)
            for id, test in tests.items():
                _add_run(test, later.get(pairs.get(id, "")))
        errors = [entry["report"] for entry in first["uncollected"] if not entry["skipped"]]
        return TrialResult(
            tests=tests,
            absent=self._absent(first, tests),
            report=self.text("\n".join(errors)),
            collected=first["ids"],
            used_a_service=any(test.get("shared_service") for facts in rounds for test in facts["tests"]),
        )

    def text(self, raw: str, limit: int = 4000) -> str:
        text = redact(raw.replace(f"{self.root}/", ""))
        return clip(self.credentials.mask(text) if self.credentials else text, limit)

    def line(self, raw: str) -> str:
        return self.text(raw.strip().partition("\n")[0], 300)

    def _absent(self, facts: dict[str, Any], tests: dict[str, TestResult]) -> dict[str, str]:
        absent = dict.fromkeys(facts.get("deselected", ()), "the project's pytest options deselect it")
        for entry in facts["uncollected"]:
            cause = self.line(_last_error(entry["report"])).removeprefix("Skipped: ")
            reason = f"its module is skipped: {cause}" if entry["skipped"] else f"collection error: {cause}"
            under = [target for target in self.targets if covers(entry["id"], target)]
            absent.update(dict.fromkeys(under or ([] if entry["skipped"] else [entry["id"]]), reason))
        absent.update((id, "it never ran") for id in facts["ids"][len(facts["tests"]) :] if not self.collect_only)
        if not self.discover:
            known = [*tests, *absent]
            absent |= {target: "no such test" for target in self.targets if not any(covers(target, id) for id in known)}
        return absent

    def _tests(self, facts: dict[str, Any]) -> dict[str, TestResult]:
        tests = {}
        imported = self._lines(facts, "import")
        for index, raw in enumerate(facts["tests"]):
            test = self._finished(raw) if "outcome" in raw else self._cut_short(raw)
            test.lines, test.import_lines, test.seconds = self._lines(facts, str(index)), imported, raw["seconds"]
            test.ran_project = bool(raw.get("ran_project") or test.lines)
            test.contended = bool(raw.get("shared_file")) and test.outcome != "passed"
            if test.outcome in ("passed", "failed"):
                test.doubt = self._doubt(raw, test, facts.get("loaded_source", False))
                if not test.doubt and raw.get("missing"):
                    test.missing = Missing(**raw["missing"])
                    test.doubt = f"missing API: {test.message}"
            tests[raw["id"]] = test
        return tests

    def _lines(self, facts: dict[str, Any], label: str) -> dict[str, set[int]]:
        lines: dict[str, set[int]] = {}
        for file, line in facts["lines"].get(label, ()):
            lines.setdefault(self.trace[file], set()).add(line)
        return lines

    def _finished(self, raw: dict[str, Any]) -> TestResult:
        message = self.line(raw.get("message", ""))
        if raw.get("in_fixture"):
            message = f"fixture error: {message}"
        elif raw.get("exited"):
            message = f"early exit: {message}"
        return TestResult(
            outcome=raw["outcome"],
            exception=raw.get("exception"),
            signature=raw.get("signature"),
            message=message,
            report=self.text(raw.get("report", "")),
            exited=bool(raw.get("exited")),
            refused_names=raw.get("refused_names", []),
        )

    def _cut_short(self, raw: dict[str, Any]) -> TestResult:
        code = raw.get("code", 0)
        if raw.get("hung"):
            kind, message = HANG, f"still running after {raw['seconds']:.0f} s"
        elif -code in CRASHES:
            kind, message = CRASH, f"the interpreter crashed ({CRASHES[-code]})"
        else:
            return TestResult(
                outcome="error", message=f"early exit: pytest ended in the test (exit {code})", exited=True
            )
        report = self.text(f"{raw['stack']}\nE   {message}".lstrip())
        if not raw.get("called"):
            return TestResult(outcome="error", message=f"fixture error: {message}", report=report)
        return TestResult(outcome="failed", exception=kind, signature=kind, message=message, report=report)

    def _doubt(self, raw: dict[str, Any], test: TestResult, loaded_source: bool) -> str | None:
        ran = test.ran_project or raw.get("spawned")
        if read := raw.get("read") or ((self.untrusted or not test.ran_project) and raw.get("read_at_import")):
            return f"it reads the source text of {self.line(read)}, which shows nothing about behaviour"
        if test.exception in (HANG, CRASH) and not (ran or raw.get("stopped_looking")):
            return f"{test.message}, without having run any of the project's code"
        if self.untrusted and _LIMITS.match(test.message):
            return f"it ran into a limit of the sandbox: {test.message}"
        if not (ran or loaded_source or raw.get("missing")):
            return "it never imports or runs the project's code"
        return None


def _add_run(test: TestResult, again: TestResult | None) -> None:
    if test.flaky:
        return
    if again and (again.outcome, again.signature) == (test.outcome, test.signature):
        test.contended |= again.contended
        return
    ends = [run.signature or run.outcome if run else "not run" for run in (test, again)]
    test.message = test.doubt = f"flaky: {ends[0]} in one run and {ends[1]} in another, under one hash seed"
    test.contended = bool(again and test.contended and again.contended)
    test.outcome, test.flaky, test.missing = "error", True, None
    test.report = test.report or (again.report if again else "")


def _last_error(output: str) -> str:
    """The line of pytest's output that names the cause."""
    errors = re.findall(r"(?m)^E +(\S.*)", output)
    named = [line for line in errors if re.match(r"[\w.]+(Error|Exception|Warning)\b", line)]
    usage = re.findall(r"(?m)(?:^ERROR: (?!usage)|: error: )(.*)", output)
    return str((named or errors or usage or output.strip().splitlines() or [""])[-1])
