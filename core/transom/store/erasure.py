"""Erasing a person. This is the one place where a transcript loses anything.

The audit log stays as it is, with their id and without their name.
"""

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, Select, Table, delete, func, select, update

from transom.codec import decode, decode_or_none, encode
from transom.errors import RetryLater
from transom.events import Remark, credit, person_id
from transom.store import audit, channel_schema, charges, conversations, inbox, leases, schema, search_schema
from transom.store.channels import ASSISTANT
from transom.store.database import Tx
from transom.store.sql import NOW, lift_deadlines
from transom.transcript import Attached, Message
from transom.turns import Inbound, Upload

ERASED = "[This result was erased.]"

_RECALL = "recall"
"""The tool whose results are copies of earlier messages."""
_WHOLE_RESULT = re.compile(r"result:(\w+)")
"""How a result that was cut names the blob that has all of it."""

_b = schema.blobs.c
_c, _i, _m, _h = schema.conversations.c, schema.inbox.c, schema.messages.c, schema.overheard.c
_said, _channels = channel_schema.messages.c, channel_schema.channels.c
_OWNED = (
    schema.pins,
    schema.overheard,
    schema.reminders,
    schema.blobs,
    schema.inbox,
    schema.outbox,
    schema.usage,
    schema.old_questions,
)
_PERSONAL = (
    schema.feedback,
    schema.budgets,
    schema.memberships,
    schema.console_sessions,
    schema.api_keys,
    schema.names,
)

_Session = tuple[int, int]
"""A conversation, and the number of one of its sessions."""


@dataclass(frozen=True, slots=True)
class Account:
    """A person, as their platform knows them."""

    platform: str
    user: str

    @property
    def id(self) -> str:
        return person_id(self.platform, self.user)


@dataclass(frozen=True, slots=True)
class Holdings:
    """What the store has of one person."""

    direct_messages: int
    group_messages: int
    """Their own, and the answers to them."""
    other_records: int
    names: frozenset[str]
    """What they were called. Some quotations have a name and no id."""

    def __bool__(self) -> bool:
        return bool(self.direct_messages or self.group_messages or self.other_records)


def holdings(tx: Tx, person: Account) -> Holdings:
    def count(table: Table, *conditions: ColumnElement[bool]) -> int:
        return tx.execute(select(func.count()).select_from(table).where(*conditions)).scalar_one()

    return Holdings(
        count(schema.messages, _m.conversation.in_(select(_c.id).where(_is_their_dm(person)))),
        count(schema.messages, _m.person == person.id, _m.conversation.in_(_groups(person))),
        sum(count(table, table.c.person == person.id) for table in (*_OWNED, *_PERSONAL, schema.charges))
        + count(schema.conversations, _is_their_dm(person))
        + count(channel_schema.messages, _said.person == person.id)
        + count(schema.pairings, _is_their_pairing(person)),
        _names(tx, person),
    )


def erase(tx: Tx, person: Account, also_called: Iterable[str] = ()) -> Holdings:
    """Return what there was. `RetryLater`, with nothing changed, while a summary that may quote them is written."""
    lift_deadlines(tx)
    # Locked in the order in which intake locks them.
    tx.execute(_anywhere(person).order_by(_c.id).with_for_update())
    found = holdings(tx, person)
    names = found.names | set(filter(None, map(_tidy, also_called)))
    tx.execute(delete(schema.conversations).where(_is_their_dm(person)))  # All that is in one goes with it.

    changed = _erase_turns(tx, person)
    for quoted_in, id in _erase_quoted(tx, person, names):
        changed[quoted_in] = min(id, changed.get(quoted_in, id))
    _erase_recalled(tx, changed)
    for (conversation, session), first in changed.items():
        later = delete(schema.summaries).filter_by(conversation=conversation, session=session)
        tx.execute(later.where(schema.summaries.c.through >= first))
    touched = {conversation for conversation, _ in changed}
    touched |= _erase_records(tx, person, names) | _erase_waiting_quotes(tx, person, names)
    touched |= _erase_channel_memory(tx, person, names)
    _erase_requests(tx, person, touched)

    summarising = {int(name.partition(":")[0]) for name in leases.live(tx, leases.SUMMARY)}
    if touched & summarising:
        raise RetryLater("A summary that may quote them is being written.")
    audit.record(tx, "erasure", audit.OPERATOR, subject=person.id)
    return found


def compact_file(tx: Tx) -> None:
    """Leave no deleted byte in SQLite's file or its log. It cannot run in a transaction: pass it to `Store.read`."""
    if tx.dialect.name == "sqlite":
        tx.exec_driver_sql("VACUUM")
        if tx.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]:
            raise RetryLater("Another program is reading the database.")


