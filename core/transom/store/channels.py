"""Channel memory: what was said in each group's scope, for as long as its `remember_days`.

The gateway has the config, and keeps a row for each scope that is switched on. Workers go by that row alone.
"""

import time
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, delete, exists, insert, select, true, tuple_, update

from transom.adapter import Bookmark
from transom.codec import decode, encode
from transom.events import Address
from transom.store import audit, channel_schema, requests, schema
from transom.store.database import Tx
from transom.store.sql import upsert
from transom.turns import Destination

MAX_CHARS = 8000
ASSISTANT = "assistant"
"""The speaker of the bot's own answers."""
TOOL = "read_channel"

_DAY = 86_400
_PRUNE_BATCH = 300
"""Small, because each message takes its terms with it, and on SQLite every write waits."""

_c, _m = channel_schema.channels.c, channel_schema.messages.c
_Bookmarks = tuple[Bookmark, ...]
_OF_SCOPE = select(channel_schema.channels).where(_c.scope == bindparam("scope"))


@dataclass(frozen=True, slots=True)
class Channel:
    id: int
    platform: str
    chat: str
    groups: tuple[str, ...]
    days: float

    def within(self, seconds: float) -> "Channel":
        """The same channel, as if it remembered no longer than this."""
        return replace(self, days=min(self.days, seconds / _DAY))

    @property
    def oldest(self) -> float:
        """What was said before this is never read, though it may not be deleted yet."""
        return time.time() - self.days * _DAY


@dataclass(frozen=True, slots=True)
class Said:
    chat: str
    thread: str
    message: str
    """The platform's id for it."""
    person: str
    """With whom it is erased: its writer, or whoever an answer was for."""
    speaker: str
    text: str
    at: float
    outside: bool = False
    """Another bot wrote it, or it is a forward."""
    conversation: int = 0
    session: int = 0
    profile: str = ""
    """With the two before it, whose transcript has it too. Only a question or an answer has these."""


SAID = select(_m.id, *(_m[field.name] for field in fields(Said)))


def speaker(name: str) -> str:
    """What a person is called here, so that nobody's words pass for the bot's."""
    return f"{name} (a person)" if name.strip().casefold() == ASSISTANT else name


def _channel(row: Row[*tuple[Any, ...]]) -> Channel:
    return Channel(row.id, row.platform, row.chat, tuple(row.groups.split()), row.days)


def find(tx: Tx, scope: str) -> Channel | None:
    """None where channel memory is off."""
    row = tx.execute(_OF_SCOPE, {"scope": scope}).first()
    return _channel(row) if row else None


def switched_on(tx: Tx, platform: str) -> list[Channel]:
    query = select(channel_schema.channels).where(_c.platform == platform, _c.scope.is_not(None))
    return [_channel(row) for row in tx.execute(query)]


def switch_on(tx: Tx, scope: str, top: Address, groups: Sequence[str], days: int) -> Channel:
    """Find or create it. `top` is where the scope's history starts: the chat, or a private thread."""
    found = find(tx, scope)
    if found and (found.chat, found.groups, found.days) == (top.chat, tuple(groups), days):
        return found
    settings = {"chat": top.chat, "groups": " ".join(groups), "days": days}
    backfill = encode((Bookmark(top.thread),), _Bookmarks)
    new = upsert(tx, channel_schema.channels).values(scope=scope, platform=top.platform, backfill=backfill, **settings)
    merged = new.on_conflict_do_update(index_elements=[_c.scope], set_=settings)
    return _channel(tx.execute(merged.returning(channel_schema.channels)).one())


def set_days(tx: Tx, channel: Channel, days: int) -> None:
    """With 0 it leaves its scope at once, so that switching on again starts afresh. `prune` deletes it."""
    off = {} if days else {"scope": None, "backfill": ""}
    tx.execute(update(channel_schema.channels).where(_c.id == channel.id).values(days=days, **off))


def unfilled(tx: Tx, platform: str) -> dict[Channel, _Bookmarks]:
    """The channels whose history is not yet read to its end, and what is left of it."""
    query = select(channel_schema.channels).where(_c.platform == platform, _c.backfill != "").order_by(_c.id)
    return {_channel(row): decode(_Bookmarks, row.backfill) for row in tx.execute(query)}


def fill(tx: Tx, channel: Channel, past: Sequence[Said], left: _Bookmarks) -> None:
    """Add a page of history. What was heard stays as it is, and whoever was erased does not come back."""
    still_on = update(channel_schema.channels).where(_c.id == channel.id, _c.scope.is_not(None))
    if not tx.execute(still_on.values(backfill=encode(left, _Bookmarks) if left else "")).rowcount:
        return
    erased = set(tx.scalars(select(schema.audit.c.subject).filter_by(actor=audit.OPERATOR, action="erasure")))
    if rows := [_row(channel, said) for said in past if said.person not in erased and said.at > channel.oldest]:
        tx.execute(upsert(tx, channel_schema.messages).on_conflict_do_nothing(), rows)


def _row(channel: Channel, said: Said) -> dict[str, object]:
    return asdict(said) | {"channel": channel.id, "text": said.text[:MAX_CHARS]}


