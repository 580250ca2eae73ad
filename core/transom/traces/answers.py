"""The turns whose requests are kept, the chat's messages that carry their answers, and what people made of them."""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, Select, bindparam, delete, select, update

from transom.adapter import Verdict
from transom.conversations import conversations
from transom.conversations.tables import CONVERSATIONS
from transom.db import schema
from transom.db.sql import add_if_new, merge
from transom.db.store import Tx
from transom.events import Address
from transom.traces.records import Answer
from transom.traces.tables import ANSWER_POSTS, ANSWERS, FEEDBACK
from transom.turns.records import Conversation

_a, _c, _f, _p = ANSWERS.c, CONVERSATIONS.c, FEEDBACK.c, ANSWER_POSTS.c
_ANSWERS = select(CONVERSATIONS, _a.turn, _a.session.label("in_session"), _a.person, _a.shared, _a.at).join_from(
    ANSWERS, CONVERSATIONS
)
_IS_KEPT = select(_a.turn).where(_a.turn == bindparam("turn", type_=schema.Id))


@dataclass(frozen=True, slots=True)
class Disliked:
    id: int
    answer: Answer
    person: str
    """Who marked it."""
    at: float


def _answer(row: Row[*tuple[Any, ...]]) -> Answer:
    return Answer(row.turn, conversations.from_row(row), row.in_session, row.person, row.shared, row.at)


def _first(tx: Tx, query: Select[*tuple[Any, ...]]) -> Answer | None:
    row = tx.execute(query.limit(1)).first()
    return _answer(row) if row else None


def begin(tx: Tx, conversation: int, session: int, turn: int, person: str, at: float) -> None:
    """With each of a turn's requests. The first one counts."""
    row = {"turn": turn, "conversation": conversation, "session": session, "person": person, "at": at}
    tx.execute(add_if_new(tx.dialect.name, ANSWERS), row)


def get(tx: Tx, turn: int) -> Answer | None:
    return _first(tx, _ANSWERS.where(_a.turn == turn))


def latest(tx: Tx, here: Conversation, *, asked_by: str | None = None) -> Answer | None:
    """In the current session."""
    query = _ANSWERS.where(_a.conversation == here.id, _a.session == here.session).order_by(_a.turn.desc())
    return _first(tx, query.where(_a.person == asked_by) if asked_by else query)


def before(tx: Tx, answer: Answer) -> Answer | None:
    """The one before it in its session."""
    earlier = (_a.conversation == answer.conversation.id, _a.session == answer.session, _a.turn < answer.turn)
    return _first(tx, _ANSWERS.where(*earlier).order_by(_a.turn.desc()))


def note_post(tx: Tx, conversation: int, message_id: str, turn: int) -> None:
    """Remember a message of the chat that holds part of a turn's reply, if that turn called a model."""
    if tx.scalar(_IS_KEPT, {"turn": turn}):
        row = {"message": message_id, "conversation": conversation, "turn": turn}
        tx.execute(merge(tx.dialect.name, ANSWER_POSTS), row)


def posted_as(tx: Tx, address: Address, message_id: str) -> Answer | None:
    """It is looked for in the whole chat, because a reaction names no thread."""
    query = _ANSWERS.join(ANSWER_POSTS, _p.turn == _a.turn).where(_p.message == message_id)
    return _first(tx, query.where(_c.platform == address.platform, _c.chat == address.chat))


def share(tx: Tx, turn: int, shared: bool) -> None:
    tx.execute(update(ANSWERS).filter_by(turn=turn).values(shared=shared))


def rate(tx: Tx, turn: int, person: str, verdict: Verdict, message: str = "") -> None:
    """A person has one verdict on an answer: their latest. `message` is the one that they reacted to, if they did."""
    if verdicts(tx, turn).get(person) != verdict:
        take_back(tx, turn, person)
        row = {"turn": turn, "person": person, "verdict": verdict, "message": message, "at": time.time()}
        tx.execute(add_if_new(tx.dialect.name, FEEDBACK), row)


def take_back(tx: Tx, turn: int, person: str, verdict: Verdict | None = None) -> None:
    """With `verdict`, only if that is still theirs."""
    theirs = delete(FEEDBACK).filter_by(turn=turn, person=person)
    tx.execute(theirs.filter_by(verdict=verdict) if verdict else theirs)


def verdicts(tx: Tx, turn: int, *, on_message: str = "") -> dict[str, Verdict]:
    """By person. With `on_message`, only the reactions to that one."""
    query = select(_f.person, _f.verdict).filter_by(turn=turn)
    return dict(tx.execute(query.filter_by(message=on_message) if on_message else query).all())


def disliked(tx: Tx, *, before: int | None = None, limit: int = 50) -> list[Disliked]:
    """Newest first. `before` is the id of the last one on the page before."""
    marks = (_f.id.label("mark"), _f.person.label("marked_by"), _f.at.label("marked_at"))
    query = _ANSWERS.add_columns(*marks).join(FEEDBACK, _f.turn == _a.turn).where(_f.verdict == "down")
    query = query.where(_f.id < before) if before else query
    rows = tx.execute(query.order_by(_f.id.desc()).limit(limit))
    return [Disliked(row.mark, _answer(row), row.marked_by, row.marked_at) for row in rows]
