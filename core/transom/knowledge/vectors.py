"""Embeddings of chunks, with the claims that make each one a single worker's job, and the passages of messages."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import delete, exists, func, select, update

from transom.conversations.messages import View
from transom.conversations.tables import MESSAGES
from transom.conversations.transcript import VISIBLE, bound
from transom.db.sql import NOW, is_over, upsert
from transom.db.store import Tx
from transom.knowledge.tables import CHUNKS, EMBEDDINGS, PASSAGES

_e, _p, _m = EMBEDDINGS.c, PASSAGES.c, MESSAGES.c


def embeddings(tx: Tx, model: str, digests: Collection[str]) -> dict[str, bytes]:
    query = select(_e.digest, _e.vector).where(_e.model == model, _e.digest.in_(digests), _e.vector.is_not(None))
    return dict(tx.execute(query).all())


def claim(tx: Tx, model: str, digests: Collection[str], seconds: float) -> list[str]:
    """Those of the digests that have no vector and no live claim. They are now the caller's to embed."""
    # Sorted, here and below, so that workers lock rows in one order.
    rows = [{"model": model, "digest": digest, "claimed_until": NOW + seconds} for digest in sorted(digests)]
    free = _e.vector.is_(None) & is_over(_e.claimed_until, seconds)
    new = upsert(tx, EMBEDDINGS).values(rows)
    taken = new.on_conflict_do_update(
        index_elements=[_e.model, _e.digest], set_={"claimed_until": NOW + seconds}, where=free
    )
    return list(tx.scalars(taken.returning(_e.digest)))


def hold(tx: Tx, model: str, digests: Collection[str], seconds: float) -> None:
    """Renew claims, or with zero seconds give them up."""
    mine = _e.model == model, _e.digest.in_(digests)
    tx.execute(select(_e.digest).where(*mine).order_by(_e.digest).with_for_update())
    tx.execute(update(EMBEDDINGS).where(*mine).values(claimed_until=NOW + seconds))


def save_embeddings(tx: Tx, model: str, vectors: Mapping[str, bytes]) -> None:
    new = upsert(tx, EMBEDDINGS)
    rows = [{"model": model, "digest": d, "vector": vectors[d], "claimed_until": 0} for d in sorted(vectors)]
    if rows:
        tx.execute(
            new.on_conflict_do_update(index_elements=[_e.model, _e.digest], set_={"vector": new.excluded.vector}), rows
        )


def drop_other_widths(tx: Tx, model: str, width: int) -> None:
    tx.execute(delete(EMBEDDINGS).where(_e.model == model, func.length(_e.vector) != width))


def drop_unused(tx: Tx) -> None:
    """Embeddings of text that no chunk holds any longer."""
    tx.execute(delete(EMBEDDINGS).where(~exists().where(CHUNKS.c.digest == _e.digest)))


class Passage(NamedTuple):
    """A short message, or a stretch of a long one. A tuple, because a conversation's are loaded by the 100,000."""

    message: int
    at: float
    start: int
    stop: int
    tokens: int
    traits: int
    speaker: str
    terms: bytes
    vector: bytes | None = None


def message_ids(tx: Tx, view: View, after: int, through: int | None, limit: int) -> list[int]:
    query = select(_m.id).where(VISIBLE, _m.id > after).order_by(_m.id).limit(limit)
    return list(tx.scalars(query if through is None else query.where(_m.id <= through), bound(view)))


def passages(tx: Tx, recipe: str, messages: Collection[int]) -> list[Passage]:
    """What `recipe`, a way to cut, tokenise and embed, has made of these messages."""
    query = select(_p.message, _m.at, _p.start, _p.stop, _p.tokens, _p.traits, _p.speaker, _p.terms, _p.vector)
    query = query.join_from(PASSAGES, MESSAGES)
    return list(map(Passage._make, tx.execute(query.where(_p.message.in_(messages), _p.recipe == recipe)).all()))


def save_passages(tx: Tx, recipe: str, made: Sequence[Passage]) -> None:
    """Pass all of a message's passages together. Those of a message that was erased meanwhile are dropped."""
    standing = select(_m.id).where(_m.id.in_({passage.message for passage in made})).order_by(_m.id)
    ids = set(tx.scalars(standing.with_for_update(read=True, key_share=True)))
    if rows := [{**passage._asdict(), "recipe": recipe} for passage in made if passage.message in ids]:
        tx.execute(delete(PASSAGES).where(_p.message.in_(ids), _p.recipe != recipe))
        new = upsert(tx, PASSAGES)
        vector = func.coalesce(new.excluded.vector, _p.vector)
        tx.execute(
            new.on_conflict_do_update(index_elements=[_p.message, _p.recipe, _p.start], set_={"vector": vector}), rows
        )
