"""Prints docs/blocked.svg: the real output of a blocked `git commit`, with a scripted lane as the model."""

import html
import os
import pty
import subprocess

from rich.console import Console
from rich.text import Text

from benchmarks.harness import clean_user
from tests.review.shop import BUGGY, CLAIM, DISPROOF, FILES, MADE_UP, PATH, PROOF, found
from tests.support import Checkout, ScriptedLane, step

COLOURS = {1: "#ff7b72", 2: "#7ee787", 3: "#e3b341"}
FONTS = "Menlo, 'DejaVu Sans Mono', monospace"
COLUMNS, ROW = 100, 19


def blocked_commit(folder):
    """What a terminal is sent."""
    shop = Checkout.create(folder / "shop")
    shop.commit(FILES)
    shop.make_venv()
    shop.aunx("hooks", "install").exits(0)
    claim = CLAIM | {"trigger": "page([1, 2, 3], 1, 2) gives [1], and should give [1, 2]."}
    ScriptedLane(review=found(claim, MADE_UP), verify=[step(PROOF, when=CLAIM["title"]), DISPROOF])
    shop.stage({PATH: BUGGY})
    leader, follower = pty.openpty()
    command = ["git", "commit", "-m", "Tidy paging"]
    subprocess.run(command, cwd=shop.root, stdout=follower, stderr=follower, start_new_session=True, check=False)
    output = os.read(leader, 1 << 16).decode().replace("\r", "")
    for descriptor in (leader, follower):
        os.close(descriptor)
    return f'$ git commit -m "Tidy paging"\n{output}'.rstrip()


def svg(output):
    console = Console(width=COLUMNS)
    rows = []
    for number, line in enumerate(Text.from_ansi(output).wrap(console, COLUMNS), 1):
        spans = "".join(
            f"<tspan{attributes(part.style)}>{html.escape(part.text)}</tspan>" for part in line.render(console)
        )
        rows.append(f'<text x="16" y="{10 + number * ROW}" xml:space="preserve">{spans}</text>')
    size = f'width="{COLUMNS * 8 + 20}" height="{len(rows) * ROW + 26}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{FONTS}" font-size="13" fill="#e6edf3">'
    return "\n".join([head, f'<rect {size} rx="8" fill="#0d1117"/>', *rows, "</svg>\n"])


def attributes(style):
    if not style:
        return ""
    colour = COLOURS[style.color.number] if style.color else "#8b949e" if style.dim else None
    return f' fill="{colour}"' * bool(colour) + ' font-weight="bold"' * bool(style.bold)


if __name__ == "__main__":
    with clean_user() as scratch:
        print(svg(blocked_commit(scratch)), end="")
