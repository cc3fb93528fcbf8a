"""Runs in the project's interpreter: Python 3.9 or later, pytest 7 or later, and no import of aunx."""
