"""The starter files. Each fails until it is edited, so a scaffold is never a green gate."""

CHECKS = """\
{
  "version": 1,
  "checks": [
    {
      "id": "replace-this-example",
      "source": "<the requirement, quoted>",
      "description": "<what must be true of the finished work>",
      "command": "echo 'Replace this with a command that exits 0 only when the requirement holds.'; exit 1",
      "timeoutMs": 30000
    }
  ]
}
"""

DONE = """\
# The definition of done. `aunx done run` judges it; paths are relative to this file.
# An item has one probe:
#
#   file = "docs/*.md"      with contains, lacks, matches, count, or key and equals / at_least
#   command = "make docs"   with exit, contains
#   test = "tests/test_cli.py::test_dry_run"
#   commit = "1a2b3c4"
#   changed = "CHANGELOG.md"
#   url = "https://example.org/health"   with status, contains
#   ask = true              a model reads `file` and must quote it
#
# fails_before = true: while the item is new, it must not hold at the base already.
# once = true: the item belongs to one change, and retires when that is merged.

[[done]]
id = "replace-this-example"
claim = "The changelog describes the change"
file = "CHANGELOG.md"
contains = "<words that only the finished work has>"
fails_before = true
"""
