"""Indexed documents and their chunks."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby

from sqlalchemy import and_, bindparam, delete, insert, or_, select, update

from transom.db.codec import decode, encode
from transom.db.sql import upsert
from transom.db.store import Tx
from transom.knowledge.sources import Location
from transom.knowledge.tables import CHUNKS, DOCUMENTS
from transom.traces.omissions import Omission

_d, _c = DOCUMENTS.c, CHUNKS.c
_CHUNKS = select(
    *(_c.document, _c.number, _c.part, _d.title.label("document_title"), _d.left_out),
    *(_c.first_line, _c.last_line, _c.tokens, _c.digest, _c.terms, _c.title, _c.text),
).join_from(CHUNKS, DOCUMENTS)
_OMISSIONS = tuple[Omission, ...]

Place = tuple[str, int]
"""A document's key, and a chunk's number in it."""


@dataclass(frozen=True, slots=True)
class Chunk:
    first_line: int
    last_line: int
    tokens: int
    digest: str
    """Of the title and the text, which together are what is embedded."""
    terms: bytes
    title: str
    text: str
    part: Location | None = None
    """Its page, slide or rows, in a document that has those."""
    document_title: str = ""
    left_out: tuple[Omission, ...] = ()
    """These two are stored with the document, and filled in when a chunk is read."""


@dataclass(frozen=True, slots=True)
class Document:
    key: str
    path: str
    chunks: Sequence[Chunk]
    title: str = ""
    problem: str = ""
    """Why some or all of the file is not among the chunks."""
    left_out: tuple[Omission, ...] = ()
    """What whoever gets one of its chunks should know that they lack."""


@dataclass(frozen=True, slots=True)
class Known:
    path: str
    problem: str
    stamp: str
    """Stands for the file as it was on the disk of the last worker to open it."""


def known(tx: Tx) -> dict[str, Known]:
    """Every document, by its key."""
    return {key: Known(*rest) for key, *rest in tx.execute(select(_d.key, _d.path, _d.problem, _d.stamp))}


def add(tx: Tx, documents: Sequence[Document], stamps: Mapping[str, str] | None = None) -> None:
    """Those that another worker has added meanwhile are left as they are. `stamps` are by key, for new and old."""
    new = upsert(tx, DOCUMENTS).on_conflict_do_nothing().returning(_d.key)
    restamp = update(DOCUMENTS).where(_d.key == bindparam("document"))
    by_key, stamps = {document.key: document for document in documents}, stamps or {}
    for key in sorted(by_key.keys() | stamps.keys()):  # One order for all workers, so none deadlock.
        stamp = stamps.get(key, "")
        if (document := by_key.get(key)) is None:
            tx.execute(restamp, {"document": key, "stamp": stamp})
            continue
        row = {"key": key, "path": document.path, "title": document.title, "problem": document.problem, "stamp": stamp}
        row["left_out"] = encode(document.left_out, _OMISSIONS)
        if tx.execute(new, row).first() and document.chunks:
            tx.execute(insert(CHUNKS), [_row(key, *each) for each in enumerate(document.chunks)])


def _row(key: str, number: int, chunk: Chunk) -> dict[str, object]:
    fields = asdict(chunk)
    del fields["document_title"], fields["left_out"]
    return fields | {"document": key, "number": number, "part": encode(chunk.part) if chunk.part else ""}


def read_whole(tx: Tx, keys: Collection[str]) -> set[str]:
    """Those of these documents of which nothing was left out."""
    rows = tx.execute(select(_d.key, _d.left_out).where(_d.key.in_(keys), _d.problem == ""))
    return {key for key, left_out in rows if not decode(_OMISSIONS, left_out)}


def remove(tx: Tx, keys: Collection[str]) -> None:
    tx.execute(delete(DOCUMENTS).where(_d.key.in_(keys)))


def outlines(tx: Tx, keys: Collection[str]) -> dict[str, list[tuple[str, bytes]]]:
    """The digest and terms of each chunk of these documents: all that a search keeps in memory."""
    query = select(_c.document, _c.digest, _c.terms).where(_c.document.in_(keys)).order_by(_c.document, _c.number)
    return {key: [(row[1], row[2]) for row in rows] for key, rows in groupby(tx.execute(query), lambda row: row[0])}


def chunks(tx: Tx, places: Collection[Place]) -> dict[Place, Chunk]:
    if not places:
        return {}
    # Not a tuple IN, for which SQLite would scan the table.
    numbers: dict[str, list[int]] = {}
    for key, number in places:
        numbers.setdefault(key, []).append(number)
    wanted = or_(*(and_(_c.document == key, _c.number.in_(each)) for key, each in numbers.items()))
    return {
        (key, number): replace(
            Chunk(*rest),
            part=decode(Location, part) if part else None,
            document_title=title,
            left_out=decode(_OMISSIONS, left_out),
        )
        for key, number, part, title, left_out, *rest in tx.execute(_CHUNKS.where(wanted))
    }
