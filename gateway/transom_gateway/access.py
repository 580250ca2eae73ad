"""Who may talk, and how much."""

import time
from collections import deque

from transom.access import identify, may_talk, wanted_groups
from transom.config import Config
from transom.config.platforms import Group, Platform
from transom.events import Event, person_id
from transom.options import Options
from transom.people import ADMIN, Person
from transom.people import TERMINAL as TERMINAL
from transom.store import Tx, memberships, platform_rules
from transom.turns import Inbound, Purpose

_MINUTE = 60
_UNVERIFIED = "I could not check which groups you are in, so for now you lack what they give you."


class Access:
    """One platform's rules. The terminal has no table: whoever sits at it is the owner."""

    def __init__(self, config: Config, platform: str) -> None:
        self.is_terminal = platform == TERMINAL
        self._config = config
        self._platform = platform

    @property
    def rules(self) -> Platform:
        return Platform() if self.is_terminal else self._config.platforms[self._platform]

    @property
    def wanted_groups(self) -> frozenset[str]:
        return wanted_groups(self._config, self._platform, self.rules)

    @property
    def goes_by_membership(self) -> bool:
        """Whether the config names groups of people, or has roles that a guest might lack."""
        return bool(self.wanted_groups or (self.rules.has_guests and self._config.roles))

    def named_admins(self, tx: Tx) -> list[str]:
        """The user ids of the admins. One who is so only through a group is known once they have been looked up."""
        role = self._config.roles.get(ADMIN)
        entries = [*self.rules.admins, *(role.members_on(self._platform) if role else ())]
        users = [entry for entry in entries if not self.rules.is_group(entry)]
        if len(users) < len(entries):
            users += memberships.users_in(tx, self._platform, entries)
        people = {user: identify(tx, self._config, person_id(self._platform, user)) for user in users}
        return [user for user, person in people.items() if ADMIN in person.roles]

    def publish(self, tx: Tx) -> None:
        """Hand the rules to the workers. They may name groups that no lookup has asked about yet."""
        if not self.is_terminal:
            platform_rules.put(tx, self._platform, self.rules)
            memberships.expire(tx, self._platform)

    def person(self, tx: Tx, event: Event) -> Person:
        """The event's sender, with the roles that they have now."""
        return identify(tx, self._config, event.person, event.sender.name)

    def admits(self, person: Person, event: Event) -> bool:
        return may_talk(person, self.rules, event)

    def inbound(self, person: Person, event: Event, options: Options, purpose: Purpose = "message") -> Inbound:
        """The event as it is stored, with its group's instructions as they are now."""
        notices = (_UNVERIFIED,) if person.unverified else ()
        return Inbound(event, options, False, purpose, self.group(event).instructions, notices=notices).sent_by(person)

    def group(self, event: Event) -> Group:
        """The narrowest table that names this group, or the defaults."""
        return self.rules.groups.get(self.rules.group_id(event) or "", _NO_GROUP)


_NO_GROUP = Group()


class PerMinute:
    """Allows each key so many times in any minute; 0 allows everything."""

    def __init__(self, limit: int = 0) -> None:
        self._limit = limit
        self._times: dict[str, deque[float]] = {}

    def has_room(self, key: str, limit: int | None = None) -> bool:
        """`limit` is this key's own, in place of the usual one."""
        limit = self._limit if limit is None else limit
        times = self._times.get(key, deque())
        return not limit or len(times) < limit or times[-limit] <= time.monotonic() - _MINUTE

    def count(self, key: str) -> None:
        now = time.monotonic()
        # Keys stand in order of last use, so those that have gone quiet are at the front.
        times = self._times.pop(key, None) or deque()
        while self._times and self._times[oldest := next(iter(self._times))][-1] < now - _MINUTE:
            del self._times[oldest]
        while times and times[0] < now - _MINUTE:
            times.popleft()
        times.append(now)
        self._times[key] = times
