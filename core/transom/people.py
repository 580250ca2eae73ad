"""People, the rooms that they talk in, and the one function that decides what they may use there."""

from dataclasses import dataclass

ADMIN, MEMBER = "admin", "member"


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    """As `events.person_id` spells it."""
    name: str
    roles: frozenset[str]


@dataclass(frozen=True, slots=True)
class Scope:
    """A set of readers: one person's DMs, a channel with its public threads, or a private thread."""

    name: str
    """Its memory and files are kept under this name."""
    direct: bool
    group: str = ""
    """Outside DMs, the chat that it is in, as `platform:chat`."""


@dataclass(frozen=True, slots=True)
class Resource:
    """Whom a profile, a tool, a command or a body of knowledge admits."""

    roles: frozenset[str] | None = None
    """None admits everyone, everywhere."""
    is_knowledge: bool = False
    """It is read, and so reaches everyone who reads the answer."""
    groups: frozenset[str] = frozenset()
    """For knowledge: the groups in which it may be used, as `platform:chat`."""


FOR_EVERYONE = Resource()
FOR_ADMINS = Resource(frozenset({ADMIN}))
OWNER_FILES = Resource(frozenset({ADMIN}), is_knowledge=True)
"""The workspace's root `USER.md`, and the right to change its root files."""


def may_use(person: Person, room: Scope, resource: Resource) -> bool:
    """What a person may do goes by their roles. Restricted knowledge enters a group only if it names that group."""
    if resource.roles is None:
        return True
    if resource.is_knowledge and not room.direct:
        return room.group in resource.groups
    return not person.roles.isdisjoint(resource.roles)


def built_in_roles(admin: bool) -> frozenset[str]:
    return frozenset({ADMIN, MEMBER} if admin else {MEMBER})
