"""Files in the database, where a process on any machine can reach them. Each belongs to one conversation."""

import time
from collections.abc import Collection
from secrets import token_hex

from sqlalchemy import insert, select

from transom.adapter import File
from transom.store import schema
from transom.store.database import Tx
from transom.text import storable_record

_b = schema.blobs.c


def new_id() -> str:
    return token_hex(8)


def put(tx: Tx, conversation: int, person: str, file: File, id: str = "", *, report: bool = False) -> str:
    """A `report` was made from the conversation, and so may hold anyone's words."""
    id, file = id or new_id(), storable_record(file)
    row = {"id": id, "conversation": conversation, "person": person, "name": file.name, "media_type": file.media_type}
    tx.execute(insert(schema.blobs), {**row, "report": report, "data": file.data, "at": time.time()})
    return id


def get(tx: Tx, conversation: int, ids: Collection[str]) -> dict[str, File]:
    """Those that have not been pruned."""
    if not ids:
        return {}
    query = select(_b.id, _b.name, _b.media_type, _b.data).where(_b.conversation == conversation, _b.id.in_(ids))
    return {id: File(*rest) for id, *rest in tx.execute(query)}
