"""The ledgers of a conversation's last two turns, and its very last request."""

from dataclasses import replace

from sqlalchemy import bindparam, delete, func, insert, select, update

from transom.codec import decode, encode
from transom.ledger import Ledger
from transom.store import schema
from transom.store.database import Tx
from transom.store.sql import merge
from transom.turns import Conversation, Turn

_l, _r = schema.ledgers.c, schema.requests.c
_OURS = _l.conversation == bindparam("which")
_PREVIOUS = select(func.coalesce(func.max(_l.turn), 0)).where(_OURS, _l.turn < bindparam("which_turn"))
_MAKE_ROOM = delete(schema.ledgers).where(_OURS, _l.turn != _PREVIOUS.correlate(None).scalar_subquery())
_CONFIRM = update(schema.ledgers).where(_OURS, _l.turn == bindparam("which_turn"))


def save(tx: Tx, turn: Turn, ledger: Ledger, request: str) -> None:
    conversation = turn.conversation.id
    tx.execute(_MAKE_ROOM, {"which": conversation, "which_turn": turn.id})
    row = {"conversation": conversation, "at": ledger.at}
    tx.execute(insert(schema.ledgers), {**row, "turn": turn.id, "session": turn.session, "body": encode(ledger)})
    tx.execute(merge(tx.dialect.name, schema.requests), {**row, "body": request})


def confirm(tx: Tx, turn: Turn, reported: int, cached: int) -> bool:
    """Add the provider's own counts to the turn's ledger. False if it keeps none."""
    counts = {"which": turn.conversation.id, "which_turn": turn.id, "reported": reported, "cached": cached}
    return tx.execute(_CONFIRM, counts).rowcount > 0


def recent(tx: Tx, conversation: Conversation) -> list[Ledger]:
    """Those of the current session, newest first."""
    query = select(_l.body, _l.reported, _l.cached).filter_by(
        conversation=conversation.id, session=conversation.session
    )
    rows = tx.execute(query.order_by(_l.turn.desc()))
    return [replace(decode(Ledger, body), reported=reported, cached=cached) for body, reported, cached in rows]


def last_sent_at(tx: Tx, conversation: int) -> float:
    at: float | None = tx.scalar(select(func.max(_l.at)).where(_l.conversation == conversation))
    return at or 0


def request(tx: Tx, conversation: int) -> str | None:
    body: str | None = tx.scalar(select(_r.body).where(_r.conversation == conversation))
    return body
