"""Finds the checklist in a Markdown brief."""

import re

_WANTED = re.compile(r"(?i)\b(acceptance|done|checklist|criteria|requirements)\b")
_HEADING = re.compile(r"(#{1,6}) (.*)")
_BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,4}[.)])\s+(\[[ xX]\]\s*)?(\S.*)")
_TABLE_RULE = re.compile(r"\s*\|[\s|:-]*")


def checklist(brief: str) -> dict[int, str]:
    """Each entry by its line: checkboxes, and the bullets and table rows of a section on acceptance or being done.

    A brief with none of those gives all its bullets.
    """
    marked: dict[int, str] = {}
    bullets: dict[int, str] = {}
    section = 0  # the level of the wanted heading that we are under
    in_code = in_table = False
    last = 0
    for number, line in enumerate(brief.split("\n"), 1):
        in_code ^= line.lstrip().startswith(("```", "~~~"))
        in_table = line.lstrip().startswith("|") and (in_table or bool(_TABLE_RULE.fullmatch(line)))
        if in_code or not line.strip():
            last = 0
        elif heading := _HEADING.match(line):
            level, last = len(heading[1]), 0
            if not section or level <= section:
                section = level if _WANTED.search(heading[2]) else 0
        elif bullet := _BULLET.match(line):
            last = number
            (marked if section or bullet[1] else bullets)[number] = bullet[2].strip()
        elif in_table and section and not _TABLE_RULE.fullmatch(line):
            marked[number] = line.split("|")[1].strip()
        elif last and line[0].isspace():  # a wrapped entry
            (marked if last in marked else bullets)[last] += f" {line.strip()}"
    # An unfilled template holds only <hints>.
    return {line: text for line, text in (marked or bullets).items() if not re.fullmatch(r"`?(<[^>]*>)?`?", text)}
