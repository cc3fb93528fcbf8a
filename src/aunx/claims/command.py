"""The commands of checks and probes: what a valid one is, and how its output is shown."""

import re

from aunx.text import clip

Command = str | list[str]
OUTPUT_LIMIT = 4000  # characters of evidence


def validate(command: Command) -> None:
    words = [command.strip()] if isinstance(command, str) else command
    if not words or not all(words):
        raise ValueError("`command` must be a string that is not blank, or an array of strings that are not empty")
    validate_text("command", *words)


def validate_text(key: str, *values: str) -> None:
    """Refuse what no system call takes."""
    for value in values:
        if not value.isprintable() and any(char == "\0" or "\ud800" <= char <= "\udfff" for char in value):
            raise ValueError(f"`{key}` holds a NUL or a broken character")


def shown(command: Command) -> str:
    if isinstance(command, str):
        return command
    import shlex

    return shlex.join(command)


def split_words(script: str) -> list[str]:
    """Roughly as a shell would, and with a test's id taken apart."""
    return re.split(r"""[\s"';&|()<>]+|::""", script)


def excerpt(output: str, limit: int = OUTPUT_LIMIT) -> str:
    """Other people's text, redacted and bounded."""
    if not output:
        return ""
    from aunx.secrets import redact

    return clip(redact(output).rstrip(), limit)
