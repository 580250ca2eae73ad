"""Hooks' payloads as they came. They are blobs that a whole scope can read, so a thread finds its channel's."""

from sqlalchemy import select

from transom.conversations import blobs
from transom.conversations.tables import BLOBS, CONVERSATIONS
from transom.db.store import Tx
from transom.identity import scopes

PREFIX = "payload-"

_b, _c = BLOBS.c, CONVERSATIONS.c


def new_id() -> str:
    return PREFIX + blobs.new_id()


def get(tx: Tx, scope: str, id: str) -> str | None:
    query = select(_b.data).join_from(BLOBS, CONVERSATIONS).where(_b.id == id, _c.scope == scopes.id_of(scope))
    data: bytes | None = tx.scalar(query)
    return None if data is None else data.decode()
