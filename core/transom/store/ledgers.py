"""The ledgers of a conversation's latest turns, from their kept requests."""

from sqlalchemy import select

from transom.kept import KeptRequest
from transom.ledger import Ledger
from transom.store import requests, schema
from transom.store.database import Tx
from transom.turns import Conversation

_a, _r = schema.answers.c, schema.kept_requests.c


def last_requests(tx: Tx, conversation: Conversation, turns: int = 2) -> list[KeptRequest]:
    """The last of each of the current session's latest turns, newest first."""
    latest = select(_a.turn).filter_by(conversation=conversation.id, session=conversation.session)
    found = (requests.of_turn(tx, turn) for turn in tx.scalars(latest.order_by(_a.turn.desc()).limit(turns)).all())
    return [sent[-1] for sent in found if sent]


def recent(tx: Tx, conversation: Conversation, turns: int = 2) -> list[Ledger]:
    """Newest first."""
    return [requests.ledger_of(each, requests.parts_of(tx, each)) for each in last_requests(tx, conversation, turns)]


def last_sent(tx: Tx, conversation: Conversation) -> int:
    """The id of the current session's newest request, or 0."""
    ours = select(_r.id).join(schema.answers).where(_a.conversation == conversation.id)
    newest = ours.where(_a.session == conversation.session).order_by(_a.turn.desc(), _r.id.desc())
    return tx.scalar(newest.limit(1)) or 0


def last_body(tx: Tx, conversation: Conversation) -> str | None:
    return next((requests.body_of(tx, each) for each in last_requests(tx, conversation, 1)), None)
