"""Keeps checks that must run in order on one pytest-xdist worker."""

from collections.abc import Mapping
from typing import Any

import pytest
from xdist.scheduler import LoadScheduling  # type: ignore[import-untyped]


class ChainScheduling(LoadScheduling):  # type: ignore[misc]
    """The usual scheduling, except that a batch never ends in the middle of a chain."""

    def __init__(self, config: pytest.Config, log: Any, chains: Mapping[str, str]) -> None:
        super().__init__(config, log)
        self._chains = chains  # by node id

    def _send_tests(self, node: Any, num: int) -> None:
        if 0 < num < len(self.pending) and (chain := self._chain_at(num - 1)):
            while num < len(self.pending) and self._chain_at(num) == chain:
                num += 1
        super()._send_tests(node, num)

    def _chain_at(self, position: int) -> str | None:
        return self._chains.get(self.collection[self.pending[position]])
