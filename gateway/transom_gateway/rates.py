"""How often someone may do something."""

import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass, field

_MINUTE = 60


class PerMinute:
    """Allows each key so many things in any minute. Several threads may use it at once."""

    def __init__(self, limit: int = 0) -> None:
        """A limit of 0 allows everything."""
        self._limit = limit
        self._allowed: dict[str, dict[int, float]] = {}
        self._lock = threading.Lock()

    def allows(self, key: str, thing: Hashable = None, limit: int | None = None) -> bool:
        """Count one more if there is room. `limit` is this key's own, in place of the usual one.

        A `thing` counts once however often it is offered, as an event is when storing it has failed.
        """
        limit = self._limit if limit is None else limit
        if not limit:
            return True
        with self._lock:
            now = time.monotonic()
            mark = hash(now if thing is None else thing)
            self._forget_quiet_keys(now)
            recent = {each: at for each, at in self._allowed.get(key, {}).items() if at > now - _MINUTE}
            if thing is not None and mark in recent:
                return True
            if len(recent) >= limit:
                return False
            self._allowed.pop(key, None)
            self._allowed[key] = recent | {mark: now}
            return True

    def is_full(self, key: str, limit: int) -> bool:
        """Whether one more would be refused. This counts nothing."""
        with self._lock:
            since = time.monotonic() - _MINUTE
            return 0 < limit <= sum(at > since for at in self._allowed.get(key, {}).values())

    def _forget_quiet_keys(self, now: float) -> None:
        """Keys stand in order of last use, so those that have gone quiet are at the front."""
        while self._allowed:
            oldest = next(iter(self._allowed))
            if max(self._allowed[oldest].values()) > now - _MINUTE:
                return
            del self._allowed[oldest]


@dataclass(frozen=True, slots=True)
class Rates:
    """What each person has sent lately. A process's gateways share it, since one person can use several."""

    messages: PerMinute = field(default_factory=PerMinute)
    commands: PerMinute = field(default_factory=PerMinute)
    """Counted apart, so that someone who is being slowed down can still /stop."""
