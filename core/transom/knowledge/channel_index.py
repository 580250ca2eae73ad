"""The word index of channel memory. It picks the few messages that are worth ranking, at a cost that has a ceiling."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from math import log
from typing import NamedTuple

from sqlalchemy import Double, Select, bindparam, delete, func, insert, literal, select, union_all, update

from transom.db.sql import among_ids
from transom.db.store import Tx
from transom.knowledge.channels import SAID, Channel, Said
from transom.knowledge.tables import CHANNEL_MESSAGES, CHANNEL_PASSAGES, CHANNEL_TERMS
from transom.knowledge.vectors import Passage

_MOST_TERMS = 16
_MOST_HOLDERS = 4000
"""Of a word that more messages hold, only the newest count."""
_MOST_POSTINGS = 8000
_MATCHES = 40
_NEIGHBOURS = 3
_NEWEST = 200
_IN_A_PERIOD = 100
_MOST_PERIODS = 3
_END_OF_TIME = 1e12

_m, _p, _t = CHANNEL_MESSAGES.c, CHANNEL_PASSAGES.c, CHANNEL_TERMS.c
_OF_CHANNEL = _t.channel == bindparam("channel")
_HOLDERS = select(literal(1)).where(_OF_CHANNEL, _t.term == bindparam("term"))
_COUNT = select(func.count()).select_from(_HOLDERS.limit(_MOST_HOLDERS).subquery())
_BETWEEN = (
    select(_m.id)
    .where(_m.channel == bindparam("channel"), _m.at.between(bindparam("start"), bindparam("end")))
    .order_by(_m.at.desc())
    .limit(bindparam("limit"))
)
_PASSAGES = (
    select(_p.message, _m.at, _p.start, _p.stop, _p.tokens, _p.traits, _m.speaker, _p.terms, _p.vector, _m.recipe)
    .join_from(CHANNEL_PASSAGES, CHANNEL_MESSAGES)
    .where(among_ids(_p.message))
)


class Candidate(NamedTuple):
    """All that ranking needs to know of a message, which leaves out its text."""

    id: int
    at: float
    thread: str
    message: str
    conversation: int
    session: int
    profile: str


_CANDIDATES = select(*(_m[name] for name in Candidate._fields)).where(among_ids(_m.id))


def unindexed(tx: Tx, recipe: str, limit: int) -> dict[int, Said]:
    """Messages that are new, or that another recipe has indexed. Two ranges, because no index serves `!=`."""
    rows = [
        row for other in (_m.recipe < recipe, _m.recipe > recipe) for row in tx.execute(SAID.where(other).limit(limit))
    ]
    return {id: Said(*rest) for id, *rest in rows[:limit]}


def save(tx: Tx, recipe: str, passages: Sequence[Passage], terms: Mapping[int, Collection[int]]) -> None:
    """`terms` has each message's hashes. A message that was deleted, or that another worker has done, is skipped."""
    waiting = select(_m.id).where(_m.id.in_(terms), _m.recipe != recipe).with_for_update(skip_locked=True)
    marked = update(CHANNEL_MESSAGES).where(_m.id.in_(waiting)).values(recipe=recipe)
    done = {row.id: row for row in tx.execute(marked.returning(_m.id, _m.channel, _m.at))}
    postings = [
        {"message": id, "term": term, "channel": row.channel, "at": int(row.at)}
        for id, row in done.items()
        for term in terms[id]
    ]
    names = CHANNEL_PASSAGES.columns.keys()
    parts = [{name: getattr(each, name) for name in names} for each in passages if each.message in done]
    for table, rows in ((CHANNEL_PASSAGES, parts), (CHANNEL_TERMS, postings)):
        tx.execute(delete(table).where(table.c.message.in_(done)))
        if rows:
            tx.execute(insert(table), rows)


