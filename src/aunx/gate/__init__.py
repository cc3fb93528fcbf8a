"""Outcomes in, one decision and its reports out."""
