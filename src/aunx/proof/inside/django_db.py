"""Gives a session Django test databases of its own, so that no other run's is touched and none is left behind."""

from __future__ import annotations

import atexit
import importlib
import os
import sys
from typing import Any


def isolate() -> None:
    """Where Django creates them: a project may replace any of pytest-django's fixtures."""
    if "django.db" not in sys.modules:
        return
    creation = importlib.import_module("django.db.backends.base.creation").BaseDatabaseCreation
    create = creation.create_test_db

    def create_our_own(self: Any, *args: Any, **options: Any) -> Any:
        settings = self.connection.settings_dict
        is_in_memory = getattr(self, "is_in_memory_db", lambda name: False)
        if not is_in_memory(name := self._get_test_db_name()):
            ours = settings["TEST"]["NAME"] = f"{name}_aunx{os.urandom(4).hex()}"
            atexit.register(_drop_if_left, self, ours, settings["NAME"])
        return create(self, *args, **options)

    creation.create_test_db = create_our_own


def _drop_if_left(creation: Any, ours: str, former: str) -> None:
    """Nothing else drops it when a migration fails."""
    if creation.connection.settings_dict["NAME"] == ours:
        creation.destroy_test_db(former, verbosity=0)