def candidates(
    tx: Tx, channel: Channel, terms: Sequence[int], periods: Collection[tuple[float, float]]
) -> list[Candidate]:
    """The best matches of the terms with what was said around them, the newest messages, and those of the periods."""
    ids = _with_neighbours(tx, _matches(tx, channel, terms))
    ids |= _between(tx, channel, channel.oldest, _END_OF_TIME, _NEWEST)
    for start, end in sorted(periods, reverse=True)[:_MOST_PERIODS]:
        ids |= _between(tx, channel, start, end, _IN_A_PERIOD)
    oldest = channel.oldest
    return [
        each for each in map(Candidate._make, tx.execute(_CANDIDATES, {"ids": list(ids)}).all()) if each.at > oldest
    ]


def passages(tx: Tx, recipe: str, ids: Collection[int]) -> list[Passage]:
    return [Passage._make(row[:-1]) for row in tx.execute(_PASSAGES, {"ids": list(ids)}).all() if row[-1] == recipe]


def _between(tx: Tx, channel: Channel, start: float, end: float, limit: int) -> set[int]:
    return set(tx.scalars(_BETWEEN, {"channel": channel.id, "start": start, "end": end, "limit": limit}).all())


def _matches(tx: Tx, channel: Channel, terms: Sequence[int]) -> Sequence[int]:
    """The messages that hold the most of the rarest terms. Of equal ones, the newest."""
    asked = terms[: 4 * _MOST_TERMS]
    holders = {term: tx.execute(_COUNT, {"channel": channel.id, "term": term}).scalar_one() for term in asked}
    rarest = sorted(filter(holders.get, holders), key=holders.__getitem__)[:_MOST_TERMS]
    values: dict[str, float] = {"channel": channel.id, "oldest": int(channel.oldest)}
    left = _MOST_POSTINGS
    for at, term in enumerate(rarest):
        share = min(holders[term], left // (len(rarest) - at))
        left -= share
        values |= {f"term{at}": term, f"share{at}": share, f"weight{at}": log(1 + _MOST_HOLDERS / holders[term])}
    return tx.scalars(_best_of(len(rarest)), values).all() if rarest else []


@cache
def _best_of(terms: int) -> Select[int]:
    """Built once for each number of terms, because building it takes longer than running it."""
    lists = []
    for at in range(terms):
        holding = select(_t.message, _t.at, bindparam(f"weight{at}", type_=Double).label("weight")).where(
            _OF_CHANNEL, _t.term == bindparam(f"term{at}"), _t.at >= bindparam("oldest")
        )
        lists.append(select(holding.order_by(_t.at.desc()).limit(bindparam(f"share{at}")).subquery()))
    held = union_all(*lists).subquery()
    best = select(held.c.message).group_by(held.c.message)
    return best.order_by(func.sum(held.c.weight).desc(), func.max(held.c.at).desc()).limit(_MATCHES)


def _around() -> Select[int]:
    """An answer seldom repeats the words of its question, so a match brings its neighbours in its own thread."""
    match, near = CHANNEL_MESSAGES.alias().c, CHANNEL_MESSAGES.alias().c
    beside = select(near.at).where(near.channel == match.channel, near.thread == match.thread).limit(1)
    first = beside.where(near.at < match.at).order_by(near.at.desc()).offset(_NEIGHBOURS - 1).scalar_subquery()
    last = beside.where(near.at > match.at).order_by(near.at).offset(_NEIGHBOURS - 1).scalar_subquery()
    # A message may be the start of a thread, whose replies then answer it.
    replies = select(near.at).where(near.channel == match.channel, near.thread == match.message).order_by(near.at)
    last_reply = replies.limit(1).offset(2 * _NEIGHBOURS - 1).scalar_subquery()
    chosen = among_ids(match.id)
    ends = (func.coalesce(first, 0).label("first"), func.coalesce(last, _END_OF_TIME).label("last"))
    spans = union_all(
        select(match.channel, match.thread, *ends).where(chosen),
        select(match.channel, match.message, literal(0), func.coalesce(last_reply, _END_OF_TIME)).where(chosen),
    )
    span = spans.cte("spans").prefix_with("MATERIALIZED").c
    return select(_m.id).where(
        _m.channel == span.channel, _m.thread == span.thread, _m.at.between(span.first, span.last)
    )


_AROUND = _around()


def _with_neighbours(tx: Tx, ids: Sequence[int]) -> set[int]:
    return {*ids, *tx.scalars(_AROUND, {"ids": list(ids)}).all()} if ids else set()
