"""JUnit XML: one test case an item."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from aunx.gate.decision import Decision
from aunx.gate.reports.wording import explanation, is_aside, label
from aunx.text import one_line


def render(title: str, decision: Decision) -> str:
    items = decision.items
    totals = {
        "tests": str(len(items)),
        "failures": str(len(decision.failures)),
        "errors": "0",
        "skipped": str(sum(map(is_aside, items))),
        "time": f"{sum(item.seconds for item in items):.3f}",
    }
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", totals, name=one_line(title))
    for item in items:
        case = SubElement(suite, "testcase", classname=item.kind, name=one_line(item.id), time=f"{item.seconds:.3f}")
        if item.file:
            case.set("file", one_line(item.file))
        if not item.passed or is_aside(item):
            detail = SubElement(case, "skipped" if item.passed else "failure", message=label(item))
            detail.text = explanation(item)
    indent(root)
    # The two characters that `printable` lets through and XML forbids.
    text = tostring(root, encoding="unicode").replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'
