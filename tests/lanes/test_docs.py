"""The examples in docs/lanes.md."""

import re

from aunx.lanes.registry import lane_names
from tests.lanes.stubs import Stub, spent
from tests.support import ROOT, add_personal_config


def blocks(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / "docs/lanes.md").read_text())


def test_the_recipes_hand_over_the_prompt_as_text(cli_run, project):
    add_personal_config("\n".join(blocks("toml")))
    assert lane_names(project)[-5:] == ["mine", "box", "kimi", "prime", "dsh"]
    prompt = 'Fix "$(touch x)" *'
    for lane, program in [("kimi", "kimi"), ("prime", "prime-agent"), ("dsh", "dsh")]:
        stub = Stub(program)
        cli_run(lane, prompt).exits(0)
        assert prompt in (stub.stdin, stub.argv[-1])


def test_the_rules_files(cli_run, checkout):
    checkout.write(dict(zip(["rules/bin/lanes.json", "rules/fallbacks.json"], blocks("json"), strict=True)))
    spent("codex"), Stub("claude")
    assert "FALLBACK claude" in cli_run("codex", "P", "--dir", "rules").exits(0).stderr
