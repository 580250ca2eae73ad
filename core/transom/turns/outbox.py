"""Replies that have yet to reach their platform. A row goes when its last part is posted."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, insert, select, update

from transom.conversations import conversations
from transom.conversations.tables import CONVERSATIONS
from transom.db.codec import decode_or_none, encode
from transom.db.store import Tx
from transom.events import Address
from transom.turns import turn_posts
from transom.turns.records import Destination, Reply
from transom.turns.tables import OUTBOX

_DAMAGED = "⚠️ My answer was damaged in the database before I could post it. /retry asks again."

_o, _c = OUTBOX.c, CONVERSATIONS.c
_NEXT = select(OUTBOX).where(_o.conversation == bindparam("conversation")).order_by(_o.id).limit(1)
UNDELIVERED = select(_c.id, _c.platform, _c.chat, _c.thread, _c.direct).where(
    _c.id.in_(select(_o.conversation)), conversations.WITHIN_REACH
)
_ADD = insert(OUTBOX)
_CHANGE = update(OUTBOX).where(_o.id == bindparam("which"))
_AT_PART = _CHANGE.where(_o.sent == bindparam("part"))
_DOUBT = _AT_PART.where(_o.in_doubt == bindparam("old"))
_REMOVE = delete(OUTBOX).where(_o.id == bindparam("which"))


@dataclass(frozen=True, slots=True)
class Pending:
    id: int
    turn: int
    """The turn whose draft this replaces, or 0."""
    reply: Reply
    sent: int
    """How many of its parts are out."""
    in_doubt: int
    """How often a gateway died while it was sending the next part."""
    drafts: tuple[str, ...]
    """The messages that its remaining parts are written over."""
    at: float


def add(tx: Tx, conversation: int, reply: Reply, turn: int = 0) -> None:
    row = {"conversation": conversation, "turn": turn, "person": reply.person}
    tx.execute(_ADD, {**row, "body": encode(reply), "at": time.time()})


def next_for(tx: Tx, conversation: int) -> Pending | None:
    if not (row := tx.execute(_NEXT, {"conversation": conversation}).first()):
        return None
    drafts = tuple(turn_posts.drafts(tx, row.turn)) if row.turn else ()
    reply = decode_or_none(Reply, row.body) or Reply(_DAMAGED, key=f"damaged{row.id}")
    return Pending(row.id, row.turn, reply, row.sent, row.in_doubt, drafts, row.at)


def begin(tx: Tx, pending: Pending) -> bool:
    """The next part is about to be sent. False if the row has changed since `pending` was read."""
    return _doubt(tx, pending, pending.in_doubt, pending.in_doubt + 1)


def back_out(tx: Tx, pending: Pending) -> None:
    """The part that was begun did not go out."""
    _doubt(tx, pending, pending.in_doubt + 1, pending.in_doubt)


def _doubt(tx: Tx, pending: Pending, old: int, new: int) -> bool:
    return tx.execute(_DOUBT, {"which": pending.id, "part": pending.sent, "old": old, "in_doubt": new}).rowcount > 0


def advance(tx: Tx, pending: Pending) -> None:
    """The next part is out. However late this comes, it never moves a reply back."""
    tx.execute(_AT_PART, {"which": pending.id, "part": pending.sent, "sent": pending.sent + 1, "in_doubt": 0})


def rewrite(tx: Tx, id: int, reply: Reply, *, sent: int) -> None:
    tx.execute(_CHANGE, {"which": id, "body": encode(reply), "sent": sent, "in_doubt": 0})


def remove(tx: Tx, id: int) -> None:
    tx.execute(_REMOVE, {"which": id})


def undelivered(tx: Tx, reach: Iterable[str]) -> list[Destination]:
    rows = tx.execute(UNDELIVERED, {"reach": list(reach)})
    return [Destination(id, Address(*address), direct) for id, *address, direct in rows]
