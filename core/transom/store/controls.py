"""The bot's messages that carry a turn's buttons. A press is matched to its turn here, and a spent one is removed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import bindparam, delete, select, update

from transom.events import Address
from transom.store import conversations, schema
from transom.store.database import Tx
from transom.store.sql import upsert
from transom.turns import Destination

Kind = Literal["progress", "reply"]
"""A line of progress is spent when its turn stops running, and goes altogether. A reply loses only its buttons."""

_k, _c, _i = schema.controls.c, schema.conversations.c, schema.inbox.c
_TURN_RUNS = select(_i.id).where(_i.id == _k.turn, _i.state == "running").correlate(schema.controls).exists()
_SPENT = _k.spent | ((_k.kind == "progress") & ~_TURN_RUNS)
_TO_REMOVE = (
    select(_c.id, _c.platform, _c.chat, _c.thread, _c.direct, _k.message, _k.kind)
    .select_from(schema.controls.join(schema.conversations))
    .where(_SPENT, conversations.WITHIN_REACH)
)
_SPEND = update(schema.controls).where(_k.conversation == bindparam("which"), _k.kind == "reply").values(spent=True)


@dataclass(frozen=True, slots=True)
class Control:
    to: Destination
    message: str
    kind: Kind


@dataclass(frozen=True, slots=True)
class Target:
    """The turn that a button is for."""

    turn: int
    person: str
    session: int


def add(tx: Tx, conversation: int, message: str, turn: int, kind: Kind) -> None:
    """A message that has been written over may be here already."""
    values = {"turn": turn, "kind": kind, "spent": False}
    row = upsert(tx, schema.controls).values(conversation=conversation, message=message, **values)
    tx.execute(row.on_conflict_do_update(index_elements=schema.controls.primary_key.columns, set_=values))


def progress_of(tx: Tx, conversation: int, turn: int) -> str:
    return tx.scalar(select(_k.message).filter_by(conversation=conversation, turn=turn, kind="progress")) or ""


def target(tx: Tx, conversation: int, message: str) -> Target | None:
    """None once the message's buttons are spent."""
    query = select(_k.turn, _i.person, _i.session).join(schema.inbox, _i.id == _k.turn)
    row = tx.execute(query.where(_k.conversation == conversation, _k.message == message, ~_SPENT)).first()
    return Target(*row) if row else None


def spend_replies(tx: Tx, conversation: int) -> None:
    """The conversation has moved on from whatever its replies so far have offered."""
    tx.execute(_SPEND, {"which": conversation})


def spent(tx: Tx, reach: Iterable[str]) -> list[Control]:
    return [
        Control(Destination(id, Address(*address), direct), message, kind)
        for id, *address, direct, message, kind in tx.execute(_TO_REMOVE, {"reach": list(reach)})
    ]


def remove(tx: Tx, conversation: int, message: str) -> None:
    tx.execute(delete(schema.controls).filter_by(conversation=conversation, message=message))
