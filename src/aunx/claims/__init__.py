"""Acceptance checks and definition-of-done probes."""
