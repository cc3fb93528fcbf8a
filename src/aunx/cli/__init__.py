"""The `aunx` command: one module a subcommand."""
