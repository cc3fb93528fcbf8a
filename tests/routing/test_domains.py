from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aunx.errors import AunxError
from aunx.routing.domains import Domain, parse_csv
from aunx.routing.words import Phrases

ROWS = [Domain("fleet", ("brake", "engine start"), "high", "full"), Domain("tools", ("dashboard",), "low", "one-shot")]


@pytest.mark.parametrize(
    "text",
    [
        "domain,keywords,level,workflow\nfleet,brake;engine start,high,full\ntools,dashboard,low,one-shot\n",
        'domain,signals,level,workflow,web_searches\nfleet,"brake,engine start",high,full,"a,b"\n'
        "tools,dashboard,low,one-shot,",
        'Our domains\n\nDomain; Keywords; LEVEL; Workflow\n;;;\nfleet;"brake;engine start";High;Full\n'
        "tools;dashboard;low;One Shot",
        'level\tdomain\tworkflow\tkeywords\n# a note\nhigh\tfleet\tfull\t"brake\nengine start"\n'
        "low\ttools\tone-shot\tdashboard",
    ],
)
def test_each_way_of_saving_reads_the_same(text):
    assert parse_csv(text, "d.csv") == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fleet,brake,high,full", "no header row"),
        ("domain,keywords,level\nfleet,brake,severe", "line 2: the level is 'severe'"),
        ("domain,keywords,level\nfleet,brake,horn,high", "quote a cell"),
        ("domain,keywords,level\n\nfleet,,high", "line 3: a row needs"),
        ("domain,keywords,level,workflow\nfleet,brake,high,quick", "the workflow is 'quick'"),
        ('domain,keywords,level\nfleet,"brake,high\ntools,a,low', "not valid CSV"),
        ("domain,keywords,signals,level\n", "more than one keywords column"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(AunxError, match=f"d.csv: .*{message}"):
        parse_csv(text, "d.csv")


@given(st.text('ab,;"\n\0 low', max_size=40))
def test_any_rows_are_read_or_refused(text):
    try:
        rows = parse_csv("domain,keywords,level\n" + text, "d.csv")
    except AunxError:
        rows = []
    assert all(row.name and row.keywords and row.level == "low" for row in rows)


@pytest.mark.parametrize(
    ("keyword", "yes", "no"),
    [
        ("PayPal", "use paypal", "pay a pal"),
        ("paypal", "PayPalClient", "pay"),
        ("charge back", "chargeBacks", "charge it back"),
        ("e-commerce", "an E_COMMERCE site", "commerce"),
        ("payments", "a payment", "pay"),
        ("stripe", "Stripe's fee", "strip it"),
        ("auth", "auth_token", "authors"),
        ("cre\u0300me", "Cr\u00e8me", "creme"),
        ("c++", "port to C++", "plan c"),
        (".yaml", "edit ci.yaml", "a yaml parser"),
        ("支付", "添加支付功能", "添加功能"),
    ],
)
def test_keywords_are_whole_words(keyword, yes, no):
    assert (Phrases(yes).first([keyword]), Phrases(no).first([keyword])) == (keyword, None)


@pytest.mark.parametrize("folder", [".", ".claude/skills/scale-routing/data", ".claude/skills/meow:scale-routing/data"])
def test_rows_raise_and_never_lower(aunx, folder):
    Path(folder).mkdir(parents=True, exist_ok=True)
    rows = [
        "domain,keywords,level,workflow",
        "tools,dashboard;login,low,one-shot",
        "fleet,brake,high,full",
        "shop,cart,medium,standard",
    ]
    Path(folder, "domain-complexity.csv").write_text("\r\n".join(rows), encoding="utf-8-sig")

    def facts(text):
        route = aunx("route", text, "--json").json
        return route["stakes"], route["complexity"], route["one_shot"], route["domains"][0]

    assert facts("add a brake light to the dashboard") == ("high", "complex", False, "tools")
    assert facts("add a chart to the dashboard") == ("normal", "trivial", False, "tools")
    assert facts("fix a typo in the dashboard docs") == ("low", "trivial", True, "tools")
    assert facts("rename the cart") == ("normal", "standard", False, "shop")
    assert facts("fix the login") == ("high", "complex", False, "tools")


def test_a_named_file_that_is_missing_is_an_error(aunx, policy):
    policy('domains = "ours.csv"')
    assert "ours.csv: No such file" in aunx("route", "add a button").err
