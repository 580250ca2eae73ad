"""Accepted messages, from intake until they are answered. This is the durable queue; a broker only wakes workers.

    preparing ─▶ waiting ─▶ running ─▶ done, failed or stopped
                    ▲          │
                    └─ parked ◀┘       (until a command is approved)

An open question goes back to `preparing` while no gateway listens to a platform that would not report its deletion.
A row in state `command` waits for the gateway itself, and holds nothing up.
"""

import logging
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from sqlalchemy import ColumnElement, bindparam, case, delete, func, insert, literal_column, select, update

from transom.conversations import conversations
from transom.conversations.tables import CONVERSATIONS
from transom.db.codec import decode_or_none, encode
from transom.db.store import Tx
from transom.events import Address, Event
from transom.turns import outbox
from transom.turns.records import Conversation, Inbound, Reply
from transom.turns.tables import INBOX

log = logging.getLogger(__name__)

Outcome = Literal["done", "failed", "stopped"]
State = Literal["preparing", "waiting", "running", "parked", "command"] | Outcome

_DAMAGED = "A message was damaged in the database, so I cannot answer it. Send it again."

_CLOCK_SKEW_SECONDS = 300

_i = INBOX.c


def _states(*states: State) -> ColumnElement[bool]:
    # Spelled out, so that a prepared statement plans for the few open rows and not for the many finished ones.
    return _i.state.in_([literal_column(f"'{state}'") for state in states])


_UNANSWERED_STATES: tuple[State, ...] = ("preparing", "waiting", "running", "parked")
UNANSWERED = _states(*_UNANSWERED_STATES)
_OPEN_STATES = select(_i.state).where(
    _states(*_UNANSWERED_STATES, "command"), _i.conversation == bindparam("conversation")
)
_SEEN = select(_i.at).where(_i.key == bindparam("key"))
_DEPTH = (
    select(_i.state, func.count()).where(UNANSWERED, _i.conversation == bindparam("conversation")).group_by(_i.state)
)
_BACKLOG = select(func.count()).where(UNANSWERED)
_ADD = insert(INBOX).returning(_i.id)
_UNFINISHED = (
    select(_i.id, _i.conversation, _i.batch)
    .join(CONVERSATIONS)
    .where(_states("preparing", "command"), conversations.WITHIN_REACH)
    .order_by(_i.id)
)


@dataclass(frozen=True, slots=True)
class QueueDepth:
    """A conversation's unanswered messages."""

    preparing: int = 0
    waiting: int = 0
    running: int = 0
    parked: int = 0

    def __len__(self) -> int:
        return self.preparing + self.waiting + self.running + self.parked


@dataclass(frozen=True, slots=True)
class Unfinished:
    """A row that the gateway still has work to do on."""

    id: int
    conversation: int
    batch: str
    """Shared by the parts of an album or a split paste. Empty for a command."""


@dataclass(frozen=True, slots=True)
class Unanswered:
    id: int
    inbound: Inbound
    begun: bool

    def is_asked_by(self, person: str) -> bool:
        """Whether that person sent it. What a clock started in their name is not their request of the moment."""
        return self.inbound.event.person == person and self.inbound.purpose not in ("reminder", "heartbeat")


@dataclass(frozen=True, slots=True)
class Preparing:
    id: int
    inbound: Inbound
    batch: str
    at: float


def key(address: Address, message_id: str, bot_id: str = "") -> str:
    """Names a message. Where each bot numbers messages for itself, a new token starts the numbers afresh."""
    receiver = f"{address.platform}@{bot_id}" if bot_id else address.platform
    return f"{receiver}:{address.chat}:{message_id}"


def seen(tx: Tx, event: Event) -> bool:
    if tx.scalar(_SEEN, {"key": key(event.address, event.id, event.bot_id)}) is not None:
        return True
    # An older key names no bot. It can be this message's only if it was stored after the message was sent.
    stored_at = tx.scalar(_SEEN, {"key": key(event.address, event.id)}) if event.bot_id else None
    return stored_at is not None and (event.synthetic or event.sent_at <= stored_at + _CLOCK_SKEW_SECONDS)


def add(
    tx: Tx,
    conversation: Conversation,
    inbound: Inbound,
    state: State,
    *,
    behind: bool = False,
    batch: str = "",
    digest: str = "",
) -> int:
    """A row that is already finished keeps no text: it is there to recognise a redelivery."""
    row = {
        "conversation": conversation.id,
        "key": key(inbound.event.address, inbound.event.id, inbound.event.bot_id),
        "session": conversation.session,
        "person": inbound.event.person,
        "state": state,
        "body": "" if state == "done" else encode(inbound),
        "batch": batch,
        "digest": digest,
        "behind": behind,
        "at": time.time(),
    }
    id: int = tx.execute(_ADD, row).scalar_one()
    return id


def depth(tx: Tx, conversation: int) -> QueueDepth:
    return QueueDepth(**dict(tx.execute(_DEPTH, {"conversation": conversation}).all()))


def backlog(tx: Tx) -> int:
    return tx.execute(_BACKLOG).scalar_one()


def at_rest(tx: Tx, conversation: int) -> bool:
    """Whether nothing more will be said here until someone writes."""
    states = set(tx.scalars(_OPEN_STATES, {"conversation": conversation}))
    return "command" not in states and (not states or "parked" in states)


def outcome(tx: Tx, id: int) -> tuple[Outcome | None, str]:
    """How a row has ended, if it has, and the cause of a failure. One that was erased counts as stopped."""
    row = tx.execute(select(_i.state, _i.error).where(_i.id == id)).first()
    if row is None:
        return "stopped", ""
    return (row.state if row.state in get_args(Outcome) else None), row.error


