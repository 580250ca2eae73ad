"""What each platform last said of its people. The gateway keeps it current, and every process reads it."""

from collections.abc import Collection

from sqlalchemy import bindparam, func, select, union, update

from transom.db.codec import decode_or_none, encode
from transom.db.sql import NOW, upsert
from transom.db.store import Tx
from transom.events import person_id, split_person_id
from transom.identity.people import DEACTIVATED, Membership
from transom.identity.tables import API_KEYS, CONSOLE_SESSIONS, MEMBERSHIPS

FRESH_SECONDS = 180
REQUESTED = 0
"""When a record expires that has only been asked for."""

_m = MEMBERSHIPS.c
_BODY = select(_m.body).where(_m.person == bindparam("person"))
IS_DEACTIVATED = _m.body == encode(DEACTIVATED)
_WITH_CREDENTIALS = union(select(API_KEYS.c.person), select(CONSOLE_SESSIONS.c.person)).subquery()
_EXPIRY = func.coalesce(_m.expires_at, REQUESTED)
_OVERDUE_WITH_CREDENTIALS = (
    select(_WITH_CREDENTIALS.c.person)
    .outerjoin(MEMBERSHIPS, _m.person == _WITH_CREDENTIALS.c.person)
    .where(_WITH_CREDENTIALS.c.person.startswith(bindparam("prefix")), _EXPIRY <= NOW)
    .order_by(_EXPIRY)
    .limit(1)
)


def get(tx: Tx, person: str) -> Membership | None:
    """None if the platform has not been asked, or did not answer the last time."""
    body = tx.scalar(_BODY, {"person": person})
    return decode_or_none(Membership, body) if body else None


def is_current(tx: Tx, person: str, *, or_failed: bool) -> bool:
    """Whether the last lookup is too recent to repeat."""
    body = tx.scalar(_BODY.where(_m.expires_at > NOW), {"person": person})
    return body is not None and (or_failed or bool(body))


def put(tx: Tx, person: str, found: Membership | None, seconds: float) -> None:
    """A lookup that failed takes their groups away, but does not lift a deactivation."""
    if found is None and get(tx, person) == DEACTIVATED:
        found = DEACTIVATED
    values = {"body": encode(found) if found else "", "expires_at": NOW + seconds}
    row = upsert(tx, MEMBERSHIPS).values(person=person, platform=split_person_id(person)[0], **values)
    tx.execute(row.on_conflict_do_update(index_elements=[_m.person], set_=values))


def request(tx: Tx, person: str) -> None:
    """Have the gateway look up someone who has never written to it."""
    row = {"person": person, "platform": split_person_id(person)[0], "body": "", "expires_at": REQUESTED}
    tx.execute(upsert(tx, MEMBERSHIPS).values(row).on_conflict_do_nothing())


def expire(tx: Tx, platform: str, people: Collection[str] | None = None) -> list[str]:
    """Records hold until they are renewed. Return whose were still current."""
    current = update(MEMBERSHIPS).where(_m.platform == platform, _m.expires_at > NOW)
    chosen = current if people is None else current.where(_m.person.in_(people))
    return list(tx.scalars(chosen.values(expires_at=NOW).returning(_m.person)))


def most_overdue(tx: Tx, platform: str, *, of_anyone: bool) -> str | None:
    """Those with an API key or a console session come first, since no message of theirs prompts a lookup."""
    overdue = select(_m.person).where(_m.platform == platform, _m.expires_at <= (NOW if of_anyone else REQUESTED))
    person: str | None = tx.scalar(_OVERDUE_WITH_CREDENTIALS, {"prefix": person_id(platform, "")})
    return person or tx.scalar(overdue.order_by(_m.expires_at).limit(1))


def deactivated(tx: Tx) -> list[str]:
    return list(tx.scalars(select(_m.person).where(IS_DEACTIVATED).order_by(_m.person)))


def users_in(tx: Tx, platform: str, groups: Collection[str]) -> list[str]:
    """Of those who have been looked up, the user ids of everyone in any of these groups."""
    known = select(_m.person, _m.body).where(_m.platform == platform, _m.body != "")
    found = {person: decode_or_none(Membership, body) for person, body in tx.execute(known)}
    return [split_person_id(person)[1] for person, each in found.items() if each and each.groups.intersection(groups)]
