"""Who may read a conversation in the console, and how much of it."""

from dataclasses import dataclass, replace

from transom.export import Item
from transom.store import Tx, audit, browsing
from transom.store.archive import HEARTBEAT_SESSION, Pinned, Said
from transom.turns import Conversation
from transom_web.routing import Problem, Visit

WITHHELD = "[Not shown: it may hold what others said.]"


@dataclass(frozen=True, slots=True)
class Reading:
    conversation: Conversation
    only: str | None = None
    """The one person whose turns may be read, when that is not all of them."""
    is_audited: bool = False
    """It is allowed only because the reader is an admin."""

    def shown(self, item: Item) -> Item | None:
        """A heartbeat's steps are the operator's. What it reported is also among the conversation's own messages."""
        if item.session == HEARTBEAT_SESSION:
            return None
        if self.only is None:
            return item
        if not (isinstance(item, Said | Pinned) and item.person == self.only):
            return None
        if isinstance(item, Pinned):
            return item
        message = item.message
        own_files = tuple(each for each in message.attached if not (each.speaker or each.user))
        bare = replace(message, attached=own_files, reasoning="", thinking=())
        return replace(item, message=replace(bare, text=WITHHELD, sources=()) if message.role == "tool" else bare)


async def open_conversation(visit: Visit, id: int) -> Reading:
    """One that may not be read looks like one that does not exist."""
    if reading := await visit.store.read(_reading, visit, id):
        return reading
    raise Problem(404, "There is no such conversation", "It was erased, or it is not yours to read.")


def _reading(tx: Tx, visit: Visit, id: int) -> Reading | None:
    here, person = browsing.conversation(tx, id), visit.person.id
    if here is None:
        return None
    if here.direct:
        return Reading(here) if here.scope == person else None
    if visit.is_admin:
        return Reading(here, is_audited=True)
    return Reading(here, only=person) if browsing.has_turn_of(tx, id, person) else None


async def record(visit: Visit, action: audit.Action, *, place: str = "", detail: str = "") -> None:
    """Before anything is shown, so that what cannot be recorded is not read."""
    person = visit.person
    await visit.store.write(audit.record, action, person.id, name=person.name, place=place, detail=detail)