def failed_turns(tx: Tx, conversation: int, since: float) -> int:
    failed = (_i.conversation == conversation, _i.state == "failed", _i.at >= since)
    return tx.execute(select(func.count(_i.turn.distinct())).where(*failed)).scalar_one()


def inbound(tx: Tx, id: int) -> Inbound | None:
    """None once the row is finished."""
    return decode_or_none(Inbound, tx.scalar(select(_i.body).where(_i.id == id)) or "")


def decode_or_fail(tx: Tx, conversation: int, id: int, body: str) -> Inbound | None:
    """A damaged row fails, and its chat is told, so that the rest can go on. Its body is kept, to be looked at."""
    if decoded := decode_or_none(Inbound, body):
        return decoded
    log.error("Row %d of the inbox cannot be decoded, and goes unanswered.", id)
    _fail(tx, conversation, _i.id == id, id, _DAMAGED)
    return None


def give_up(tx: Tx, row: Unfinished, cause: str) -> None:
    """Fail a command, or every part of a batch, that the gateway cannot finish."""
    conversations.lock(tx, row.conversation)
    parts = _i.batch == row.batch if row.batch else _i.id == row.id
    _fail(tx, row.conversation, parts & _states("preparing", "command"), row.id, cause)


def _fail(tx: Tx, conversation: int, rows: ColumnElement[bool], turn: int, cause: str) -> None:
    failing = update(INBOX).where(_i.conversation == conversation, rows)
    if tx.execute(failing.values(state="failed", turn=turn, error=cause)).rowcount:
        outbox.add(tx, conversation, Reply(f"⚠️ {cause}"), turn)


def unfinished(tx: Tx, reach: Iterable[str]) -> list[Unfinished]:
    return [Unfinished(*row) for row in tx.execute(_UNFINISHED, {"reach": list(reach)})]


def preparing(tx: Tx, conversation: int) -> list[Preparing]:
    query = select(_i.id, _i.body, _i.batch, _i.at).filter_by(state="preparing", conversation=conversation)
    return [
        Preparing(id, decoded, batch, at)
        for id, body, batch, at in tx.execute(query.order_by(_i.id)).all()
        if (decoded := decode_or_fail(tx, conversation, id, body))
    ]


def open_command(tx: Tx, row: Unfinished) -> Inbound | None:
    """None if another gateway has answered it."""
    body = tx.scalar(select(_i.body).filter_by(id=row.id, state="command"))
    return None if body is None else decode_or_fail(tx, row.conversation, row.id, body)


def release(tx: Tx, id: int, prepared: Inbound) -> None:
    """A row whose turn had begun before it was held back goes on with that turn."""
    state = case((_i.turn == 0, "waiting"), else_="running")
    tx.execute(update(INBOX).where(_i.id == id).values(state=state, body=encode(prepared)))


def close_command(tx: Tx, id: int) -> bool:
    """False if another gateway has answered it."""
    still = (_i.id == id, _i.state == "command")
    return tx.execute(update(INBOX).where(*still).values(state="done", body="")).rowcount > 0


def unanswered(tx: Tx, conversation: int) -> list[Unanswered]:
    """The open messages that have not been stopped."""
    query = select(_i.id, _i.body, _i.turn).where(UNANSWERED, _i.conversation == conversation, ~_i.stop)
    return [
        Unanswered(id, decoded, begun=bool(turn))
        for id, body, turn in tx.execute(query.order_by(_i.id))
        if (decoded := decode_or_none(Inbound, body))
    ]


def renumber(tx: Tx, id: int, session: int) -> int:
    """Give a waiting row the newest id, and return that."""
    row = tx.execute(delete(INBOX).where(_i.id == id).returning(INBOX)).one()
    kept = {name: value for name, value in row._asdict().items() if name != "id"}
    new_id: int = tx.execute(_ADD, kept | {"session": session}).scalar_one()
    return new_id


def stop(tx: Tx, conversation: int, *, turn: int | None = None, row: int | None = None) -> int:
    """Mark all open messages, one turn's or just one, to end unanswered. Return how many.

    Workers close them, so that each is written to the transcript in its place.
    """
    mine = [UNANSWERED, _i.conversation == conversation, ~_i.stop]
    if turn is not None:
        mine.append(_i.turn == turn)
    if row is not None:
        mine.append(_i.id == row)
    marked = tx.execute(update(INBOX).where(*mine).values(stop=True)).rowcount
    parked = (_i.state == "parked", _i.conversation == conversation, _i.stop)
    tx.execute(update(INBOX).where(*parked).values(state="running"))
    return marked


def stopped(tx: Tx, turns: Collection[int]) -> set[int]:
    return set(tx.scalars(select(_i.id).where(_i.id.in_(turns), _i.stop)))


def is_last_turn(tx: Tx, conversation: int, turn: int) -> bool:
    """Whether no other turn has followed it, or is about to."""
    later = (_i.conversation == conversation, UNANSWERED | (_i.turn > turn))
    return tx.scalar(select(_i.id).where(*later).limit(1)) is None


def unpark(tx: Tx, conversation: int, turn: int) -> None:
    conversations.lock(tx, conversation)
    parked = (_i.state == "parked", _i.conversation == conversation, _i.turn == turn)
    tx.execute(update(INBOX).where(*parked).values(state="running"))


def set_drafts(tx: Tx, turn: int, ids: Sequence[str]) -> None:
    """Remember the platform messages that show a turn's unfinished answer, for whichever gateway finishes it."""
    tx.execute(update(INBOX).where(_i.id == turn).values(drafts=" ".join(ids)))


def drafts_if_running(tx: Tx, turn: int) -> list[str] | None:
    ids = tx.scalar(select(_i.drafts).where(_i.id == turn, _i.state == "running"))
    return None if ids is None else str(ids).split()
