"""API keys. Each belongs to a person, and only its hash is kept."""

import time
from dataclasses import dataclass
from secrets import token_hex

from sqlalchemy import delete, func, insert, select

from transom.db.store import Tx
from transom.identity.tables import API_KEYS, NAMES
from transom.text import digest

_k = API_KEYS.c
_KEYS = select(_k.id, _k.person, func.coalesce(NAMES.c.name, ""), _k.label, _k.ending, _k.at).outerjoin(
    NAMES, NAMES.c.person == _k.person
)


@dataclass(frozen=True, slots=True)
class Key:
    id: int
    person: str
    name: str
    """Its holder's display name, if that is known."""
    label: str
    ending: str
    """Its last characters, by which someone who has it can tell it from others."""
    at: float


def create(tx: Tx, person: str, label: str = "") -> tuple[int, str]:
    """Return its number and the key itself, which has the shape that logs hide."""
    secret = f"sk-transom-{token_hex(24)}"
    row = {"digest": digest(secret), "person": person, "label": label, "ending": secret[-4:], "at": time.time()}
    return tx.execute(insert(API_KEYS).returning(_k.id), row).scalar_one(), secret


def find(tx: Tx, secret: str) -> Key | None:
    row = tx.execute(_KEYS.where(_k.digest == digest(secret))).first()
    return Key(*row) if row else None


def listing(tx: Tx) -> list[Key]:
    return [Key(*row) for row in tx.execute(_KEYS.order_by(_k.id))]


def revoke(tx: Tx, id: int) -> None:
    tx.execute(delete(API_KEYS).where(_k.id == id))
