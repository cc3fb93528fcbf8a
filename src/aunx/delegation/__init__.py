"""Hands work to lanes and holds it to its checks."""
