"""The limits that servers have shown. They outlast a process, since finding one again starts with a refusal."""

import asyncio
import time
from contextlib import suppress

from transom.broker import Broker, LimitFound
from transom.store import Store, StoreUnavailable, model_limits
from transom.store.model_limits import ModelLimit
from transom.tasks import race

KEPT_SECONDS = 86_400
"""Nothing says when a limit is raised, so each is found afresh after this long."""
_SKEW_SECONDS = 60
"""By how much the clock of the worker that found a limit may be ahead of this one's."""


class Limits:
    """Those of one process alone, for a command that has no store."""

    def __init__(self) -> None:
        self._limits: dict[str, ModelLimit] = {}

    def get(self, subject: str) -> ModelLimit | None:
        """One that has more than its length left is from before the clock went back, and is found afresh."""
        limit = self._limits.get(subject)
        return limit if limit and 0 < limit.until - time.time() <= KEPT_SECONDS + _SKEW_SECONDS else None

    async def keep(self, limit: ModelLimit) -> None:
        self._limits[limit.subject] = limit


class SharedLimits(Limits):
    """A worker that misses word of one only finds it again by itself."""

    def __init__(self, store: Store, broker: Broker) -> None:
        super().__init__()
        self._store = store
        self._broker = broker

    async def keep(self, limit: ModelLimit) -> None:
        await super().keep(limit)
        with suppress(StoreUnavailable):
            await self._store.write(model_limits.put, limit)
            await self._broker.publish(LimitFound())

    async def load(self) -> None:
        with suppress(StoreUnavailable):
            self._limits |= {limit.subject: limit for limit in await self._store.read(model_limits.every)}

    async def follow(self) -> None:
        """Take up what other workers find, until cancelled."""
        found = asyncio.Event()

        async def load_when_told() -> None:
            while await found.wait():
                found.clear()
                await self.load()

        await race(self._broker.listen(LimitFound, lambda _: found.set()), load_when_told())
