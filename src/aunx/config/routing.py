"""Routing's keys in the project policy and in the personal settings."""

from msgspec import Struct


class RoutingPolicy(Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class RoutingPreferences(Struct, forbid_unknown_fields=True, kw_only=True):
    preferences: dict[str, list[str]] = {}  # by role, the lanes to try first
