"""The bill: spend by day, person, group, profile and role. Unlike a conversation's usage, it is never erased."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal

from sqlalchemy import ColumnElement, case, delete, func, null, select

from transom.billing.spend import Spend, today
from transom.billing.tables import CHARGES
from transom.db.sql import merge
from transom.db.store import Tx
from transom.identity import accounts
from transom.identity.people import ADMIN, GUEST, MEMBER, NOBODY, Person, Scope
from transom.identity.tables import ACCOUNTS

Dimension = Literal["person", "group", "profile", "role", "day"]

ERASED = -2
"""In place of a person's id: whom an erased person's spend is charged to."""
ERASED_KEY = "(erased)"

_c = CHARGES.c
_FIGURES = [field.name for field in fields(Spend)]


@dataclass(frozen=True, slots=True)
class Filter:
    person: int | None = None
    first_day: int | None = None
    last_day: int | None = None


@dataclass(frozen=True, slots=True)
class Subtotal:
    keys: dict[Dimension, Any]
    """A DM's group is empty, and so is the profile of what the first release stored. A day is counted from 1970.

    A person is given as their `Account.key`.
    """
    name: str
    """The person's display name, if the bill is by person."""
    spend: Spend


def team(person: Person) -> str:
    """The configured roles, as `finance` or `finance+legal`, or else the built-in one. So no call counts twice."""
    configured = sorted(person.roles - {ADMIN, MEMBER, GUEST})
    return "+".join(configured) or next((role for role in (ADMIN, GUEST) if role in person.roles), MEMBER)


def record(tx: Tx, person: Person, room: Scope, profile: str, spend: Spend) -> None:
    key = {"day": today(), "person": person.id, "group": room.group, "profile": profile, "role": team(person)}
    tx.execute(merge(tx.dialect.name, CHARGES, add=True), key | asdict(spend))


def total(tx: Tx, wanted: Filter) -> Spend:
    return _spend(tx.execute(select(*_sums()).where(*_matching(wanted))).one())


def breakdown(
    tx: Tx,
    by: Sequence[Dimension],
    wanted: Filter,
    identify: Callable[[int], Person],
    *,
    limit: int | None = None,
    offset: int = 0,
) -> list[Subtotal]:
    """The costliest first, within each day if that is asked for.

    The first release recorded no roles. Its spend goes by those that `identify` gives a person's id now.
    """
    role = _role(tx, wanted, identify) if "role" in by else _c.role
    rows = select(*(role.label("role") if column is _c.role else column for column in _c))
    charged = rows.where(*_matching(wanted)).subquery()
    keys = [charged.c[dimension] for dimension in by]
    name = accounts.beside(charged.c.person, ACCOUNTS.c.name) if "person" in by else null()
    spelled = func.coalesce(func.nullif(accounts.beside(charged.c.person, accounts.KEY), ""), ERASED_KEY)
    shown = [case((key == NOBODY, ""), else_=spelled) if key is charged.c.person else key for key in keys]
    sums = {figure: func.sum(charged.c[figure]) for figure in _FIGURES}
    query = select(name, *shown, *sums.values()).select_from(charged).group_by(*keys)
    days = [charged.c.day] if "day" in by else []
    query = query.order_by(*days, sums["usd"].desc(), (sums["prompt"] + sums["output"]).desc(), *shown)
    return [
        Subtotal(dict(zip(by, values[: len(by)], strict=True)), name or "", _spend(values[len(by) :]))
        for name, *values in tx.execute(query.limit(limit).offset(offset))
    ]


def _role(tx: Tx, wanted: Filter, identify: Callable[[int], Person]) -> ColumnElement[str]:
    unrecorded = select(_c.person).where(_c.role == "", _c.person != ERASED, *_matching(wanted)).distinct()
    teams = {person: team(identify(person)) for person in tx.scalars(unrecorded).all()}
    return case((_c.role != "", _c.role), else_=case(teams, value=_c.person, else_="")) if teams else _c.role


def anonymise(tx: Tx, person: int) -> None:
    """Charge what a person spent to `ERASED`, which leaves every other total as it was."""
    theirs = tx.execute(delete(CHARGES).filter_by(person=person).returning(CHARGES)).all()
    if theirs:
        tx.execute(merge(tx.dialect.name, CHARGES, add=True), [r._asdict() | {"person": ERASED} for r in theirs])


def _matching(wanted: Filter) -> list[ColumnElement[bool]]:
    conditions = [_c.person == wanted.person] if wanted.person else []
    if wanted.first_day is not None:
        conditions.append(_c.day >= wanted.first_day)
    if wanted.last_day is not None:
        conditions.append(_c.day <= wanted.last_day)
    return conditions


def _sums() -> list[ColumnElement[Any]]:
    return [func.coalesce(func.sum(_c[figure]), 0) for figure in _FIGURES]


def _spend(sums: Sequence[Any]) -> Spend:
    """PostgreSQL sums whole numbers into decimals."""
    calls, prompt, output, cached, usd, estimated, unpriced = sums
    return Spend(int(calls), int(prompt), int(output), int(cached), float(usd), int(estimated), int(unpriced))
