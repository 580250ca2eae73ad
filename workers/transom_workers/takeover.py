"""Taking a dead worker's turns before its leases run out.

It takes two signs: its connection to the broker has closed, and it has missed a renewal in the database. A frozen
worker gives only the second, and keeps its whole lease. Trouble with Redis gives only the first. If both mislead, the
fencing token still lets only one worker commit.
"""

import logging

from transom.broker import Broker
from transom.db import leases
from transom.db.renewal import RENEWALS_PER_LEASE
from transom.db.store import Store, Tx
from transom.tasks import BUSY_SWEEP_SECONDS
from transom.turns import claims

log = logging.getLogger(__name__)

_RENEWALS_OF_SILENCE = 1.5


class Takeover:
    def __init__(self, store: Store, broker: Broker, lease_seconds: float) -> None:
        self._store = store
        self._broker = broker
        self._silence = lease_seconds * _RENEWALS_OF_SILENCE / RENEWALS_PER_LEASE
        self._seconds_left = lease_seconds - self._silence
        self._disconnected: set[str] = set()

    async def check(self) -> float:
        """A worker must be disconnected at two checks in a row, so that it has had time to reconnect.

        Return the seconds until the next check. A worker that dies now may not count as silent before then.
        """
        before, self._disconnected = self._disconnected, set()
        self._disconnected = await self._broker.disconnected_workers()
        for worker in before & self._disconnected:
            if conversations := await self._store.write_urgently(self._free_if_silent, worker):
                log.warning("Worker %s is gone, so its %d turns are queued again.", worker, len(conversations))
            for conversation in conversations:
                await self._broker.enqueue(conversation)
        return BUSY_SWEEP_SECONDS if self._disconnected else self._silence

    def _free_if_silent(self, tx: Tx, worker: str) -> list[int]:
        is_silent = leases.release_if_ending(tx, leases.WORKER + worker, self._seconds_left)
        return claims.expire(tx, worker) if is_silent else []
