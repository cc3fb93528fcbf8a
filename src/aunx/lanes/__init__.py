"""The agent CLIs and model servers that can be given work."""
