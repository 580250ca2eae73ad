"""What each platform last said of its people. The gateway keeps it current, and every process reads it."""

import time
from collections.abc import Collection

from sqlalchemy import bindparam, select, update

from transom.codec import decode_or_none, encode
from transom.events import split_person_id
from transom.people import Membership
from transom.store import schema
from transom.store.database import Tx
from transom.store.sql import merge, upsert

REQUESTED = 0
"""When a record expires that has only been asked for."""

_m = schema.memberships.c
_BODY = select(_m.body).where(_m.person == bindparam("person"))


def get(tx: Tx, person: str) -> Membership | None:
    """None if the platform has not been asked, or did not answer the last time."""
    body = tx.scalar(_BODY, {"person": person})
    return decode_or_none(Membership, body) if body else None


def is_current(tx: Tx, person: str, *, or_failed: bool) -> bool:
    """Whether the last lookup is too recent to repeat."""
    body = tx.scalar(_BODY.where(_m.expires_at > time.time()), {"person": person})
    return body is not None and (or_failed or bool(body))


def put(tx: Tx, person: str, found: Membership | None, seconds: float) -> None:
    row = {"person": person, "platform": split_person_id(person)[0], "body": encode(found) if found else ""}
    tx.execute(merge(tx.dialect.name, schema.memberships), {**row, "expires_at": time.time() + seconds})


def request(tx: Tx, person: str) -> None:
    """Have the gateway look up someone who has never written to it."""
    row = {"person": person, "platform": split_person_id(person)[0], "body": "", "expires_at": REQUESTED}
    tx.execute(upsert(tx, schema.memberships).values(row).on_conflict_do_nothing())


def expire(tx: Tx, platform: str, people: Collection[str] | None = None) -> list[str]:
    """Records hold until they are renewed. Return whose were still current."""
    now = time.time()
    current = update(schema.memberships).where(_m.platform == platform, _m.expires_at > now)
    chosen = current if people is None else current.where(_m.person.in_(people))
    return list(tx.scalars(chosen.values(expires_at=now).returning(_m.person)))


def most_overdue(tx: Tx, platform: str, due: float) -> str | None:
    overdue = select(_m.person).where(_m.platform == platform, _m.expires_at <= due)
    person: str | None = tx.scalar(overdue.order_by(_m.expires_at).limit(1))
    return person


def users_in(tx: Tx, platform: str, groups: Collection[str]) -> list[str]:
    """Of those who have been looked up, the user ids of everyone in any of these groups."""
    known = select(_m.person, _m.body).where(_m.platform == platform, _m.body != "")
    found = {person: decode_or_none(Membership, body) for person, body in tx.execute(known)}
    return [split_person_id(person)[1] for person, each in found.items() if each and each.groups.intersection(groups)]
