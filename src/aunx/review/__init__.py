"""Scans a change, has lanes review it, and tests what they report."""
