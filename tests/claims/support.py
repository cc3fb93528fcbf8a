import json
from pathlib import Path

import tomlkit

from aunx.claims import checks, done
from aunx.claims.context import Context
from aunx.project import Project


def checks_text(*entries, **top):
    return json.dumps({"version": 1, "checks": entries, **top}, indent=1)


def done_text(*entries):
    return tomlkit.dumps({"done": [{"id": f"item-{number}"} | entry for number, entry in enumerate(entries)]})


def run_checks(*entries, base=None, jobs=None, **top):
    """Write the file in the current folder and run it. Returns the outcomes by id."""
    path = Path(checks.FILE_NAME)
    path.write_text(checks_text(*entries, **top))
    outcomes = checks.run_file(checks.load(path), Context(Project.find(), base), jobs=jobs)
    return {outcome.id: outcome for outcome in outcomes}


def run_done(*entries, base=None):
    path, project = Path(done.FILE_NAME), Project.find()
    path.write_text(done_text(*entries))
    return done.run_file(done.load(path, project), Context(project, base))


def judge(base=None, **entry):
    return run_done(entry, base=base)[0]


def assert_verdicts(cases, base=None):
    """Each case is a verdict, words of the evidence, and an item."""
    for (verdict, words, entry), outcome in zip(cases, run_done(*(case[2] for case in cases), base=base), strict=True):
        assert (outcome.verdict, words in outcome.evidence) == (verdict, True), (entry, outcome.evidence)
        assert outcome.passed == (verdict in ("MET", "RETIRED"))
