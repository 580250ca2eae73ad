"""The whole record of a conversation, for export: every session, and what requests leave out."""

from dataclasses import dataclass

from sqlalchemy import Text, cast, func, select, tuple_

from transom.conversations import conversations
from transom.conversations.messages import Message
from transom.conversations.tables import CONVERSATIONS, MESSAGES, PINS, RETRACTIONS, SUMMARIES
from transom.db.codec import decode
from transom.db.store import Tx
from transom.events import Address
from transom.identity import accounts
from transom.knowledge.provenance import Provenance

HEARTBEAT_SESSION = 0

_c, _m, _r = CONVERSATIONS.c, MESSAGES.c, RETRACTIONS.c
_s, _p = SUMMARIES.c, PINS.c


@dataclass(frozen=True, slots=True)
class Listed:
    id: int
    address: Address
    scope: str
    messages: int
    active_at: float


@dataclass(frozen=True, slots=True)
class Said:
    id: int
    session: int
    turn: int
    person: int
    """Whose turn it was."""
    account: str
    """Their `Account.key`."""
    profile: str
    at: float
    retracted: bool
    message: Message


@dataclass(frozen=True, slots=True)
class Summarised:
    session: int
    through: int
    profile: str
    at: float
    undone: bool
    text: str
    provenance: Provenance


@dataclass(frozen=True, slots=True)
class Pinned:
    session: int
    person: int
    account: str
    text: str


def listing(tx: Tx) -> list[Listed]:
    """Every conversation that has a transcript, the most recently active first."""
    counts = select(_m.conversation, func.count().label("messages")).group_by(_m.conversation).subquery()
    query = select(_c.id, _c.platform, _c.chat, _c.thread, conversations.FOLDER, counts.c.messages, _c.active_at)
    query = query.join(counts, counts.c.conversation == _c.id)
    rows = tx.execute(query.order_by(_c.active_at.desc()))
    return [Listed(id, Address(platform, chat, thread), *rest) for id, platform, chat, thread, *rest in rows]


def find(tx: Tx, name: str) -> tuple[int, Address] | None:
    """By its number, or by `platform:chat` with or without `:thread`."""
    named = (cast(_c.id, Text) == name) | (_c.platform + ":" + _c.chat + ":" + _c.thread).in_([name, f"{name}:"])
    row = tx.execute(select(_c.id, _c.platform, _c.chat, _c.thread).where(named)).first()
    return (row.id, Address(row.platform, row.chat, row.thread)) if row else None


def page(tx: Tx, conversation: int, after: tuple[int, int], limit: int, *, person: int | None = None) -> list[Said]:
    """Session by session, and in time order within each. `after` is a session and a message's id."""
    retracted = select(_r.turn).where(_r.conversation == conversation, _r.turn == _m.turn).exists()
    query = select(
        _m.id,
        _m.session,
        _m.turn,
        _m.person,
        accounts.beside(_m.person, accounts.KEY),
        _m.profile,
        _m.at,
        retracted,
        _m.body,
    )
    query = query.where(_m.conversation == conversation).order_by(_m.session, _m.id).limit(limit)
    query = query.where(tuple_(_m.session, _m.id) > after)
    if person:
        query = query.where(_m.person == person)
    return [
        Said(id, session, turn, person, account, profile, at, gone, decode(Message, body))
        for id, session, turn, person, account, profile, at, gone, body in tx.execute(query)
    ]


def summaries(tx: Tx, conversation: int) -> list[Summarised]:
    query = select(SUMMARIES).filter_by(conversation=conversation).order_by(_s.id)
    return [
        Summarised(
            row.session, row.through, row.profile, row.at, row.undone, row.text, decode(Provenance, row.provenance)
        )
        for row in tx.execute(query)
    ]


def pins(tx: Tx, conversation: int) -> list[Pinned]:
    query = select(_p.session, _p.person, accounts.beside(_p.person, accounts.KEY), _p.text).filter_by(
        conversation=conversation
    )
    return [Pinned(*row) for row in tx.execute(query.order_by(_p.id))]
