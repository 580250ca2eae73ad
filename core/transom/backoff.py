"""How long to wait before trying again."""

import math
import time


class Backoff:
    """Pauses that double from `first` up to `longest`. A `first` of 0 is followed by one second.

    They start over after an attempt that lasted `reset_after` seconds, as a connection that held for a while does.
    """

    def __init__(self, first: float, longest: float, *, reset_after: float = math.inf) -> None:
        self._first, self._longest, self._reset_after = first, longest, reset_after
        self._next = first
        self._attempt_began = time.monotonic()

    def pause(self) -> float:
        """The seconds to wait, now that an attempt has failed."""
        now = time.monotonic()
        if now - self._attempt_began > self._reset_after:
            self.reset()
        pause = self._next
        self._next = min(2 * pause or 1, self._longest)
        self._attempt_began = now + pause
        return pause

    def reset(self) -> None:
        self._next = self._first
