"""Runs tests with and without a fix, and keeps the ledger of what was proven."""
