"""The built-in kinds of done probe, one a file."""
