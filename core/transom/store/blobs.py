"""Files in the database, where a process on any machine can reach them. Each belongs to one conversation."""

import time
from collections.abc import Collection
from secrets import token_hex

from sqlalchemy import delete, func, insert, select

from transom.adapter import File
from transom.errors import Refused
from transom.store import conversations, schema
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


def check_quota(tx: Tx, conversation: int, size: int, megabytes: float) -> None:
    """`Refused` unless the conversation's scope has room for `size` more bytes. No file is read to find out."""
    in_scope = conversations.same_scope(conversations.get(tx, conversation))
    used = tx.scalar(select(func.sum(func.length(_b.data))).where(_b.conversation.in_(in_scope))) or 0
    if used + size > megabytes * 2**20:
        raise Refused(
            f"The files stored for this chat would pass {megabytes:g} MB. "
            "Older ones expire in time, or an admin can raise limits.max_scope_mb."
        )


def get(tx: Tx, conversation: int, ids: Collection[str]) -> dict[str, File]:
    """Those that have not been pruned."""
    if not ids:
        return {}
    query = select(_b.id, _b.name, _b.media_type, _b.data).where(_b.conversation == conversation, _b.id.in_(ids))
    return {id: File(*rest) for id, *rest in tx.execute(query)}


def remove(tx: Tx, conversation: int, ids: Collection[str]) -> None:
    tx.execute(delete(schema.blobs).where(_b.conversation == conversation, _b.id.in_(ids)))
