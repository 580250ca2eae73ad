"""What each platform last said of its people. The gateway keeps it current, and every process reads it."""

import time

from sqlalchemy import bindparam, select, update

from transom.codec import decode_or_none, encode
from transom.events import split_person_id
from transom.people import Membership
from transom.store import schema
from transom.store.database import Tx
from transom.store.sql import merge, upsert

_m = schema.memberships.c
_BODY = select(_m.body).where(_m.person == bindparam("person"))


def get(tx: Tx, person: str) -> Membership | None:
    """None if the platform has not been asked, or did not answer the last time."""
    body = tx.scalar(_BODY, {"person": person})
    return decode_or_none(Membership, body) if body else None


def is_current(tx: Tx, person: str) -> bool:
    """Whether the last lookup, failed or not, is too recent to repeat."""
    return tx.scalar(select(_m.person).where(_m.person == person, _m.expires_at > time.time())) is not None


def put(tx: Tx, person: str, found: Membership | None, seconds: float) -> None:
    row = {"person": person, "platform": split_person_id(person)[0], "body": encode(found) if found else ""}
    tx.execute(merge(tx.dialect.name, schema.memberships), {**row, "expires_at": time.time() + seconds})


def request(tx: Tx, person: str) -> None:
    """Have the gateway look up someone who has never written to it."""
    row = {"person": person, "platform": split_person_id(person)[0], "body": "", "expires_at": 0}
    tx.execute(upsert(tx, schema.memberships).values(row).on_conflict_do_nothing())


def expire(tx: Tx, platform: str) -> None:
    tx.execute(update(schema.memberships).filter_by(platform=platform).values(expires_at=time.time()))


def most_overdue(tx: Tx, platform: str) -> str | None:
    overdue = select(_m.person).where(_m.platform == platform, _m.expires_at <= time.time())
    person: str | None = tx.scalar(overdue.order_by(_m.expires_at).limit(1))
    return person
