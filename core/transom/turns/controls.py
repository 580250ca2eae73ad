"""The bot's messages that carry a turn's buttons. A press is matched to its turn here, and a spent one is removed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import bindparam, delete, select, update

from transom.conversations import conversations
from transom.conversations.tables import CONVERSATIONS
from transom.db.sql import upsert
from transom.db.store import Tx
from transom.events import Address
from transom.turns.records import Destination
from transom.turns.tables import CONTROLS, INBOX

Kind = Literal["progress", "reply"]
"""A line of progress is spent when its turn stops running, and goes altogether. A reply loses only its buttons."""

_k, _c, _i = CONTROLS.c, CONVERSATIONS.c, INBOX.c
_TURN_RUNS = select(_i.id).where(_i.id == _k.turn, _i.state == "running").correlate(CONTROLS).exists()
_SPENT = _k.spent | ((_k.kind == "progress") & ~_TURN_RUNS)
_TO_REMOVE = (
    select(_c.id, _c.platform, _c.chat, _c.thread, _c.direct, _k.message, _k.kind)
    .select_from(CONTROLS.join(CONVERSATIONS))
    .where(_SPENT, conversations.WITHIN_REACH)
)
_SPEND = update(CONTROLS).where(_k.conversation == bindparam("which"), _k.kind == "reply").values(spent=True)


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
    row = upsert(tx, CONTROLS).values(conversation=conversation, message=message, **values)
    tx.execute(row.on_conflict_do_update(index_elements=CONTROLS.primary_key.columns, set_=values))


def progress_of(tx: Tx, conversation: int, turn: int) -> str:
    return tx.scalar(select(_k.message).filter_by(conversation=conversation, turn=turn, kind="progress")) or ""


def target(tx: Tx, conversation: int, message: str) -> Target | None:
    """None once the message's buttons are spent."""
    query = select(_k.turn, _i.person, _i.session).join(INBOX, _i.id == _k.turn)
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
    tx.execute(delete(CONTROLS).filter_by(conversation=conversation, message=message))
