"""One module for each hook: git's three, and Claude Code's Stop."""
