import json
import os
import signal
import subprocess
import time

import pytest

from aunx.cli.main import main
from aunx.delegation.kept import KeptWork
from aunx.errors import AunxError
from tests.delegation.conftest import CLEAN, checks, failed, shell_lane, state_of
from tests.support import ScriptedLane, step

GO = ("wave", "PLAN.toml", "--yes", "--json")


def entry(id, **more):
    keys = {"id": id, "task": f"Write module {id}.", "files": [f"{id}.py"], "checks": [f"test -s {id}.py"]} | more
    return "[[slice]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def writes(id, files=None, **more):
    return step("Done.", when=f"Write module {id}.", write={f"{id}.py": "x = 1\n"} if files is None else files, **more)


def verdicts(result):
    return {part["id"]: part["verdict"] for part in result["slices"]}


@pytest.fixture(autouse=True)
def project(checkout):
    checkout.commit({"aunx.toml": 'main = "maker"\nais = ["maker", "critic"]\nprivate = ["customers/"]\n'})
    checkout.write({"PLAN.toml": entry("a") + entry("b")})


@pytest.fixture
def maker(critic):
    return ScriptedLane("maker", build=[writes(id) for id in "abc"], review=CLEAN)


def test_slices_run_side_by_side_and_on_the_work_that_they_need(checkout, critic):
    checkout.commit({"ACCEPTANCE_CHECKS.json": checks(whole="test -f a.py && test -f b.py && test -f c.py")})
    checkout.write(
        {"PLAN.toml": "budget = 3\n" + entry("c", needs=["a"]) + entry("a", lane="first") + entry("b", lane="second")}
    )
    # Each of the two ends only once the other has begun.
    meet = "touch $OUT/{0}; until [ -e $OUT/{1} ]; do sleep 0.02; done; echo 'x = 1' > {0}.py"
    shell_lane(meet.format("a", "b"), "first")
    shell_lane(meet.format("b", "a"), "second")
    shell_lane("test -e b.py || cp a.py c.py")
    before = state_of(checkout)

    ran = checkout.aunx(*GO[:-1], "--timeout", "60", env={"AUNX_AIS": "maker,first,second,critic"}).exits(0)

    assert state_of(checkout) == before
    for said in ("slice a: Write module a.", "lane:   first", "3 build calls, at most 3", "whole left for the merged"):
        assert said in ran.stdout
    assert "PASS check whole" in ran.stdout
    assert "an independent review, by critic" in ran.stdout
    subjects = checkout.git("log", "--reverse", "--format=%s", "HEAD..aunx/plan").split("\n")
    assert subjects == [f"Write module {id}." for id in "acb"]
    assert checkout.git("diff", "--name-only", "HEAD", "aunx/plan").split() == ["a.py", "b.py", "c.py"]


@pytest.mark.parametrize(
    ("plan", "said"),
    [
        (entry("a") + entry("b", files=["*.py"]), "the files of a (a.py) and b (*.py) overlap"),
        (entry("a", needs=["b"]) + entry("b", needs=["a"]), "circle: a -> b -> a"),
        ("budget = 1\n" + entry("a") + entry("b"), "over budget"),
        (entry("a") + entry("b", lane="codex"), "slice b: the lane codex"),
        (entry("a") + entry("b", files=["customers"]), "slice b: no local lane"),
    ],
    ids=["overlap", "cycle", "budget", "lane", "private"],
)
def test_a_plan_that_cannot_run_is_refused_before_any_call(aunx, checkout, maker, critic, plan, said):
    checkout.write({"PLAN.toml": plan})
    assert said in aunx(*GO).exits(2).stderr
    assert not maker.calls() + critic.calls()


def test_without_approval_the_plan_is_shown_and_nothing_is_called(aunx, maker):
    ran = aunx("wave", "PLAN.toml").exits(2)
    assert "slice b" in ran.stdout
    assert "nothing was built; run again with --yes" in ran.stderr
    assert not maker.calls()


def test_only_slices_that_failed_are_built_again(aunx, checkout, maker):
    checkout.write({"PLAN.toml": entry("a") + entry("b") + entry("c", needs=["b"])})
    maker.script(build=[writes("a"), writes("b", {"b.py": "x = 1\n", "stray.py": ""})])
    result = aunx(*GO, "--waive", "outside").exits(1).json
    assert (verdicts(result), result["branch"]) == ({"a": "PASS", "b": "FAIL", "c": "NOT_RUN"}, None)
    assert failed(result["slices"][1]) == ["outside"]

    maker.script(build=[writes("b", {"b.py": ""})])
    assert "FAIL check b.check-1" in aunx(*GO[:-1]).exits(1).stdout

    checkout.commit({"unrelated.txt": "HEAD moves"})
    maker.script(build=[writes(id) for id in "abc"])
    result = aunx(*GO).exits(0).json
    assert [part["resumed"] for part in result["slices"]] == [True, False, False]
    assert checkout.git("diff", "--name-only", "HEAD", result["branch"]).split() == ["a.py", "b.py", "c.py"]
    assert [maker.sent.count(f"Write module {id}.") for id in "abc"] == [1, 3, 1]

    again = aunx(*GO).exits(0).json
    assert (again["calls"], again["branch"]) == (0, result["branch"])
    assert aunx(*GO, "--fresh").exits(0).json["calls"] == 3


def test_finished_work_is_checked_again_and_redone_if_its_footing_changed(aunx, checkout, maker):
    aunx(*GO).exits(0)
    checkout.commit({"a.py": "mine = 1\n"})
    checkout.write({"PLAN.toml": entry("a") + entry("b", checks=["false"])})
    result = aunx(*GO).exits(1).json
    assert [(part["resumed"], part["verdict"]) for part in result["slices"]] == [(False, "PASS"), (True, "FAIL")]


