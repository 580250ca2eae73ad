"""Who may read a conversation in the console, and how much of it."""

from dataclasses import dataclass, replace

from transom.export import Item
from transom.reading import closed_elsewhere
from transom.store import Tx, audit, browsing
from transom.store.archive import HEARTBEAT_SESSION, Pinned, Said
from transom.transcript import Message
from transom.turns import Conversation
from transom_web.routing import Problem, Visit

WITHHELD = "[Not shown: it may hold what you are not allowed to read.]"


@dataclass(frozen=True, slots=True)
class Reading:
    conversation: Conversation
    closed: frozenset[str]
    """The collections that the reader may not use, or that may not be used where this was said."""
    only: str | None = None
    """The one person whose turns may be read, when that is not all of them."""
    is_audited: bool = False
    """It is allowed only because the reader is an admin."""

    def shown(self, item: Item) -> Item | None:
        """A heartbeat's steps are the operator's. What it reported is also among the conversation's own messages."""
        is_theirs = isinstance(item, Said | Pinned) and item.person == self.only
        if item.session == HEARTBEAT_SESSION or (self.only and not is_theirs):
            return None
        return replace(item, message=self._readable(item.message)) if isinstance(item, Said) else item

    def _readable(self, message: Message) -> Message:
        """In a group, a result or a quotation may hold other people's turns."""
        may_be_closed_since = not self.closed.issubset(message.known_collections)
        message = replace(message, known_collections=())
        if message.role == "tool" and (self.only or may_be_closed_since or self.closed & set(message.collections)):
            return replace(message, text=WITHHELD, sources=())
        if self.only:
            own_files = tuple(each for each in message.attached if not (each.speaker or each.user))
            message = replace(message, attached=own_files)
        if self.only or self.closed:
            message = replace(message, reasoning="")
        open_sources = tuple(
            each
            for each in message.sources
            if self.closed.isdisjoint(each.collections) and not (each.path and may_be_closed_since)
        )
        return replace(message, sources=open_sources)


async def open_conversation(visit: Visit, id: int) -> Reading:
    """One that may not be read looks like one that does not exist."""
    if reading := await visit.store.read(_reading, visit, id):
        return reading
    raise Problem(404, "There is no such conversation", "It was erased, or it is not yours to read.")


def _reading(tx: Tx, visit: Visit, id: int) -> Reading | None:
    here, person = browsing.conversation(tx, id), visit.person.id
    if here is None:
        return None
    closed = closed_elsewhere(visit.config, visit.person, here.room)
    if here.direct:
        return Reading(here, closed) if here.scope == person else None
    if visit.is_admin:
        return Reading(here, closed, is_audited=True)
    return Reading(here, closed, only=person) if browsing.has_turn_of(tx, id, person) else None


async def record(visit: Visit, action: audit.Action, *, place: str = "", detail: str = "") -> None:
    """Before anything is shown, so that what cannot be recorded is not read."""
    person = visit.person
    await visit.store.write(audit.record, action, person.id, name=person.name, place=place, detail=detail)
