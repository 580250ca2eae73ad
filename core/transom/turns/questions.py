"""Messages that change after they were accepted: edited, deleted, or joined by a forward.

A turn that has begun is never changed. It is stopped and retracted, and new rows of the inbox replace its own. The
new turn's answer is then written over the old one's.
"""

import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, bindparam, delete, func, insert, select, update

from transom.conversations import conversations, transcript
from transom.conversations.messages import View
from transom.conversations.tables import MESSAGES, SUMMARIES
from transom.db.codec import decode_or_none, encode
from transom.db.sql import upsert
from transom.db.store import Tx
from transom.traces import requests
from transom.traces.records import TracePart
from transom.turns import inbox
from transom.turns.records import Inbound
from transom.turns.tables import INBOX, OLD_QUESTIONS, OUTBOX

_i, _m, _s = INBOX.c, MESSAGES.c, SUMMARIES.c
_CHANGE = update(INBOX).where(_i.id == bindparam("which"))
_ANSWER = select(_i.answer, _i.replaced_by).where(_i.id == bindparam("turn"))
_COPIED = ("conversation", "key", "session", "person", "body", "digest", "stop")
_RELEASED = "replaced:"
_BY_NOTHING = -1
"""What replaces the turn of a message that was deleted."""


@dataclass(frozen=True, slots=True)
class Question:
    """A row of the inbox."""

    id: int
    conversation: int
    session: int
    turn: int
    """0 until a worker takes it up."""
    digest: str
    stopped: bool
    inbound: Inbound | None
    """None once it is finished."""


def _question(row: Row[*tuple[Any, ...]] | None) -> Question | None:
    if row is None:
        return None
    unanswered = row.state in ("preparing", "waiting", "running", "parked")
    inbound = decode_or_none(Inbound, row.body) if unanswered else None
    return Question(row.id, row.conversation, row.session, row.turn, row.digest, row.stop, inbound)


def find(tx: Tx, key: str) -> Question | None:
    """Locks its conversation, so that no worker takes it up or finishes it meanwhile."""
    if (conversation := tx.scalar(select(_i.conversation).where(_i.key == key))) is None:
        return None
    conversations.lock(tx, conversation)
    return _question(tx.execute(select(INBOX).where(_i.key == key)).first())


def latest(tx: Tx, conversation: int, person: str) -> Question | None:
    """Someone's last message that is a turn's, or will be."""
    theirs = select(INBOX).filter_by(conversation=conversation, person=person)
    return _question(
        tx.execute(theirs.where(inbox.UNANSWERED | (_i.turn != 0)).order_by(_i.id.desc()).limit(1)).first()
    )


def is_alone(tx: Tx, question: Question) -> bool:
    """Whether its turn answered no other message."""
    return (
        tx.scalar(select(func.count()).where(_i.conversation == question.conversation, _i.turn == question.turn)) == 1
    )


def has_begun_to_answer(tx: Tx, question: Question) -> bool:
    """Whether its turn has shown a draft or called a tool."""
    if not question.turn:
        return False
    own = select(func.count()).where(_m.conversation == question.conversation, _m.session == question.session)
    written = tx.execute(own.where(_m.turn == question.turn)).scalar_one()
    return written > 1 or bool(tx.scalar(select(_i.drafts).where(_i.id == question.turn)))


def take_back(tx: Tx, question: Question) -> int:
    """Put an unanswered message back to wait, with the rest of its turn. Return the id of its row from now on."""
    if not question.turn:
        return question.id
    mine = (inbox.UNANSWERED, _i.conversation == question.conversation, _i.turn == question.turn)
    copies = {}
    for row in tx.execute(select(INBOX).where(*mine).order_by(_i.id)).all():
        release_key(tx, row.id)
        kept = {name: getattr(row, name) for name in _COPIED}
        copy = insert(INBOX).values(**kept, state="waiting", batch=f"again:{question.turn}", at=time.time())
        copies[row.id] = tx.execute(copy.returning(_i.id)).scalar_one()
    tx.execute(update(INBOX).where(*mine).values(stop=True, state="running"))
    replace_turn(tx, question, by=min(copies.values()))
    return int(copies[question.id])


def release_key(tx: Tx, id: int) -> None:
    """Let another row stand for this one's message."""
    tx.execute(update(INBOX).where(_i.id == id).values(key=f"{_RELEASED}{id}"))


def replace_turn(tx: Tx, question: Question, *, by: int) -> None:
    supersede(tx, question.conversation, question.turn, by=by)
    if not tx.scalar(select(OUTBOX.c.id).filter_by(conversation=question.conversation, turn=question.turn)):
        pass_answer_on(tx, question.turn)


def supersede(tx: Tx, conversation: int, turn: int, *, by: int) -> None:
    """Take a turn out of the context, and note which one asks its questions from now on."""
    transcript.retract(tx, conversation, turn)
    tx.execute(update(INBOX).where(_i.id == turn).values(replaced_by=by))


def is_superseded(tx: Tx, turn: int) -> bool:
    return bool(tx.scalar(select(_i.replaced_by).where(_i.id == turn)))


def answering_turn(tx: Tx, question: Question) -> int:
    """The turn that holds a question now: its own, or that of its last `/retry`."""
    return _turns_that_asked(tx, question.conversation, question.turn)[-1]


def _turns_that_asked(tx: Tx, conversation: int, turn: int) -> list[int]:
    """Oldest first: those from before an edit, this one, and those of each `/retry`."""
    turns, before = [turn], select(_i.id).where(_i.conversation == conversation, _i.id < _i.replaced_by)
    while earlier := tx.scalar(before.where(_i.replaced_by == turns[0])):
        turns.insert(0, earlier)
    while (later := tx.scalar(select(_i.replaced_by).where(_i.id == turns[-1])) or 0) > turns[-1]:
        turns.append(later)
    return turns


