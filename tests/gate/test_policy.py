import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathspec import GitIgnoreSpec

from aunx.config.sections import Policy
from aunx.gate import policy
from aunx.gate.patterns import uncovered
from tests.gate.projects import CHECKS, checks, failed, gate, noted

CSV = "domain-complexity.csv"
ROWS = "domain,keywords,level,workflow\nledger,refund;payout,high,full\nshop,basket,medium,full\n"
LAW = 'laws = [{name = "tax", paths = ["tax/**"], stakes = "high"}]'
POLICY = f"""
ais = ["claude-code", "codex"]
private = ["customers/**"]
{LAW}
thresholds = {{simple = 10}}
review = {{rules = "RULES.md"}}
"""


@pytest.fixture
def base(checkout):
    return checkout.commit({"aunx.toml": POLICY, CSV: ROWS, CHECKS: checks(easy="true")})


def test_each_loosening_fails_under_its_own_id(checkout, base):
    checkout.commit(
        {
            "aunx.toml": f"""
            ais = ["claude-code", "qwen"]
            private = ["customers/**", "!customers/eu/**"]
            python = "./fake-python"
            {LAW.replace("high", "normal")}
            """,
            CSV: ROWS.replace(";payout", ""),
        }
    )
    assert failed(gate(checkout, base)) == {
        "policy.ais": "qwen would now be sent code; codex would no longer review",
        "policy.private": "customers/eu/* is no longer private",
        "policy.python": 'changed from null to "./fake-python", which may loosen it',
        "policy.laws": "the law tax was removed, narrowed or lowered",
        "policy.thresholds": "simple rose from 10 to 15",
        "policy.review.rules": "reviewers would no longer be shown RULES.md",
        "policy.domain-table": "payout (ledger) is no longer high",
    }


def test_a_stricter_policy_in_the_other_file_passes(checkout, base):
    stricter = """
    [tool.aunx]
    ais = ["codex", "claude-code"]
    private = ["customers/", "*.pem"]
    laws = [{name = "taxes", paths = ["tax/"], keywords = ["vat"], stakes = "high"}]
    thresholds = {simple = 5}
    review = {rules = "RULES.md", jobs = 2}
    domains = "docs/domains.csv"
    """
    moved = {CSV: None, "docs/domains.csv": ROWS.replace("medium", "High").replace("\n", "\r\n")}
    checkout.commit({"aunx.toml": None, "pyproject.toml": stricter, **moved})
    decision = gate(checkout, base)
    assert failed(decision) == {}
    assert noted(decision)["policy.review.jobs"] == "changed from 4 to 2"


def test_a_removed_plugin_and_a_table_that_shadows_the_old_one(checkout):
    usual = f".claude/skills/scale-routing/data/{CSV}"
    base = checkout.commit({"aunx.toml": 'plugins = ["gitleaks"]', usual: ROWS, CHECKS: checks(easy="true")})
    checkout.commit({"aunx.toml": "", CSV: ROWS.replace("high", "low")})
    assert set(failed(gate(checkout, base))) == {"policy.plugins", "policy.domain-table"}


def test_every_key_has_a_rule_and_one_without_fails_closed(checkout, base, monkeypatch):
    assert set(policy.RULES) == set(policy.keys_of(Policy()))
    monkeypatch.delitem(policy.RULES, "test_timeout")
    checkout.commit({"aunx.toml": f"test_timeout = 5\n{POLICY}"})
    assert list(failed(gate(checkout, base))) == ["policy.test_timeout"]


@pytest.mark.parametrize(
    ("old", "new", "looser"),
    [
        ("a/**", "a/", False),
        ("a/b/**", "a/**", False),
        ("a/*.csv", "*.csv", False),
        ("A/**", "a/**", False),
        ("a/** !a/x", "a/**", False),
        ("a/", "/a/", True),
        ("a/**", "a/*.py", True),
        ("a/**", "a/?", True),
        ("*.csv", "a/*.csv", True),
        ("a/**", "a/** !*.md", True),
        ("[ab].txt", "a.txt", True),
        ("!a/x a/**", "a/** !a/x", True),
    ],
)
def test_private_patterns_are_compared_by_what_they_cover(old, new, looser):
    assert bool(uncovered(old.split(), new.split(), [])) is looser


segments = st.lists(st.sampled_from(["a", "b", "*", "**", "*.py"]), min_size=1, max_size=3).map("/".join)
patterns = st.lists(st.tuples(st.sampled_from(["", "/"]), segments).map("".join), max_size=3)
paths = st.lists(st.sampled_from(["a", "b", "c", "x.py"]), min_size=1, max_size=4).map("/".join)


@given(patterns, patterns, st.lists(paths, min_size=20, max_size=20))
def test_made_up_paths_find_what_real_ones_would(old, new, real):
    before, after = GitIgnoreSpec.from_lines(old), GitIgnoreSpec.from_lines(new)
    if any(before.match_file(path) and not after.match_file(path) for path in real):
        assert uncovered(old, new, [])
    assert not uncovered(old, old + new, real)
