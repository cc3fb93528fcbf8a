"""One module a git hook."""