def add(tx: Tx, channel: Channel, said: Said) -> None:
    """One that is there already keeps its text, which an edit may have changed since this was first delivered."""
    new = upsert(tx, channel_schema.messages)
    if said.conversation:  # The platform's history may have been first with it, and does not know these.
        owners = {name: new.excluded[name] for name in ("person", "conversation", "session", "profile")}
        new = new.on_conflict_do_update(index_elements=[_m.message, _m.chat, _m.channel], set_=owners)
    else:
        new = new.on_conflict_do_nothing()
    tx.execute(new, _row(channel, said))


def add_answer(tx: Tx, to: Destination, turn: int, message_id: str, text: str, asker: str) -> None:
    """One of the platform's messages that hold a turn's answer."""
    scope = tx.execute(select(schema.conversations.c.scope).filter_by(id=to.conversation)).scalar()
    if not (channel := find(tx, scope or "")):
        return
    session = select(schema.inbox.c.session).filter_by(id=turn).scalar_subquery()
    steps = select(schema.messages.c.session, schema.messages.c.profile).order_by(schema.messages.c.id.desc())
    if step := tx.execute(steps.filter_by(conversation=to.conversation, session=session, turn=turn).limit(1)).first():
        remove(tx, to.address, message_id)  # It may have been written over an earlier answer.
        said = Said(to.address.chat, to.address.thread, message_id, asker, ASSISTANT, text, time.time())
        add(tx, channel, replace(said, conversation=to.conversation, session=step.session, profile=step.profile))


def _is(address: Address, message_id: str) -> ColumnElement[bool]:
    on_platform = exists().where(_c.id == _m.channel, _c.platform == address.platform)
    return (_m.message == message_id) & (_m.chat == address.chat) & on_platform


def reword(tx: Tx, address: Address, message_id: str, text: str) -> None:
    text = text[:MAX_CHARS]
    changed = delete(channel_schema.messages).where(_is(address, message_id), _m.text != text)
    for old in tx.execute(changed.returning(channel_schema.messages)).all():
        row = {name: value for name, value in old._asdict().items() if name not in ("id", "recipe")}
        tx.execute(insert(channel_schema.messages), row | {"text": text})
        _leave_requests(tx, address, [old.id])


def remove(tx: Tx, address: Address, message_id: str) -> None:
    _delete(tx, address, _is(address, message_id))


def _delete(tx: Tx, address: Address, which: ColumnElement[bool]) -> int:
    gone = tx.scalars(delete(channel_schema.messages).where(which).returning(_m.id)).all()
    _leave_requests(tx, address, gone)
    return len(gone)


def _leave_requests(tx: Tx, address: Address, ids: Collection[int]) -> None:
    requests.forget_quoted(tx, address, [requests.remembered_name(id) for id in ids])


def prune(tx: Tx, now: float) -> bool:
    """Delete a batch of what has expired or was switched off, and return whether there may be more."""
    left = _PRUNE_BATCH
    for id, days, platform, chat in tx.execute(select(_c.id, _c.days, _c.platform, _c.chat)).all():
        expired = select(_m.id).where(_m.channel == id, _m.at < now - days * _DAY if days else true())
        batch = expired.limit(left).with_for_update(skip_locked=True)
        left -= _delete(tx, Address(platform, chat), _m.id.in_(batch))
        if not left:
            return True
    tx.execute(delete(channel_schema.channels).where(_c.days == 0))
    return False


def by_ids(tx: Tx, channel: Channel, ids: Collection[int]) -> dict[int, Said]:
    # The channel is compared here, because given it in SQL the planner might walk the whole channel.
    rows = tx.execute(SAID.add_columns(_m.channel).where(_m.id.in_(ids)))
    found = {id: Said(*rest) for id, *rest, owner in rows if owner == channel.id}
    return {id: said for id, said in found.items() if said.at > channel.oldest}


def in_order(tx: Tx, channel: Channel, after: tuple[float, int], limit: int) -> dict[int, Said]:
    """Oldest first, from after a time and, among the messages of that very time, an id."""
    start = max(after, (channel.oldest, 0))
    later = (_m.at >= start[0]) & (tuple_(_m.at, _m.id) > start)
    query = SAID.where(_m.channel == channel.id, later).order_by(_m.at, _m.id).limit(limit)
    return {id: Said(*rest) for id, *rest in tx.execute(query)}


def last_spoke(tx: Tx, channel: Channel, person: str, before: float) -> float | None:
    theirs = (_m.person == person, _m.channel == channel.id, _m.at < before, _m.speaker != ASSISTANT)
    found: float | None = tx.scalar(select(_m.at).where(*theirs).order_by(_m.at.desc()).limit(1))
    return found


def thread_openings(tx: Tx, channel: Channel, threads: Collection[str]) -> dict[int, Said]:
    """The messages under which these threads began, by id, where they are remembered."""
    found = select(_m.id).where(_m.message.in_(threads), _m.chat == channel.chat)
    return by_ids(tx, channel, tx.scalars(found).all())
