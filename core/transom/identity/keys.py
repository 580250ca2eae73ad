"""API keys. Each belongs to a person, and only its hash is stored."""

import time
from dataclasses import dataclass
from secrets import token_hex

from sqlalchemy import ColumnElement, delete, insert, select

from transom.db.store import Tx
from transom.identity import accounts
from transom.identity.people import Account
from transom.identity.tables import ACCOUNTS, API_KEYS
from transom.text import digest

_k = API_KEYS.c
_a = ACCOUNTS.c
_KEYS = select(_a.platform, _a.user, _k.id, _k.person, _k.label, _k.ending, _k.at).where(_a.person == _k.person)


@dataclass(frozen=True, slots=True)
class Key:
    account: Account
    id: int
    person: int
    label: str
    ending: str
    """Its last characters, by which someone who has it can tell it from others."""
    at: float


def create(tx: Tx, account: Account, label: str = "") -> tuple[int, str]:
    """Return its number and the key itself, which has the shape that logs hide."""
    person = accounts.register(tx, account).person
    secret = f"sk-transom-{token_hex(24)}"
    row = {"digest": digest(secret), "person": person, "label": label, "ending": secret[-4:], "at": time.time()}
    return tx.execute(insert(API_KEYS).returning(_k.id), row).scalar_one(), secret


def find(tx: Tx, secret: str) -> Key | None:
    return next(iter(_matching(tx, _k.digest == digest(secret))), None)


def listing(tx: Tx) -> list[Key]:
    return _matching(tx)


def _matching(tx: Tx, *conditions: ColumnElement[bool]) -> list[Key]:
    rows = tx.execute(_KEYS.where(*conditions).order_by(_k.id))
    return [Key(Account(platform, user), *rest) for platform, user, *rest in rows]


def revoke(tx: Tx, id: int) -> None:
    tx.execute(delete(API_KEYS).where(_k.id == id))
