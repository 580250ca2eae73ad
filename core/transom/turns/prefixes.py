"""The prefix of a running turn, for whichever worker goes on with it.

It is kept as a file of the conversation, so erasure and retention reach one that a turn has left behind.
"""

from sqlalchemy import delete

from transom.adapter import File
from transom.conversations import blobs
from transom.conversations.tables import BLOBS
from transom.db.store import Tx
from transom.turns.records import Turn

NAME = "turn-prefix"


def save(tx: Tx, turn: Turn, person: int, body: str) -> None:
    remove(tx, turn)
    blobs.put(tx, turn.conversation.id, person, File(NAME, "application/json", body.encode()), _id(turn), report=True)


def load(tx: Tx, turn: Turn) -> bytes | None:
    file = blobs.get(tx, turn.conversation.id, [_id(turn)]).get(_id(turn))
    return file.data if file else None


def remove(tx: Tx, turn: Turn) -> None:
    tx.execute(delete(BLOBS).filter_by(id=_id(turn)))


def _id(turn: Turn) -> str:
    return f"{NAME}:{turn.id}"
