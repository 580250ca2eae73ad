"""Caches that a quiet worker empties, so that its memory returns to what it was before the load."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from cachetools import TLRUCache

K = TypeVar("K")
V = TypeVar("V")

IDLE_SECONDS = 240
_SWEEP_SECONDS = 30


class ExpiringCache(TLRUCache[K, V]):
    """cachetools drops what has expired only when it is next used. This also does so on a timer, until it is empty."""

    def __init__(self, most: int, size: Callable[[V], int], seconds: Callable[[V], float] | None = None) -> None:
        """A value that is larger than `most` is kept alone."""
        super().__init__(
            most,
            ttu=lambda key, value, now: now + (seconds(value) if seconds else IDLE_SECONDS),
            getsizeof=lambda value: min(size(value), most),
        )
        self._timer: asyncio.TimerHandle | None = None

    def put(self, key: K, value: V) -> None:
        """Store a value, or count its size and its time anew."""
        self[key] = value
        self._timer = self._timer or asyncio.get_running_loop().call_later(_SWEEP_SECONDS, self._sweep)

    def _sweep(self) -> None:
        self.expire()
        self._timer = asyncio.get_running_loop().call_later(_SWEEP_SECONDS, self._sweep) if self else None
