"""The configuration of pre-commit and prek."""

import re
from pathlib import Path

CONFIG_FILES = ("prek.toml", ".pre-commit-config.yaml", ".pre-commit-config.yml")  # the first that exists is read


def config_naming(root: Path, hook: str) -> str | None:
    """The name of the configuration in force, if it has a hook whose id starts with this word."""
    config = next((name for name in CONFIG_FILES if (root / name).is_file()), None)
    entry = rf"(?m)^[^#\n]*\bid ?[:=] *['\"]?{hook}\b".encode()
    return config if config and re.search(entry, (root / config).read_bytes()) else None
