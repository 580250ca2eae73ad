"""Rate limits, both on what people send and on what is sent to platforms."""

import threading
import time
from collections.abc import Hashable

from cachetools import TTLCache
from pyrate_limiter import Rate, TokenBucket

from transom.broker import Broker

_MINUTE = 60
_MOST_KEYS = 100_000
_ALGORITHM = TokenBucket()


class Bucket:
    """Allows `burst` calls at once, and then one each `interval`. An interval of 0 allows everything."""

    def __init__(self, interval: float, burst: int) -> None:
        self.closed_until = 0.0
        """The end of a pause that the other side has asked for."""
        self._burst = burst
        # The library counts in whole milliseconds, which would round a short interval badly.
        self._rates = [Rate(1000, round(interval * 1_000_000), burst)] if interval else []
        self._state = _ALGORITHM.initial(self._rates)

    def delay(self, now: float, spare: int = 0) -> float:
        """How long until a call may go that leaves `spare` more in the bucket."""
        _, decision = _ALGORITHM.step(self._rates, self._state, int(now * 1000), min(1 + spare, self._burst))
        return max((decision.retry_after_ms or 0) / 1000, self.closed_until - now)

    def take(self, now: float) -> bool:
        """Count a call, if there is room for it."""
        self._state, decision = _ALGORITHM.step(self._rates, self._state, int(now * 1000), 1)
        return decision.allowed

    def is_unused(self, now: float) -> bool:
        return not self.delay(now, spare=self._burst)


class PerMinute:
    """Allows each key so many things at once, and then so many a minute. Several threads may use it."""

    def __init__(self, limit: int = 0, broker: Broker | None = None) -> None:
        """A limit of 0 allows everything. With a broker, what other processes have allowed counts too."""
        self._limit = limit
        self._broker = broker
        self._buckets: TTLCache[tuple[str, int], Bucket] = TTLCache(_MOST_KEYS, _MINUTE)
        self._counted: TTLCache[int, None] = TTLCache(_MOST_KEYS, _MINUTE)
        self._lock = threading.Lock()

    def allows(self, key: str, thing: Hashable = None, limit: int | None = None) -> bool:
        """Count one more if there is room. `limit` is this key's own, in place of the usual one.

        A `thing` counts once however often it is offered, as an event is when storing it has failed.
        """
        limit = self._limit if limit is None else limit
        if not limit:
            return True
        mark = hash((key, thing))
        with self._lock:
            if thing is not None and mark in self._counted:
                return True
            bucket = self._buckets[key, limit] = self._buckets.get((key, limit)) or Bucket(_MINUTE / limit, limit)
            if not bucket.take(time.monotonic()):
                return False
        if self._broker and not self._broker.is_within_rate(key, limit):
            return False
        with self._lock:
            self._counted[mark] = None
        return True

    def is_full(self, key: str, limit: int) -> bool:
        """Whether this process alone has seen enough to refuse one more. This counts nothing, and never waits."""
        with self._lock:
            bucket = self._buckets.get((key, limit))
            return bool(bucket and bucket.delay(time.monotonic()))
