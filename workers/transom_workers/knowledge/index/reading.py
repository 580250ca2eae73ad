"""From a file on disk to the rows that stand for it."""

import os
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from transom.errors import Refused
from transom.store.index import Chunk, Document
from transom_workers.knowledge.documents import read_document
from transom_workers.knowledge.index.chunking import Piece, cut
from transom_workers.knowledge.index.exclusions import Exclusions
from transom_workers.knowledge.index.sources import Source
from transom_workers.knowledge.search import words
from transom_workers.knowledge.search.bm25 import bag

_VERSION = f"2.{words.VERSION}"
"""Raise this when the same file would give other chunks or terms, or be refused. Vectors are kept."""
_LONGEST_TITLE = 300


@dataclass(slots=True)
class Batch:
    keys: dict[Source, str] = field(default_factory=dict)
    new: list[Document] = field(default_factory=list)
    """Those that the store does not have."""
    problems: dict[Source, str] = field(default_factory=dict)


def read(sources: Sequence[Source], stored: Container[str], exclusions: Exclusions, chunk_size: int) -> Batch:
    batch = Batch()
    for source in sources:
        try:
            data = _bytes(source)
            key = _digest(f"{_VERSION} {chunk_size} {source.path}\0".encode() + data)
            # A file that passed earlier may hold what has since become one of our keys.
            if key not in stored or exclusions.holds_own_secret(data):
                text = read_document(source.path, data)
                if reason := exclusions.for_text(text):
                    raise Refused(reason)
                chunks = [_chunk(source.path, piece) for piece in cut(source.path, text, chunk_size)]
                batch.new.append(Document(key, source.path, chunks))
            batch.keys[source] = key
        except OSError as error:
            batch.problems[source] = f"cannot be read: {error.strerror}"
        except Refused as error:
            batch.problems[source] = str(error).removeprefix(f"{source.path} is ")
    return batch


def embedded_text(title: str, text: str) -> str:
    return f"{title}\n{text}"


def name_term(name: str) -> str:
    """The term that marks the chunk where something is defined."""
    return f"defines {name.replace('_', '').casefold()}"


def path_term(term: str) -> str:
    return f"path {term}"


def _bytes(source: Source) -> bytes:
    # Since the scan it may have become a link, or a pipe that would never end.
    flags = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
    with open(source.file, "rb", opener=lambda path, mode: os.open(path, mode | flags)) as file:
        return file.read() or b""


def _chunk(path: str, piece: Piece) -> Chunk:
    # The embedder reads only the start of a long chunk, so the title lists all that is in it.
    title = " ".join(dict.fromkeys([path, *piece.within, *piece.names]))[:_LONGEST_TITLE]
    text = embedded_text(title, piece.text)
    stem = path.rpartition("/")[2].rsplit(".", 1)[0]
    terms = [*words.terms(text), *map(name_term, piece.names), *map(path_term, words.terms(stem))]
    digest = _digest(text.encode())
    return Chunk(piece.first_line, piece.last_line, piece.tokens, digest, bag(terms), title, piece.text)


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]
