"""Credentials on added lines."""

from bisect import bisect_left
from collections.abc import Callable, Iterator

from aunx import secrets
from aunx.change import Change
from aunx.hookspecs import hookimpl
from aunx.project import Project
from aunx.review.scan import Hit, Scanner


def find_credentials(project: Project, change: Change) -> Iterator[Hit]:
    for file in change.files:
        # The whole text, since a private key's header may be older than its body.
        found = sorted(secrets.find(file.new_text), key=lambda secret: secret[1]) if file.hunks else []
        added = [number for number, _ in file.added()] if found else []
        line, position = 1, 0
        for kind, start, end in found:
            line, position = line + file.new_text.count("\n", position, start), start
            nearest = bisect_left(added, line)
            if nearest < len(added) and added[nearest] <= line + file.new_text.count("\n", start, end):
                message = f"{kind}: take it out of the change, and revoke it if it has left this machine"
                yield Hit(file=file.path, line=line, rule="secret", message=message)


@hookimpl
def aunx_register_scanners(register: Callable[[Scanner], None]) -> None:
    register(find_credentials)