def _is_their_dm(person: Account) -> ColumnElement[bool]:
    return _c.scope == person.id


def _is_their_pairing(person: Account) -> ColumnElement[bool]:
    return (schema.pairings.c.platform == person.platform) & (schema.pairings.c.user == person.user)


def _groups(person: Account) -> Select[int]:
    return select(_c.id).where(_c.platform == person.platform, ~_c.direct).correlate(None)


def _anywhere(person: Account) -> Select[int]:
    """Their words can be quoted or forwarded in other people's DMs too."""
    return select(_c.id).where(_c.platform == person.platform).correlate(None)


def _tidy(name: str) -> str:
    return " ".join(name.split())


def _names(tx: Tx, person: Account) -> frozenset[str]:
    names = {*tx.scalars(select(_h.speaker).where(_h.person == person.id))}
    names |= {*tx.scalars(select(schema.pairings.c.name).where(_is_their_pairing(person)))}
    names |= {*tx.scalars(select(_said.speaker).filter_by(person=person.id).distinct())} - {ASSISTANT}
    spoken = select(_m.body).where(_m.person == person.id, _m.conversation.in_(_groups(person)))
    for speaker in {decode(Message, body).speaker for body in tx.scalars(spoken)}:
        names |= {speaker, re.sub(r" \([^()]*\)$", "", speaker)}  # With the handle, and without.
    return frozenset(filter(None, map(_tidy, names)))


def _erase_turns(tx: Tx, person: Account) -> dict[_Session, int]:
    """Return the first message that each session lost."""
    theirs = _m.person == person.id
    firsts = select(_m.conversation, _m.session, func.min(_m.id)).where(theirs).group_by(_m.conversation, _m.session)
    found = {(conversation, session): first for conversation, session, first in tx.execute(firsts)}
    tx.execute(delete(schema.retractions).where(schema.retractions.c.turn.in_(select(_m.turn).where(theirs))))
    tx.execute(delete(schema.approvals).where(schema.approvals.c.turn.in_(select(_i.id).filter_by(person=person.id))))
    tx.execute(delete(schema.messages).where(theirs))
    return found