def test_checks_run_on_each_slice_and_on_the_merged_result(aunx, checkout, maker):
    checkout.commit({"ACCEPTANCE_CHECKS.json": checks(apart="! (test -f a.py && test -f b.py)")})
    result = aunx(*GO).exits(1).json
    assert (verdicts(result), failed(result)) == ({"a": "PASS", "b": "PASS"}, ["apart"])

    checkout.commit({"ACCEPTANCE_CHECKS.json": checks(no_b="! test -f b.py")})
    assert verdicts(aunx(*GO).exits(1).json) == {"a": "PASS", "b": "FAIL"}

    checkout.commit({"ACCEPTANCE_CHECKS.json": checks(never="false")})
    assert failed(aunx(*GO).exits(1).json) == ["never"]

    checkout.commit({"ACCEPTANCE_CHECKS.json": None})
    checkout.write({"PLAN.toml": entry("a", checks=[]) + entry("b", checks=[])})
    assert failed(aunx(*GO).exits(1).json) == ["no-checks"]

    checkout.write({"PLAN.toml": entry("a") + entry("b", checks=[])})
    result = aunx(*GO).exits(1).json
    assert (verdicts(result), failed(result)) == ({"a": "PASS", "b": "UNCHECKED"}, ["no-checks"])
    assert "none, so the wave cannot pass" in aunx("wave", "PLAN.toml").stdout
    aunx(*GO, "--verify", "test -f b.py").exits(0)


def test_slices_that_collide_in_spite_of_their_patterns_fail(aunx, checkout, maker):
    checkout.write({"PLAN.toml": entry("a", files=["*.d"], checks=[]) + entry("b", files=["conf.d/x"], checks=[])})
    maker.script(build=[writes("a", {"conf.d": "a"}), writes("b", {"conf.d/x": "b"})])
    result = aunx(*GO, "--jobs", "1").exits(1).json
    assert ([failed(part) for part in result["slices"]], result["branch"]) == ([[], ["overlap"]], None)


def test_fallbacks_stay_within_the_budget(aunx, checkout, maker, critic):
    maker.script(build=step(exit=1, stderr="429 rate limit"), review=CLEAN)
    critic.script(build=[writes(id) for id in "ab"])
    checkout.write({"PLAN.toml": "budget = 3\n" + entry("a") + entry("b")})
    result = aunx(*GO).exits(3).json
    assert sorted(verdicts(result).values()) == ["PASS", "UNVERIFIED"]
    assert len(maker.calls() + critic.calls()) == result["calls"] == 3


def test_each_familys_work_is_reviewed_by_another(aunx, checkout, maker, critic):
    critic.script(build=[writes("b", {"b.py": "theirs = 2\n"})], review=CLEAN)
    checkout.write({"PLAN.toml": entry("a") + entry("b", lane="critic")})
    assert aunx(*GO).exits(0).json["self_check"] is False
    assert ["theirs" in lane.calls("review")[0]["prompt"] for lane in (maker, critic)] == [True, False]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_wave_resumes(aunx, checkout, critic, home, number):
    checkout.write({"PLAN.toml": entry("a") + entry("b", needs=["a"])})
    shell_lane(
        """
        if [ ! -e a.py ]; then echo a >> $OUT/built; echo 'x = 1' > a.py
        elif [ -e $OUT/busy ]; then cp a.py b.py
        else echo $$ > $OUT/pid; mv $OUT/pid $OUT/busy; exec sleep 60; fi
        """
    )
    before = state_of(checkout)
    with subprocess.Popen(["aunx", *GO], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        while not (home / "busy").exists():
            assert child.poll() is None
            time.sleep(0.02)
        second = aunx(*GO)
        child.send_signal(number)
    if number == signal.SIGKILL:
        os.kill(int((home / "busy").read_text()), signal.SIGKILL)
    assert "already running" in second.exits(2).stderr
    assert state_of(checkout) == before
    assert [part["resumed"] for part in aunx(*GO).exits(0).json["slices"]] == [True, False]
    assert (home / "built").read_text() == "a\n"
    assert not os.listdir(os.environ["TMPDIR"])


def test_every_ref_of_a_wave_is_written_under_its_lock(checkout, maker, monkeypatch):
    def keep_if_locked(kept, *rest):
        with pytest.raises(AunxError, match="already running"), kept.locked():
            pass
        written.append(keep(kept, *rest))

    keep, written = KeptWork.keep, []
    monkeypatch.setattr(KeptWork, "keep", keep_if_locked)
    assert (main(list(GO)), len(written)) == (0, 3)


def test_a_slice_built_in_private_is_not_resumed_in_the_open(aunx, checkout, critic):
    ScriptedLane("maker", local=True, build=[writes("a"), writes("b", {})], review=CLEAN)
    aunx(*GO, "--private").exits(1)
    assert [part["resumed"] for part in aunx(*GO, "--private").exits(1).json["slices"]] == [True, False]
    assert [part["resumed"] for part in aunx(*GO).exits(1).json["slices"]] == [False, False]


def test_a_glob_that_finds_only_private_files_is_private(aunx, checkout, maker):
    checkout.commit({"customers/acme.py": "x = 1\n"})
    checkout.write({"PLAN.toml": entry("a", files=["**/acme.py"])})
    assert "no local lane can build" in aunx(*GO).exits(2).stderr
