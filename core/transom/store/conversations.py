"""Conversations: their settings, and what was said in them to someone else."""

import json
import time
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, delete, false, func, insert, or_, select, update

from transom.codec import decode, encode
from transom.events import Address, Event, Remark, person_id
from transom.ledger import Calibration
from transom.store import schema
from transom.store.database import Tx
from transom.store.sql import upsert
from transom.turns import Conversation

MAX_OVERHEARD = 50
MAX_REMARK_CHARS = 2000

_c, _o = schema.conversations.c, schema.overheard.c
_Calibrations = dict[str, Calibration]
_AT = select(schema.conversations).where(
    _c.platform == bindparam("platform"), _c.chat == bindparam("chat"), _c.thread == bindparam("thread")
)
_LOCKED_AT = _AT.with_for_update()
_CHANGE = update(schema.conversations).where(_c.id == bindparam("which"))


def within(reach: Iterable[str]) -> ColumnElement[bool]:
    """The conversations that a process serves. Each entry is a platform, or `platform:chat`."""
    # No index covers this expression. Given one, SQLite would walk all of a platform's conversations in each sweep.
    platform = _c.platform + ""
    places = (place.partition(":") for place in reach)
    return or_(false(), *((platform == p) & (_c.chat == chat) if chat else platform == p for p, _, chat in places))


def from_row(row: Row[*tuple[Any, ...]]) -> Conversation:
    return Conversation(
        row.id,
        Address(row.platform, row.chat, row.thread),
        row.scope,
        row.direct,
        row.session,
        json.loads(row.settings),
        row.joined,
        row.stale,
        decode(_Calibrations, row.calibrations),
        tuple(row.groups.split()),
    )


def _place(address: Address) -> dict[str, str]:
    return {"platform": address.platform, "chat": address.chat, "thread": address.thread}


def find(tx: Tx, address: Address) -> Conversation | None:
    row = tx.execute(_AT, _place(address)).first()
    return from_row(row) if row else None


def get(tx: Tx, id: int) -> Conversation:
    return from_row(tx.execute(select(schema.conversations).where(_c.id == id)).one())


def lock(tx: Tx, id: int) -> None:
    """Every change to a conversation's queue takes this lock first, so none of them can miss or deadlock another."""
    tx.execute(select(_c.id).where(_c.id == id).with_for_update())


def enter(tx: Tx, address: Address, scope: str, direct: bool, *, private: bool = False) -> Conversation:
    """Find or create the conversation, and lock it. A `private` thread shares no scope with the rest of its chat."""
    place = _place(address)
    if not (row := tx.execute(_LOCKED_AT, place).first()):
        # A group that was given a new id keeps the scope that it had, also in topics opened since.
        sibling = select(_c.scope).filter_by(platform=address.platform, chat=address.chat, private=False).limit(1)
        new = upsert(tx, schema.conversations).values(scope=func.coalesce(sibling.scalar_subquery(), scope))
        tx.execute(new.on_conflict_do_nothing(), {**place, "direct": direct, "active_at": time.time()})
        row = tx.execute(_LOCKED_AT, place).one()
    if private and not row.private:  # It is new, or was stored before private threads were told apart.
        apart = {"which": row.id, "scope": scope, "private": True, "stale": True}
        row = tx.execute(_CHANGE.returning(schema.conversations), apart).one()
    return from_row(row)


def heard(tx: Tx, id: int, event: Event, *, joined: bool) -> None:
    latest = {} if event.synthetic else {"last_message": event.id}
    groups = " ".join(event.groups)
    tx.execute(_CHANGE, {"which": id, "active_at": time.time(), "joined": joined, "groups": groups, **latest})


def timezone_key(person: str) -> str:
    """The one setting that belongs to a person, and is erased with them."""
    return f"timezone:{person}"


def configure(tx: Tx, id: int, settings: Mapping[str, str]) -> None:
    tx.execute(_CHANGE, {"which": id, "settings": json.dumps(dict(settings))})


def set_stale(tx: Tx, id: int, stale: bool = True) -> None:
    tx.execute(_CHANGE, {"which": id, "stale": stale})


def calibrate(tx: Tx, id: int, calibrations: _Calibrations) -> None:
    tx.execute(_CHANGE, {"which": id, "calibrations": encode(calibrations, _Calibrations)})


def start_session(tx: Tx, id: int) -> None:
    tx.execute(update(schema.conversations).where(_c.id == id).values(session=_c.session + 1))
    tx.execute(delete(schema.overheard).where(_o.conversation == id))


def latest(tx: Tx, platform: str, limit: int) -> dict[Address, str]:
    query = select(_c.chat, _c.thread, _c.last_message).where(_c.platform == platform, _c.last_message != "")
    rows = tx.execute(query.order_by(_c.active_at.desc()).limit(limit))
    return {Address(platform, chat, thread): message for chat, thread, message in rows}


def move(tx: Tx, platform: str, old_chat: str, new_chat: str) -> None:
    other = schema.conversations.alias()
    taken = select(other.c.thread).where(other.c.platform == platform, other.c.chat == new_chat)
    old = (_c.platform == platform, _c.chat == old_chat, _c.thread.not_in(taken))
    tx.execute(update(schema.conversations).where(*old).values(chat=new_chat))


def overhear(tx: Tx, id: int, remark: Remark, person: str) -> None:
    if tx.scalar(select(_o.id).where(_o.conversation == id, _o.message == remark.id)):
        return
    row = {"conversation": id, "message": remark.id, "person": person, "speaker": remark.speaker}
    tx.execute(insert(schema.overheard), {**row, "text": remark.text[:MAX_REMARK_CHARS], "at": time.time()})
    kept = select(_o.id).where(_o.conversation == id).order_by(_o.id.desc()).limit(MAX_OVERHEARD)
    tx.execute(delete(schema.overheard).where(_o.conversation == id, _o.id.not_in(kept)))


def replace_overheard(tx: Tx, id: int, platform: str, remarks: list[Remark]) -> None:
    """Take the platform's own record of a thread. A long one keeps its opening message and its end."""
    people = dict(tx.execute(select(_o.message, _o.person).where(_o.conversation == id)).all())
    tx.execute(delete(schema.overheard).where(_o.conversation == id))
    for remark in remarks[:1] + remarks[1:][1 - MAX_OVERHEARD :]:
        overhear(tx, id, remark, person_id(platform, remark.user) if remark.user else people.get(remark.id, ""))


def overheard(tx: Tx, id: int) -> list[Remark]:
    query = select(_o.message, _o.speaker, _o.text).where(_o.conversation == id).order_by(_o.id)
    return [Remark(*row) for row in tx.execute(query)]