def forget_answered(tx: Tx, question: Question) -> None:
    """Keep a deleted question, and what answered it, out of all requests."""
    turns = _turns_that_asked(tx, question.conversation, question.turn)
    if not is_superseded(tx, turns[-1]):  # A deletion may be reported twice.
        forget(tx, View(question.conversation, question.session), turns)
        supersede(tx, question.conversation, turns[-1], by=_BY_NOTHING)


def forget_unanswered(tx: Tx, question: Question) -> None:
    """Stop a deleted question's turn, if it has one, and let the turn's other questions be asked again."""
    turns = _turns_that_asked(tx, question.conversation, question.turn or question.id)
    withdraw(tx, take_back(tx, question))
    forget(tx, View(question.conversation, question.session), turns)


def keep_track_of(tx: Tx, ids: Collection[int]) -> None:
    """Note which turns asked the questions among these rows, before the rows are pruned."""
    asked = select(_i.key, _i.turn, _i.conversation, _i.session, _i.person).where(
        _i.id.in_(ids), _i.turn != 0, _i.digest != "", _i.replaced_by != _BY_NOTHING, ~_i.key.startswith(_RELEASED)
    )
    rows = [row._asdict() for row in tx.execute(asked)]
    where_replaced = _i.conversation.in_({row["conversation"] for row in rows}), _i.replaced_by > 0
    asked_again = {turn for pair in tx.execute(select(_i.id, _i.replaced_by).where(*where_replaced)) for turn in pair}
    again = [
        row | {"turn": turn}
        for row in rows
        if row["turn"] in asked_again
        for turn in _turns_that_asked(tx, row["conversation"], row["turn"])
    ]
    if rows:
        tx.execute(upsert(tx, OLD_QUESTIONS).on_conflict_do_nothing(), rows + again)


def forget_old(tx: Tx, key: str) -> None:
    """As `forget_answered`, for a message whose row has been pruned."""
    if rows := tx.execute(select(OLD_QUESTIONS).filter_by(key=key)).all():
        conversations.lock(tx, rows[0].conversation)
        tx.execute(delete(OLD_QUESTIONS).filter_by(key=key))
        forget(tx, View(rows[0].conversation, rows[0].session), [row.turn for row in rows])


def note_answer(tx: Tx, turn: int, message_id: str, *, first: bool) -> None:
    """Remember a platform message that holds part of a turn's latest reply."""
    if first:
        tx.execute(_CHANGE, {"which": turn, "answer": message_id})
    else:
        tx.execute(_CHANGE.values(answer=_i.answer + f" {message_id}"), {"which": turn})


def pass_answer_on(tx: Tx, turn: int) -> None:
    """Once a replaced turn's reply is out, its messages become the drafts of the turn that replaces it."""
    row = tx.execute(_ANSWER, {"turn": turn}).first()
    if row and row.answer and row.replaced_by:
        tx.execute(update(INBOX).where(_i.id == row.replaced_by, _i.drafts == "").values(drafts=row.answer))
        tx.execute(update(INBOX).where(_i.id == turn).values(answer=""))


def reword(tx: Tx, id: int, inbound: Inbound, digest: str) -> None:
    tx.execute(update(INBOX).where(_i.id == id).values(body=encode(inbound), digest=digest))


def withdraw(tx: Tx, id: int) -> None:
    """Close a waiting message so that no model and no transcript ever sees it."""
    tx.execute(update(INBOX).where(_i.id == id).values(state="done", body="", digest=""))


def gather_again(tx: Tx, id: int) -> str:
    """Hold a waiting message and its batch until more parts have been prepared. Return the batch."""
    row = tx.execute(select(_i.conversation, _i.batch).where(_i.id == id)).one()
    batch: str = row.batch or f"row:{id}"
    together = (_i.id == id) | ((_i.conversation == row.conversation) & (_i.batch == batch) & (_i.state == "waiting"))
    tx.execute(update(INBOX).where(together).values(state="preparing", batch=batch))
    return batch


def forget(tx: Tx, view: View, turns: Collection[int]) -> None:
    """Take the turns that asked it out of the context, the summaries and the kept requests."""
    in_session = (_m.conversation == view.conversation, _m.session == view.session)
    stored_at = dict(tx.execute(select(_m.id, _m.at).where(*in_session, _m.turn.in_(turns))).all())
    if not stored_at:  # No worker had recorded it, and so none had sent it.
        return
    for turn in turns:
        transcript.retract(tx, view.conversation, turn)
    conversations.set_stale(tx, view.conversation)

    first = min(stored_at)
    covering = (_s.conversation == view.conversation, _s.session == view.session, _s.through >= first)
    summarised_at = tx.scalar(select(func.min(_s.at)).where(*covering))
    tx.execute(update(SUMMARIES).where(*covering).values(undone=True))

    later = transcript.messages(tx, view, after=first)
    stored_at |= {each.id: each.at for each in transcript.drop_results(tx, later, "recall")}
    times, recalled_as = set(stored_at.values()), tuple(f" ({id})" for id in stored_at)

    def is_a_copy(part: TracePart) -> bool:
        if part.message:
            return part.at in times
        return part.entry.kind in ("recalled", "shared") and part.entry.label.endswith(recalled_as)

    requests.forget_turns(tx, view, turns, is_a_copy, summarised_at)
