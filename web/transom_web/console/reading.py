"""Who may read a conversation in the console, and how much of it."""

from dataclasses import dataclass, replace

from transom.conversations import browsing
from transom.conversations.archive import HEARTBEAT_SESSION, Pinned, Said, Summarised
from transom.conversations.export import Item
from transom.conversations.messages import Message
from transom.db.store import Tx
from transom.identity import audit
from transom.identity.redactor import WITHHELD, Redactor
from transom.identity.viewer import Viewer
from transom.knowledge import origins
from transom.turns.records import Conversation
from transom_web.routing import Problem, Visit

_OTHERS = "[Not shown: it may hold what others said in the group.]"


@dataclass(frozen=True, slots=True)
class Transcript:
    conversation: Conversation
    viewer: Viewer
    redactor: Redactor
    only: int | None = None
    """The one person whose turns may be read, when that is not all of them."""
    is_audited: bool = False
    """It is allowed only because the reader is an admin."""

    def shown(self, item: Item) -> Item | None:
        """A heartbeat's steps are the operator's. What it reported is also among the conversation's own messages."""
        is_theirs = isinstance(item, Said | Pinned) and item.person == self.only
        if item.session == HEARTBEAT_SESSION or (self.only and not is_theirs):
            return None
        if isinstance(item, Summarised) and self.redactor.hides(item.provenance, told=not self.viewer.outsider):
            return replace(item, text=WITHHELD)
        if not isinstance(item, Said):
            return item
        message = self.redactor.message(item.message, told=self.viewer.was_told(item.person))
        return replace(item, message=_without_others(message) if self.only else message)


def _without_others(message: Message) -> Message:
    """In a group, a result, a quotation or a model's reasoning may hold other people's turns."""
    if message.role == "tool":
        return replace(message, text=_OTHERS, sources=())
    own_files = tuple(each for each in message.attached if not (each.speaker or each.user))
    return replace(message, attached=own_files, reasoning="")


async def open_conversation(visit: Visit, id: int) -> Transcript:
    """One that may not be read looks like one that does not exist."""
    if reading := await visit.store.read(_reading, visit, id):
        return reading
    raise Problem(404, "There is no such conversation", "It was erased, or it is not yours to read.")


def _reading(tx: Tx, visit: Visit, id: int) -> Transcript | None:
    here, person = browsing.conversation(tx, id), visit.person.id
    if here is None:
        return None
    viewer = visit.config.context.rag.viewer_outside(visit.person, here.room)
    whole = Transcript(here, viewer, origins.redactor(tx, viewer))
    if here.direct:
        return whole if here.owner == person else None
    if visit.is_admin:
        return replace(whole, is_audited=True)
    return replace(whole, only=person) if browsing.has_turn_of(tx, id, person) else None


async def record(visit: Visit, action: audit.Action, *, place: str = "", detail: str = "") -> None:
    """Before anything is shown, so that what cannot be recorded is not read."""
    person = visit.person
    await visit.store.write(audit.record, action, person.account.key, place=place, detail=detail)
