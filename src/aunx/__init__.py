"""The core that the `aunx` command, the pytest plugin and the git hooks share."""

__version__ = "0.2.0"
