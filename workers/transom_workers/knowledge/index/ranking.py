"""Which chunks answer a query: words and meaning fused by score, then spread over files."""

from dataclasses import dataclass

import numpy as np

from transom_workers.knowledge.index.catalog import Catalog
from transom_workers.knowledge.index.kinds import Kind
from transom_workers.knowledge.index.reading import name_term, path_term
from transom_workers.knowledge.search.bm25 import Mask, Rows, Scores, rarity, saturate
from transom_workers.knowledge.search.vectors import Vector, best
from transom_workers.knowledge.search.words import terms, words

# Beside the chunk's own BM25. Each of the five is scaled so that its best is 1.
_MEANING = 1.2
_WHOLE_FILE = 0.4
_FILE_NAME = 0.4
_DEFINITION = 0.7

# Tests, change logs and generated files repeat the words of what they are about.
_SECONDARY = 0.6
_SECONDARY_ASKED_FOR = 0.8
_ASKS_FOR = {Kind.TEST: set(terms("test")), Kind.CHANGES: set(terms("changelog change release version"))}

# Each pick lowers the rest of its file, and of its kind, so that neither the manual nor the code takes every place.
_SAME_FILE = 0.7
_SAME_KIND = 0.95

_RELATED = 0.28
"""The cosine from which a chunk counts although it shares no word with the query."""
_RARE = 3
_LENGTH_WEIGHT = 0.6
_MOST_TERMS = 32
_POOL = 200


@dataclass(frozen=True, slots=True)
class _WordMatches:
    chunk: Scores
    file: Scores
    distinctive: Mask
    """The rows with most of the terms, or with one that few others have."""
    complete: Rows
    """The rows with every term."""


def rank(catalog: Catalog, query: str, vector: Vector | None, limit: int) -> dict[int, float]:
    """The score of each row that is picked, best first."""
    asked = list(dict.fromkeys(terms(query)))
    literal = _by_words(catalog, asked)
    written = words(query)
    # In a sentence, a plain word seldom means the function of that name.
    names = [word for at, word in enumerate(written) if len(written) <= 2 or _is_identifier(word, first=at == 0)]
    score = (
        literal.chunk
        + _WHOLE_FILE * literal.file
        + _FILE_NAME * _by_marks(catalog, [path_term(term) for term in asked[:_MOST_TERMS]])
        + _DEFINITION * _by_marks(catalog, [name_term(name) for name in names[:_MOST_TERMS]])
    )
    related = literal.chunk > 0
    if vector is not None:
        cosines, typical = catalog.vectors.cosines(vector, catalog.live, also=best(score, _POOL))
        score += _MEANING * np.maximum(cosines - typical, 0.001) / max(cosines.max() - typical, 0.1)
        unembedded = catalog.unembedded
        near = (cosines >= max(_RELATED, typical)) & catalog.live & ~unembedded
        # When nothing is near in meaning the message is about something else, and a common word is not enough.
        related = related | near if near.any() else related & (literal.distinctive | unembedded)
    weighted = score * _priors(asked)[catalog.kinds][catalog.entry]
    picked = _spread(catalog, weighted * related, limit)
    # Text that is there is found, whatever the embedder makes of it.
    if 0 < len(literal.complete) <= _RARE and not np.isin(literal.complete, picked).any():
        picked = [*picked[: limit - 1], int(literal.complete[score[literal.complete].argmax()])]
    return {row: round(float(weighted[row]), 3) for row in picked}


def _by_words(catalog: Catalog, asked: list[str]) -> _WordMatches:
    found = [catalog.postings.holding(term, catalog.live) for term in asked]
    found = sorted((each for each in found if len(each[0])), key=lambda each: len(each[0]))[:_MOST_TERMS]
    size, entries = catalog.size, len(catalog.history)
    chunk, file = np.zeros(len(catalog.live), np.float32), np.zeros(entries, np.float32)
    held, rare = np.zeros(len(chunk), np.int16), np.zeros(len(chunk), np.bool_)
    lengths = catalog.postings.lengths * catalog.live
    total = lengths.sum() or 1
    file_lengths = (np.bincount(catalog.entry, lengths, entries) * len(catalog.files) / total).astype(np.float32)
    lengths *= size / total
    for rows, counts in found:
        chunk[rows] += rarity(len(rows), size) * saturate(counts, lengths[rows], _LENGTH_WEIGHT)
        held[rows] += 1
        if len(rows) <= _RARE:
            rare[rows] = True
        in_files = np.bincount(catalog.entry[rows], counts, entries).astype(np.float32)
        weight = rarity(int(np.count_nonzero(in_files)), len(catalog.files))
        file += weight * saturate(in_files, file_lengths, _LENGTH_WEIGHT)
    distinctive, complete = rare | (2 * held > len(asked)), np.flatnonzero(held == max(len(asked), 1))
    return _WordMatches(_scaled(chunk), _scaled(file)[catalog.entry], distinctive, complete)


def _by_marks(catalog: Catalog, marks: list[str]) -> Scores:
    score, size = np.zeros(len(catalog.live), np.float32), catalog.size
    for mark in set(marks):
        rows, _ = catalog.postings.holding(mark, catalog.live)
        score[rows] += rarity(len(rows), size)
    return _scaled(score)


def _scaled(scores: Scores) -> Scores:
    return scores / (scores.max() or 1)


def _is_identifier(word: str, *, first: bool) -> bool:
    return "_" in word or any(letter.isupper() for letter in word[first:])


def _priors(asked: list[str]) -> Scores:
    """By kind."""
    priors = np.full(len(Kind), _SECONDARY, np.float32)
    priors[[Kind.CODE, Kind.PROSE]] = 1
    priors[[kind for kind, signs in _ASKS_FOR.items() if signs.intersection(asked)]] = _SECONDARY_ASKED_FOR
    return priors


def _spread(catalog: Catalog, score: Scores, limit: int) -> list[int]:
    rows = best(score, max(_POOL, limit))
    left, entries = score[rows], catalog.entry[rows]
    kinds = catalog.kinds[entries]
    picked = []
    for _ in range(min(limit, len(rows))):
        at = int(left.argmax())
        picked.append(int(rows[at]))
        left[entries == entries[at]] *= _SAME_FILE
        left[kinds == kinds[at]] *= _SAME_KIND
        left[at] = -np.inf
    return picked
