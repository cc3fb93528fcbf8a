"""One adapter for each vendor."""
