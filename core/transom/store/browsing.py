"""Finding conversations for one reader, a page at a time."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_, exists, func, or_, select, tuple_

from transom.codec import decode
from transom.events import Address
from transom.store import conversations, schema
from transom.store.archive import HEARTBEAT_SESSION
from transom.store.database import Tx
from transom.store.sql import json_text
from transom.transcript import Message
from transom.turns import Conversation

PAGE = 25
SEARCH_SECONDS = 0.1
"""A search reads conversations from the newest back, and after this long reports how far it has come."""

_SEARCH_BATCH = 250
_c, _m = schema.conversations.c, schema.messages.c


@dataclass(frozen=True, slots=True)
class Reader:
    """Everyone may read their own turns, which is all of a DM of theirs."""

    person: str
    oversees: bool = False
    """They may also read groups whole, and see the figures of everyone's DMs."""


@dataclass(frozen=True, slots=True)
class Filter:
    words: tuple[str, ...] = ()
    """All must be in one message."""
    platform: str = ""
    direct: bool | None = None
    since: float = 0


@dataclass(frozen=True, slots=True)
class Position:
    active_at: float
    id: int


@dataclass(frozen=True, slots=True)
class Quote:
    id: int
    session: int
    text: str


@dataclass(frozen=True, slots=True)
class Listed:
    id: int
    address: Address
    direct: bool
    scope: str
    name: str
    """Of the person whose DM it is, if that is known."""
    active_at: float
    messages: int
    opening: Quote | None
    """None if the reader may see only its figures."""
    match: Quote | None


@dataclass(frozen=True, slots=True)
class Page:
    conversations: list[Listed]
    next: Position | None


def page(tx: Tx, reader: Reader, wanted: Filter, after: Position | None) -> Page:
    """The most recently active first."""
    matches: dict[int, int] = {}
    if wanted.words:
        found, matches, last = _search(tx, reader, wanted, after)
    else:
        found = _candidates(tx, reader, wanted, after, PAGE + 1)
        last = found[PAGE - 1] if len(found) > PAGE else None
    return Page(_listed(tx, reader, [each.id for each in found[:PAGE]], matches), last)


def _candidates(tx: Tx, reader: Reader, wanted: Filter, after: Position | None, limit: int) -> list[Position]:
    query = select(_c.active_at, _c.id).order_by(_c.active_at.desc(), _c.id.desc()).limit(limit)
    if not reader.oversees:
        query = query.where(_c.id.in_(select(_m.conversation).where(_m.person == reader.person)))
    elif wanted.words:
        query = query.where(~_c.direct | (_c.scope == reader.person))
    else:
        query = query.where(exists().where(_m.conversation == _c.id, _m.session > HEARTBEAT_SESSION))
    if wanted.platform:
        # As an expression, so that the index on time is walked, and a whole platform is not sorted.
        query = query.where(_c.platform + "" == wanted.platform)
    if wanted.direct is not None:
        query = query.where(_c.direct == wanted.direct)
    if wanted.since:
        query = query.where(_c.active_at >= wanted.since)
    if after:
        query = query.where(tuple_(_c.active_at, _c.id) < (after.active_at, after.id))
    return [Position(*row) for row in tx.execute(query)]


def _search(
    tx: Tx, reader: Reader, wanted: Filter, after: Position | None
) -> tuple[list[Position], dict[int, int], Position | None]:
    """Return the conversations, the newest matching message of each, and where to go on from."""
    deadline = time.monotonic() + SEARCH_SECONDS
    found: list[Position] = []
    matches: dict[int, int] = {}
    matching = select(_m.id).where(*_counted(reader), _says(tx, wanted.words))
    newest = matching.order_by(_m.session.desc(), _m.id.desc()).limit(1).scalar_subquery()
    while True:
        batch = _candidates(tx, reader, wanted, after, _SEARCH_BATCH)
        in_batch = select(_c.id, newest).where(_c.id.in_([each.id for each in batch]))
        matches |= {id: message for id, message in tx.execute(in_batch) if message}
        found += [each for each in batch if each.id in matches]
        if len(found) > PAGE:
            return found, matches, found[PAGE - 1]
        if len(batch) < _SEARCH_BATCH:
            return found, matches, None
        after = batch[-1]
        if time.monotonic() > deadline:
            return found, matches, after


def _counted(reader: Reader) -> list[ColumnElement[bool]]:
    """In a subquery, the messages of a conversation that count for this reader."""
    theirs = [] if reader.oversees else [_m.person == reader.person]
    return [_m.conversation == _c.id, _m.session > HEARTBEAT_SESSION, *theirs]


def _says(tx: Tx, words: Sequence[str]) -> ColumnElement[bool]:
    text = json_text(tx, _m.body, "text")
    has_each = (or_(*(text.icontains(each, autoescape=True) for each in _spellings(word))) for word in words)
    # Parsing every body is slow, so those that lack a plain word anywhere are passed over first.
    might_have = (_m.body.icontains(word) for word in words if word.isascii() and word.isalnum())
    return and_(*might_have, *has_each, json_text(tx, _m.body, "role") != "tool")


def _spellings(word: str) -> set[str]:
    """SQLite folds the case of ASCII letters only."""
    return {word} if word.isascii() else {word, word.lower(), word.capitalize(), word.upper()}


def _listed(tx: Tx, reader: Reader, ids: Sequence[int], matches: Mapping[int, int]) -> list[Listed]:
    counted = _counted(reader)
    name = select(schema.names.c.name).where(schema.names.c.person == _c.scope).scalar_subquery()
    size = select(func.count()).where(*counted).scalar_subquery()
    first = select(_m.id).where(*counted).order_by(_m.session, _m.id).limit(1).scalar_subquery()
    query = select(schema.conversations, name.label("name"), size.label("size"), first.label("first"))
    rows = tx.execute(query.where(_c.id.in_(ids)).order_by(_c.active_at.desc(), _c.id.desc())).all()

    opening = _quotes(tx, [row.first for row in rows if not row.direct or row.scope == reader.person])
    match = _quotes(tx, [matches[id] for id in ids if id in matches])
    return [
        Listed(
            row.id,
            Address(row.platform, row.chat, row.thread),
            row.direct,
            row.scope,
            row.name or "",
            row.active_at,
            row.size,
            opening.get(row.id),
            match.get(row.id),
        )
        for row in rows
    ]


def _quotes(tx: Tx, messages: Collection[int]) -> dict[int, Quote]:
    """By conversation."""
    rows = tx.execute(select(_m.conversation, _m.id, _m.session, _m.body).where(_m.id.in_(messages)))
    return {row.conversation: Quote(row.id, row.session, decode(Message, row.body).text) for row in rows}


def conversation(tx: Tx, id: int) -> Conversation | None:
    row = tx.execute(select(schema.conversations).where(_c.id == id)).first()
    return conversations.from_row(row) if row else None


def has_turn_of(tx: Tx, conversation: int, person: str) -> bool:
    return tx.scalar(select(_m.id).filter_by(person=person, conversation=conversation).limit(1)) is not None
