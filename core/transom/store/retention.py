"""Pruning, so that only transcripts grow. On SQLite every write waits for it, so each step is kept short."""

from typing import get_args

from sqlalchemy import ColumnElement, Table, delete, exists, select, tuple_

from transom.config import Config
from transom.store import channels, inbox, memberships, questions, schema, search_schema
from transom.store.archive import HEARTBEAT_SESSION
from transom.store.database import Tx

USAGE_DAYS = 400
BATCH = 2000

_DAY = 86_400
# Rows that are large, or that take others with them.
_SMALL_BATCHES = {schema.blobs: 20, schema.answers: 200, schema.request_parts: 500, schema.conversations: 200}
_OPEN = get_args(get_args(inbox.State)[0])

_c, _i, _m, _r = schema.conversations.c, schema.inbox.c, schema.messages.c, schema.retractions.c
_OPEN_TURNS = select(_i.id).where(inbox.UNANSWERED)


def prune(tx: Tx, config: Config, now: float) -> bool:
    """Delete a batch of what has had its time, and return whether there may be more."""
    keep, today = config.retention, int(now // _DAY)
    # A heartbeat's row is what keeps it from firing twice in its interval.
    queue = now - max(keep.queue_days * _DAY, config.heartbeat.interval_minutes * 60)
    requests = now - (keep.request_days or keep.ledger_days) * _DAY
    expired: dict[Table, ColumnElement[bool]] = {
        schema.approvals: schema.approvals.c.turn.not_in(_OPEN_TURNS),
        schema.controls: ~exists().where(_i.id == schema.controls.c.turn).correlate(schema.controls),
        schema.answers: schema.answers.c.at < requests,
        schema.request_parts: schema.request_parts.c.day < int(requests // _DAY),
        schema.overheard: schema.overheard.c.at < now - keep.ledger_days * _DAY,
        schema.blobs: schema.blobs.c.at < now - keep.attachment_days * _DAY,
        schema.usage: schema.usage.c.day < today - USAGE_DAYS,
        schema.charges: schema.charges.c.day < today - USAGE_DAYS,
        schema.audit: schema.audit.c.at < now - keep.audit_days * _DAY,
        schema.names: _unmentioned(),
        schema.processes: schema.processes.c.until < now - _DAY,
        schema.budgets: schema.budgets.c.day < today - 1,
        schema.leases: schema.leases.c.until < now - _DAY,
        schema.cooldowns: schema.cooldowns.c.until < now - 30 * _DAY,  # A count of failures outlasts a rare heartbeat.
        schema.model_limits: schema.model_limits.c.until < now,
        schema.console_sessions: schema.console_sessions.c.expires_at < now,
        schema.marks: schema.marks.c.until < now - _DAY,
        schema.memberships: _unused_memberships(now - 30 * _DAY),
        schema.pairings: ~schema.pairings.c.approved & (schema.pairings.c.expires_at < now),
        search_schema.passages: _of_closed_sessions(now - _DAY),
        schema.origins: schema.origins.c.scope.not_in(select(_c.scope)),
        schema.conversations: _empty_since(queue, config.heartbeat.deliver_to),
    }
    return any(
        [
            _delete_heartbeats(tx, queue),
            _delete_finished(tx, queue),
            channels.prune(tx, now),
            *(_delete(tx, table, where) for table, where in expired.items()),
        ]
    )


def _unused_memberships(before: float) -> ColumnElement[bool]:
    """A request stays until it is answered, and a deactivation until it is lifted."""
    expires_at = schema.memberships.c.expires_at
    return (expires_at > memberships.REQUESTED) & (expires_at <= before) & ~memberships.IS_DEACTIVATED


def _unmentioned() -> ColumnElement[bool]:
    person = schema.names.c.person
    in_log = exists().where(schema.audit.c.actor == person).correlate(schema.names)
    return ~in_log & person.not_in(select(schema.charges.c.person))


def _delete_finished(tx: Tx, before: float) -> bool:
    """Ids rise with time, so only the oldest rows need be read."""
    # Asked for the finished states, SQLite would go by the index on state, and then sort every such row.
    oldest = select(_i.id, _i.at).where(_i.state.not_in(_OPEN)).order_by(_i.id).limit(BATCH).subquery()
    expired = select(_i.id).where(_i.id.in_(select(oldest.c.id).where(oldest.c.at < before)))
    ids = tx.scalars(expired.with_for_update(skip_locked=True)).all()
    if ids:
        questions.keep_track_of(tx, ids)
        tx.execute(delete(schema.inbox).where(_i.id.in_(ids)))
    return len(ids) == BATCH


def _of_closed_sessions(since: float) -> ColumnElement[bool]:
    """Nothing is recalled from before a `/new`, which leaves its conversation active."""
    closed = select(_m.id).join(schema.conversations).where(_c.active_at > since, _m.session < _c.session)
    recent = select(_c.id).where(_c.active_at > since, _c.session > 1).correlate(None)
    return search_schema.passages.c.message.in_(closed.where(_c.id.in_(recent)))


def _empty_since(time: float, heartbeat: str | None) -> ColumnElement[bool]:
    """A stranger's DM, or a thread that was only overheard. A chat that was heard keeps its place to catch up from."""
    holders = (schema.messages, schema.outbox, schema.reminders, schema.pins, schema.overheard, schema.usage)
    empty = (_c.active_at < time) & ~_c.joined & (_c.settings == "{}") & ((_c.last_message == "") | (_c.thread != ""))
    for table in (schema.inbox, schema.posts, *holders):
        empty &= ~exists().where(table.c.conversation == _c.id)
    return empty & (_c.platform + ":" + _c.chat + ":" + _c.thread != (heartbeat or ""))


def _delete_heartbeats(tx: Tx, before: float) -> bool:
    """Their steps. What a heartbeat reported is in the conversation's own session, and stays."""
    steps = select(_m.id).where(_m.conversation.in_(select(_c.id)), _m.session == HEARTBEAT_SESSION)
    steps = steps.where(_m.at < before, _m.turn.not_in(_OPEN_TURNS)).limit(BATCH).with_for_update(skip_locked=True)
    turns = tx.scalars(delete(schema.messages).where(_m.id.in_(steps)).returning(_m.turn)).all()
    if turns:
        in_use = exists().where(_m.conversation == _r.conversation, _m.turn == _r.turn)
        tx.execute(delete(schema.retractions).where(_r.turn.in_(set(turns)), ~in_use))
    return len(turns) == BATCH


def _delete(tx: Tx, table: Table, condition: ColumnElement[bool]) -> bool:
    key, limit = table.primary_key.columns, _SMALL_BATCHES.get(table, BATCH)
    batch = select(*key).where(condition).limit(limit).with_for_update(skip_locked=True)
    return tx.execute(delete(table).where(tuple_(*key).in_(batch))).rowcount == limit
