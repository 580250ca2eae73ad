"""The latest display names of the people in the audit log and the bill. Those keep only ids, and outlive an erasure."""

from collections.abc import Collection

from sqlalchemy import bindparam, func, or_, select

from transom.db.sql import merge
from transom.db.store import Tx
from transom.events import person_id
from transom.identity.tables import NAMES

_n = NAMES.c
_NAME = select(_n.name).where(_n.person == bindparam("person"))


def put(tx: Tx, person: str, name: str) -> None:
    # Read first: a write would hold the row's lock, and this person's other turns would wait for it.
    if name and name != tx.scalar(_NAME, {"person": person}):
        tx.execute(merge(tx.dialect.name, NAMES), {"person": person, "name": name})


def of(tx: Tx, people: Collection[str]) -> dict[str, str]:
    """By id, for those who have one."""
    return dict(tx.execute(select(_n.person, _n.name).where(_n.person.in_(people))).all())


def page(tx: Tx, platform: str | None, containing: str, offset: int, limit: int) -> dict[str, str]:
    """By id, in the order of the names."""
    query = select(_n.person, _n.name).order_by(func.lower(_n.name), _n.person).offset(offset).limit(limit)
    if platform:
        query = query.where(_n.person.startswith(person_id(platform, "")))
    if containing:
        query = query.where(or_(*(each.icontains(containing, autoescape=True) for each in (_n.name, _n.person))))
    return dict(tx.execute(query).all())
