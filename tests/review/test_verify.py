"""`aunx verify`: findings from other tools."""

import json

import pytest

from tests.review.shop import BUGGY, CLAIM, DISPROOF, MADE_UP, PATH, PROOF, committed, finding_id, found
from tests.support import ScriptedLane, needs_sandbox, step


def sarif(uri, line, text):
    place = {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}}
    return {"level": "error", "message": {"text": text}, "locations": [place]}


@needs_sandbox
def test_sarif_findings_are_tested_on_the_work_tree_and_can_be_fixed(shop, tmp_path):
    ScriptedLane(review=found(), verify=[step(PROOF, when=CLAIM["title"]), DISPROOF])
    shop.write({PATH: BUGGY + "SIZE = 20\n"})
    results = [
        sarif((shop.root / PATH).as_uri(), 12, CLAIM["title"]),
        sarif(PATH, 7, "Zero"),
        {"message": {"text": "?"}},
    ]
    (tmp_path / "in.sarif").write_text(json.dumps({"version": "2.1.0", "runs": [{"results": results}]}))
    output = shop.aunx("verify", tmp_path / "in.sarif").exits(1).stdout
    assert "1 CONFIRMED, 1 NOT_REPRODUCED" in output
    assert "Dropped 1 finding" in output
    assert "git add" in shop.aunx("fix", finding_id(output)).exits(0).stdout
    shop.aunx("hooks", "install").exits(0)
    shop.stage({PATH: shop.read(PATH).replace("items[start : start + size]", "items[start:][:size]")})
    shop.git("commit", "-m", "Add a size")
    assert len(committed(shop)) == 3


def test_a_finding_that_no_lane_answered_is_not_a_pass(shop):
    ScriptedLane(verify=step(exit=1))
    shop.write({"in.json": b"\xef\xbb\xbf" + json.dumps(found(MADE_UP | {"severity": "Medium"})).encode()})
    assert shop.aunx("verify", "in.json", "--json").exits(3).json["findings"][0]["verdict"] == "INCONCLUSIVE"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{}", "has neither"),
        ('{"findings": [{"file": "a"}]}', "missing required field `line`"),
        ('{"runs": [{"results": null}]}', "did not finish"),
        ('{"runs": 3}', "Expected `array`"),
        (json.dumps([CLAIM | {"severity": "dire"}]), "not high, medium or low"),
        (json.dumps([CLAIM] * 201), "the limit is 200"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named(shop, content, cause):
    shop.write({"in.json": content})
    error = shop.aunx("verify", "in.json").exits(2).stderr
    assert error.startswith("aunx: in.json: ")
    assert cause in error


def test_findings_that_all_cite_another_tree_are_not_a_pass(shop):
    ScriptedLane()
    odd = ["file://[", "file:///%00", "/\ud800", "/ci/src/shop/paging.py"]
    shop.write({"in.sarif": json.dumps({"runs": [{"results": [sarif(uri, 1, "\ud800") for uri in odd]}]})})
    assert "no finding in it cites a line" in shop.aunx("verify", "in.sarif").exits(3).stdout


def test_sarif_paths_and_levels_are_read_as_tools_write_them(shop):
    ScriptedLane(verify={"unsure": "more"})
    results = [sarif("paging.py", 5, "a"), sarif(PATH, 6, "b"), sarif(PATH.replace("/", "\\"), 7, "c")]
    for result, base in zip(results, ("SHOP", "CI"), strict=False):
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uriBaseId"] = base
    del results[2]["level"]
    run = {
        "tool": {"driver": {"rules": [{"id": "R", "defaultConfiguration": {"level": "note"}}]}},
        "originalUriBaseIds": {"SHOP": {"uri": f"{shop.root.as_uri()}/src/shop/"}, "CI": {"uri": "file:///ci/"}},
        "results": [*results[:2], results[2] | {"ruleId": "R"}, sarif(PATH, 1, "d") | {"kind": "informational"}],
    }
    shop.write({"in.sarif": json.dumps({"runs": [run]}), "src/shop/auth.py": "def check_password(): ...\n"})
    assert "holds the merge" not in shop.aunx("verify", "in.sarif").exits(0).stdout
    findings = shop.aunx("verify", "in.sarif", "--json").json["findings"]
    assert [(each["line"], each["severity"]) for each in findings] == [(5, "high"), (6, "high"), (7, "low")]
