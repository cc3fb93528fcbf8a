"""Checks, done items and findings as pytest items."""
