"""The latest display names of the people in the audit log and the bill. Those keep only ids, and outlive an erasure."""

from sqlalchemy import select

from transom.store import schema
from transom.store.database import Tx
from transom.store.sql import merge


def put(tx: Tx, person: str, name: str) -> None:
    # Read first: a write would hold the row's lock, and this person's other turns would wait for it.
    if name and name != tx.scalar(select(schema.names.c.name).filter_by(person=person)):
        tx.execute(merge(tx.dialect.name, schema.names), {"person": person, "name": name})