def _erase_recalled(tx: Tx, since: dict[_Session, int]) -> None:
    """Blank what the recall tool found for other people, once there was something of this person's to find."""
    for (conversation, session), first in since.items():
        later = select(_m.id, _m.body).filter_by(conversation=conversation, session=session).where(_m.id > first)
        asked: set[str] = set()
        for id, body in tx.execute(later.order_by(_m.id)).all():
            message = decode(Message, body)
            if message.role == "assistant":
                asked = {call.id for call in message.calls if call.name == _RECALL}
            elif message.role == "tool" and message.call_id in asked:
                _rewrite(tx, id, replace(message, text=ERASED), tokens=len(ERASED) // 3)
                whole = _b.id.in_(_WHOLE_RESULT.findall(message.text))
                tx.execute(delete(schema.blobs).where(_b.conversation == conversation, whole))


def _is_theirs(quote: Remark | Attached | Upload, person: Account, names: Collection[str]) -> bool:
    """By its writer's id. A quotation that has none goes by name, so that a namesake's goes too."""
    return quote.user == person.user if quote.user else _tidy(quote.speaker) in names


def _erase_quoted(tx: Tx, person: Account, names: Collection[str]) -> list[tuple[_Session, int]]:
    """Take their words and files off the messages in which others quoted or forwarded them."""
    changed = []
    quoting = select(_m.id, _m.conversation, _m.session, _m.body).where(_m.quotes)
    for id, conversation, session, body in tx.execute(quoting.where(_m.conversation.in_(_anywhere(person)))).all():
        message = decode(Message, body)
        kept = tuple(each for each in message.attached if not _is_theirs(each, person, names))
        if kept != message.attached:
            _rewrite(tx, id, replace(message, attached=kept))
            _erase_files(tx, conversation, [each for each in message.attached if each not in kept])
            changed.append(((conversation, session), id))
    return changed


def _erase_files(tx: Tx, conversation: int, files: Collection[Attached | Upload]) -> None:
    """A file whose poster had no id is stored as the quoter's. One that was read as text is known only by its name."""
    ids = [each.blob for each in files]
    names = [each.name for each in files if not (each.blob or each.user)]
    tx.execute(delete(schema.blobs).where(_b.conversation == conversation, _b.id.in_(ids) | _b.name.in_(names)))


def _rewrite(tx: Tx, id: int, message: Message, **columns: int) -> None:
    tx.execute(update(schema.messages).where(_m.id == id).values(body=encode(message), **columns))
    tx.execute(delete(search_schema.passages).filter_by(message=id))


def _erase_records(tx: Tx, person: Account, names: Collection[str]) -> set[int]:
    """All that is theirs beside the transcript. Return the conversations that it was in."""
    touched: set[int] = set()
    for table in _OWNED:
        touched.update(tx.scalars(delete(table).filter_by(person=person.id).returning(table.c.conversation)))
    charges.anonymise(tx, person.id)
    for table in _PERSONAL:
        tx.execute(delete(table).filter_by(person=person.id))
    tx.execute(delete(schema.pairings).where(_is_their_pairing(person)))

    # A remark that was fetched from a thread may have a name and no id.
    fetched = select(_h.id, _h.conversation, _h.speaker).where(_h.person == "")
    for id, conversation, speaker in tx.execute(fetched.where(_h.conversation.in_(_anywhere(person)))).all():
        if _tidy(speaker) in names:
            tx.execute(delete(schema.overheard).where(_h.id == id))
            touched.add(conversation)

    for name in names:
        passed_on = _h.text.contains(credit(name), autoescape=True) & _h.conversation.in_(_anywhere(person))
        touched.update(tx.scalars(delete(schema.overheard).where(passed_on).returning(_h.conversation)))

    for id, text in tx.execute(select(_c.id, _c.settings).where(_c.id.in_(_groups(person)))).all():
        settings = json.loads(text)
        if settings.pop(conversations.timezone_key(person.id), None):
            conversations.configure(tx, id, settings)
    return touched


def _erase_channel_memory(tx: Tx, person: Account, names: Collection[str]) -> set[int]:
    """Their messages, the answers to them, and what others forwarded. Return the conversations in those scopes."""
    on_platform = _said.channel.in_(select(_channels.id).filter_by(platform=person.platform))
    forwards = [_said.outside & on_platform & _said.text.contains(credit(name), autoescape=True) for name in names]
    changed: set[int] = set()
    for theirs in (_said.person == person.id, *forwards):
        changed.update(tx.scalars(delete(channel_schema.messages).where(theirs).returning(_said.channel)))
    return set(tx.scalars(select(_c.id).where(_c.scope.in_(select(_channels.scope).where(_channels.id.in_(changed))))))


def _erase_waiting_quotes(tx: Tx, person: Account, names: Collection[str]) -> set[int]:
    """As `_erase_quoted`, for messages that are not yet answered. Return the conversations that had any."""
    touched = set()
    for table in (schema.inbox, schema.reminders):
        waiting = select(table.c.id, table.c.conversation, table.c.body).where(table.c.body != "")
        for id, conversation, body in tx.execute(waiting.where(table.c.conversation.in_(_anywhere(person)))).all():
            if (inbound := decode_or_none(Inbound, body)) is None:
                continue
            if (bare := _without(inbound, person, names)) != inbound:
                tx.execute(update(table).filter_by(id=id).values(body=encode(bare)))
                _erase_files(tx, conversation, [each for each in inbound.uploads if each not in bare.uploads])
                touched.add(conversation)
    return touched


def _without(inbound: Inbound, person: Account, names: Collection[str]) -> Inbound:
    event = inbound.event
    kept = tuple(each for each in event.quotations if not _is_theirs(each, person, names))
    event = replace(event, quoted=kept[0] if kept else None, also_quoted=kept[1:])
    if event.forward and _is_theirs(event.forward, person, names):
        event = replace(event, text="", attachments=(), forwarded_from="", forwarded_user="")
    uploads = tuple(each for each in inbound.uploads if not _is_theirs(each, person, names))
    return replace(inbound, event=event, uploads=uploads)


def _erase_requests(tx: Tx, person: Account, touched: Collection[int]) -> None:
    """Requests that were built from their words: stored, on the way to someone, or in a worker's memory."""
    # In every group, because a remark stays in kept requests after its own row has made room for newer ones.
    affected = _anywhere(person).where(~_c.direct | _c.id.in_(touched))
    for table in (schema.answers, schema.request_parts):
        tx.execute(delete(table).where(table.c.conversation.in_(affected)))
    tx.execute(delete(schema.blobs).where(_b.report, _b.conversation.in_(affected)))

    # A turn that is running there loses its lease, and is taken up afresh. That does not count against it.
    held = select(_c.id).where(_c.id.in_(touched), _c.lease_until > NOW)
    running = (inbox.UNANSWERED, _i.attempts > 0, _i.conversation.in_(held))
    tx.execute(update(schema.inbox).where(*running).values(attempts=_i.attempts - 1))
    tx.execute(update(schema.conversations).where(_c.id.in_(touched)).values(fence=_c.fence + 1, lease_until=0))
