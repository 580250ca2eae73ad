"""Who may talk, and how much."""

import time
from collections import deque

from transom.config import Config
from transom.config.platforms import Group, Platform
from transom.events import Event
from transom.options import Options
from transom.people import Person, built_in_roles
from transom.store import Tx, pairings
from transom.turns import Inbound, Purpose

TERMINAL = "terminal"
_MINUTE = 60


class Access:
    """One platform's rules. The terminal has no table: whoever sits at it is the owner."""

    def __init__(self, config: Config, platform: str) -> None:
        self.is_terminal = platform == TERMINAL
        self._platform = platform
        self._rules = Platform() if self.is_terminal else config.platforms[platform]

    def is_admin(self, user: str) -> bool:
        return self.is_terminal or user in self._rules.admins

    def person(self, event: Event) -> Person:
        """The event's sender, with the roles that they have now."""
        return Person(event.person, event.sender.name, built_in_roles(self.is_admin(event.sender.id)))

    def inbound(self, event: Event, options: Options, purpose: Purpose = "message") -> Inbound:
        """The event as it is stored, with its sender's role and its group's instructions as they are now."""
        return Inbound(event, options, self.is_admin(event.sender.id), purpose, self.group(event).instructions)

    def admits_group(self, event: Event) -> bool:
        return any(id in self._rules.allow_groups for id in (event.address.chat, *event.groups))

    def admits(self, tx: Tx, event: Event) -> bool:
        if not event.direct:
            return self.admits_group(event)
        user = event.sender.id
        return self.is_admin(user) or user in self._rules.allow_from or pairings.is_paired(tx, self._platform, user)

    def group(self, event: Event) -> Group:
        """The narrowest table that names this group, or the defaults."""
        named = (self._rules.groups.get(id) for id in (event.address.chat, *event.groups) if not event.direct)
        return next(filter(None, named), _NO_GROUP)


_NO_GROUP = Group()


class PerMinute:
    """Allows each key so many times in any minute; 0 allows everything."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._times: dict[str, deque[float]] = {}

    def has_room(self, key: str) -> bool:
        times = self._times.get(key, deque())
        return not self._limit or len(times) < self._limit or times[0] <= time.monotonic() - _MINUTE

    def count(self, key: str) -> None:
        if not self._limit:
            return
        now = time.monotonic()
        # Keys stand in order of last use, so those that have gone quiet are at the front.
        times = self._times.pop(key, None) or deque(maxlen=self._limit)
        while self._times and self._times[oldest := next(iter(self._times))][-1] < now - _MINUTE:
            del self._times[oldest]
        times.append(now)
        self._times[key] = times
