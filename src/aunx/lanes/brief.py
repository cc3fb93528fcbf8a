"""The verify section of a task brief."""

import re
from pathlib import Path

from aunx.errors import AunxError
from aunx.terminal import say
from aunx.text import one_line

_OPENINGS = ("## Verify commands", "**Verify commands.**")
_FENCE = r"\s*(`{3,}(?=[^`]*$)|~{3,})"  # with another backtick on the line, it is inline code


def verify_commands(text: str, source: Path | str) -> list[str]:
    """The section's shell commands, one a line. Fenced lines never run, and are never dropped in silence."""
    if "verify commands" not in text.lower():
        return []
    lines, unclosed = _with_fences(text)
    start = next((n for n, (line, fenced) in enumerate(lines) if not fenced and line.rstrip() in _OPENINGS), None)
    if start is None:
        if any(line.rstrip() in _OPENINGS for line in unclosed):
            raise AunxError(f"{source}: no command of the verify section would run: a fence above it is never closed")
        if any(re.match(r"(?i)\s*(?:#+\s*|\*\*)verify commands", line) for line, _ in lines):
            _warn(source, f"no verify command runs, since no unfenced line is exactly `{_OPENINGS[0]}`")
        return []
    commands, lost = _section(lines[start + 1 :], is_headed=lines[start][0].startswith("#"))
    if lost and not commands:
        raise AunxError(f"{source}: no command of the verify section would run: {lost}; or write `none`")
    if lost:
        _warn(source, f"part of the verify section does not run: {lost}")
    return [command for command in commands if command.split()[0] != "none"]


def _section(lines: list[tuple[str, bool]], is_headed: bool) -> tuple[list[str], str]:
    """Its lines that count, `none` included, and why others that look like commands do not."""
    commands, lost, in_comment = [], "", False
    for line, fenced in lines:
        bare = line.strip()
        if in_comment or (bare.startswith("<!--") and not fenced):
            in_comment = "-->" not in bare
        elif fenced:
            lost = "fenced lines are skipped, so take away the fence" if bare else lost
        elif re.match(r"#{1,6}(?:\s|$)|\*\*[^*]+\*\*", bare):
            if not bare.startswith(("##", "**")):
                lost = "a line that starts with `# ` ends the section, so take away the comment"
            elif re.match(r"#{3}|\*\*[^*]+(?::\*\*|\*\*:)$", bare) and is_headed:
                lost = "a subheading or a bold label ends the section, so take it away"
            break
        elif bare and not re.fullmatch(r"<[^<>]*>", bare):
            commands.append(bare.removeprefix("$ ").strip())
    return commands, "a `<!--` comment is never closed" if in_comment else lost


def _with_fences(text: str) -> tuple[list[tuple[str, bool]], list[str]]:
    """Each line but the fences, with whether it is fenced; and the lines of a block that is never closed."""
    lines: list[tuple[str, bool]] = []
    fence, opened = "", 0
    for line in text.split("\n"):
        mark = re.match(_FENCE, line)
        if mark and not fence:
            fence, opened = mark[1], len(lines)
        elif mark and mark[1].startswith(fence) and line.strip() == mark[1]:
            fence = ""
        else:
            lines.append((line, bool(fence)))
    return lines, [line for line, _ in lines[opened:]] if fence else []


def _warn(source: Path | str, message: str) -> None:
    say(("unsure", "aunx:"), f" {one_line(str(source))}: {message}", err=True)
