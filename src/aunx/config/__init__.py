"""Project policy and personal settings."""
