"""Locks that run out: the active gateway of each platform, live workers, and summaries under way."""

from dataclasses import dataclass
from functools import cache

from sqlalchemy import Executable, delete, select

from transom.db.schema import LEASES
from transom.db.sql import IN_SECONDS, NOW, insert_into
from transom.db.store import Tx

GATEWAY, WORKER, SUMMARY = "gateway:", "worker:", "summary:"

_l = LEASES.c


@dataclass(frozen=True, slots=True)
class Lease:
    holder: str
    note: str


def hold(tx: Tx, name: str, holder: str, seconds: float, note: str = "") -> bool:
    """Take or renew a lease. False while someone else has it."""
    lease = {"name": name, "holder": holder, "note": note, "seconds": seconds}
    return tx.execute(_hold(tx.dialect.name), lease).first() is not None


@cache
def _hold(dialect: str) -> Executable:
    new = insert_into(dialect, LEASES).values(until=IN_SECONDS)
    values = {name: new.excluded[name] for name in ("holder", "note", "until")}
    is_free = (_l.holder == new.excluded.holder) | (_l.until < NOW)
    return new.on_conflict_do_update(index_elements=[_l.name], set_=values, where=is_free).returning(_l.name)


def holder(tx: Tx, name: str) -> str | None:
    """Who has the lease, or let it run out without releasing it."""
    found: str | None = tx.scalar(select(_l.holder).where(_l.name == name))
    return found


def release(tx: Tx, name: str, holder: str) -> None:
    tx.execute(delete(LEASES).where(_l.name == name, _l.holder == holder))


def release_if_ending(tx: Tx, name: str, seconds: float) -> bool:
    """Release someone else's lease, provided that it has less than this left."""
    return tx.execute(delete(LEASES).where(_l.name == name, _l.until < NOW + seconds)).rowcount > 0


def live(tx: Tx, prefix: str) -> dict[str, Lease]:
    """By the rest of their names."""
    query = select(_l.name, _l.holder, _l.note).where(_l.name.startswith(prefix), _l.until > NOW)
    return {name.removeprefix(prefix): Lease(*rest) for name, *rest in tx.execute(query.order_by(_l.name))}
