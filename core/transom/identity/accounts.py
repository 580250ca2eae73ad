"""Accounts, and the people whom they belong to. Other tables hold a person's id, and ask here who that is."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, delete, exists, func, insert, or_, select, tuple_, update

from transom.db.sql import add_if_new
from transom.db.store import Tx
from transom.identity.people import NOBODY, UNKNOWN, Account, Membership
from transom.identity.tables import ACCOUNTS, PAIRINGS, PEOPLE

_a, _p = ACCOUNTS.c, PAIRINGS.c
KEY = _a.platform + Account("", "").key + _a.user
"""`Account.key`, in SQL."""

_IS_PAIRED = exists().where(_p.platform == _a.platform, _p.user == _a.user, _p.approved)
_ALL = select(ACCOUNTS, _IS_PAIRED.label("paired"))
_ONE = _ALL.where(_a.platform == bindparam("platform"), _a.user == bindparam("user"))
# The lock keeps an erasure or a pruning from deleting someone whose id is about to be stored.
_ONE_HELD = _ONE.with_for_update(read=True, key_share=True)


@dataclass(frozen=True, slots=True)
class Known:
    """What is stored of an account."""

    person: int
    account: Account
    name: str = ""
    """Its latest display name. Empty until it has written to the bot."""
    membership: Membership | None = None
    """None if its platform has not been asked, or did not answer the last time."""
    paired: bool = False


def _known(row: Row[*tuple[Any, ...]]) -> Known:
    membership = None if row.groups is None else Membership(frozenset(row.groups.split()), row.guest, not row.active)
    return Known(row.person, Account(row.platform, row.user), row.name, membership, row.paired)


def _columns(account: Account) -> dict[str, str]:
    return {"platform": account.platform, "user": account.user}


def matches(account: Account) -> ColumnElement[bool]:
    return (_a.platform == account.platform) & (_a.user == account.user)


def find(tx: Tx, account: Account) -> Known:
    """An account that has no row belongs to the person `UNKNOWN`."""
    row = tx.execute(_ONE, _columns(account)).first()
    return _known(row) if row else Known(UNKNOWN, account)


def register(tx: Tx, account: Account, name: str = "") -> Known:
    """Find an account, or add it with a new person, and note its name. With nothing new, that is one statement."""
    while not (row := tx.execute(_ONE_HELD, _columns(account)).first()):
        person = tx.execute(insert(PEOPLE).returning(PEOPLE.c.id)).scalar_one()
        new = {**_columns(account), "person": person, "name": name}
        if not tx.execute(add_if_new(tx.dialect.name, ACCOUNTS), new, execution_options=_COUNTED).rowcount:
            tx.execute(delete(PEOPLE).filter_by(id=person))  # Another process was first.
    if name and name != row.name:
        tx.execute(update(ACCOUNTS).where(matches(account)).values(name=name))
    return replace(_known(row), name=name or row.name)


_COUNTED = {"preserve_rowcount": True}


def register_writers(tx: Tx, platform: str, users: Iterable[str]) -> dict[str, int]:
    """The people who wrote some messages, by user id. An empty one, where the platform does not say, is `NOBODY`."""
    wanted, people = sorted(set(users) - {""}), {"": NOBODY}
    if wanted:
        theirs = select(_a.user, _a.person).where(_a.platform == platform, _a.user.in_(wanted))
        people |= dict(tx.execute(theirs.with_for_update(read=True, key_share=True)).all())
    return people | {user: register(tx, Account(platform, user)).person for user in wanted if user not in people}


def of_people(tx: Tx, people: Collection[int]) -> dict[int, Known]:
    """An account of each of these people. Someone who was erased has none."""
    return {row.person: _known(row) for row in tx.execute(_ALL.where(_a.person.in_(people)))}


def key_of(tx: Tx, person: int) -> str:
    """How the audit log names a person. Empty if they have no account."""
    return tx.scalar(select(KEY).where(_a.person == person)) or ""


def beside(person: ColumnElement[int], value: ColumnElement[str]) -> ColumnElement[str]:
    """For a query's columns: a value of the account of the person whom a row refers to, or an empty one."""
    return func.coalesce(select(value).where(_a.person == person).correlate_except(ACCOUNTS).scalar_subquery(), "")


def names(tx: Tx, keys: Iterable[str]) -> dict[str, str]:
    """The display names of those who have one, by `Account.key`."""
    wanted = [(account.platform, account.user) for account in map(Account.from_key, set(keys))]
    return dict(tx.execute(select(KEY, _a.name).where(tuple_(_a.platform, _a.user).in_(wanted), _a.name != "")).all())


def page(tx: Tx, platform: str | None, containing: str, offset: int, limit: int) -> list[Known]:
    """The accounts that have a name, in the order of their names."""
    query = _ALL.where(_a.name != "").order_by(func.lower(_a.name), _a.platform, _a.user).offset(offset).limit(limit)
    if platform:
        query = query.where(_a.platform == platform)
    if containing:
        query = query.where(or_(*(each.icontains(containing, autoescape=True) for each in (_a.name, KEY))))
    return [_known(row) for row in tx.execute(query)]


def deactivated(tx: Tx) -> list[Known]:
    return [_known(row) for row in tx.execute(_ALL.where(~_a.active).order_by(_a.platform, _a.user))]
