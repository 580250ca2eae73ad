"""How well each chunk matches a query's words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from transom_workers.knowledge.index.catalog import Catalog
from transom_workers.knowledge.search.bm25 import Mask, Rows, Scores, rarity, saturate
from transom_workers.knowledge.search.words import Language, beginnings, language_of, terms

RARE = 3
"""A word is rare if no more chunks than this hold it."""
_LENGTH_WEIGHT = 0.85
_MANY_TERMS = 4
_MOST_TERMS = 48
_MOST_POSTINGS = 40_000
"""Terms are taken rarest first until they have this many rows. The rest would cost much and say little."""


@dataclass(frozen=True, slots=True)
class Matches:
    chunk: Scores
    """Each row's BM25, scaled so that the best is 1."""
    file: Scores
    """The same for the whole file that each row is in."""
    coverage: float
    """The largest share of the query that one row holds, with rare words counting for more."""
    distinctive: Mask
    """The rows with many or most of the terms, or with one that few others have."""
    complete: Rows
    """The rows with every term."""
    english: bool
    """False if the best match is a text in another language, which the query is then taken to be in too."""
    weights: Mapping[str, float]
    """Each term's rarity."""


def by_words(catalog: Catalog, query: str, first: int | None = None) -> Matches:
    """With `first`, only that many terms from the start of the query count."""
    asked = _holding(catalog, list(dict.fromkeys(terms(query)))[:first])
    if language_of(query) is not Language.ENGLISH:
        # A few words do not show their language, but only text in other languages is indexed by beginnings.
        cut = _holding(catalog, beginnings(list(asked)))
        if any(len(rows) for rows, _ in cut.values()):
            matches = _by_terms(catalog, asked | cut, english=False)
            best = matches.chunk.argmax()
            if any(best in rows for rows, _ in cut.values()):
                return matches
    return _by_terms(catalog, asked, english=True)


def by_marks(catalog: Catalog, marks: Sequence[str]) -> Scores:
    """For terms that count only by being there. Scaled so that the best row has 1."""
    score, size = np.zeros(len(catalog.live), np.float32), catalog.size
    for mark in set(marks[:_MOST_TERMS]):
        rows, _ = catalog.postings.holding(mark, catalog.live)
        score[rows] += rarity(len(rows), size)
    return _scaled(score)


def _holding(catalog: Catalog, asked: Sequence[str]) -> dict[str, tuple[Rows, Scores]]:
    return {term: catalog.postings.holding(term, catalog.live) for term in asked}


def _by_terms(catalog: Catalog, asked: Mapping[str, tuple[Rows, Scores]], *, english: bool) -> Matches:
    size, entries = catalog.size, len(catalog.history)
    chunk, file = np.zeros(len(catalog.live), np.float32), np.zeros(entries, np.float32)
    covered, held, rare = np.zeros_like(chunk), np.zeros(len(chunk), np.int16), np.zeros(len(chunk), np.bool_)
    lengths = catalog.postings.lengths * catalog.live
    total = lengths.sum() or 1
    file_lengths = (np.bincount(catalog.entry, lengths, entries) * len(catalog.files) / total).astype(np.float32)
    lengths *= size / total
    for rows, counts in _rarest(asked.values()):
        weight = rarity(len(rows), size)
        chunk[rows] += weight * saturate(counts, lengths[rows], _LENGTH_WEIGHT)
        covered[rows] += weight
        held[rows] += 1
        if len(rows) <= RARE:
            rare[rows] = True
        in_files = np.bincount(catalog.entry.take(rows), counts, entries).astype(np.float32)
        file_weight = rarity(int(np.count_nonzero(in_files)), len(catalog.files))
        file += file_weight * saturate(in_files, file_lengths, _LENGTH_WEIGHT)
    weights = {term: rarity(len(rows), size) for term, (rows, _) in asked.items()}
    return Matches(
        _scaled(chunk),
        _scaled(file)[catalog.entry],
        coverage=float(covered.max()) / (sum(weights.values()) or 1),
        distinctive=rare | (held >= min(len(asked) // 2 + 1, _MANY_TERMS)),
        complete=np.flatnonzero(held == max(len(asked), 1)),
        english=english,
        weights=weights,
    )


def _rarest(postings: Iterable[tuple[Rows, Scores]]) -> Iterator[tuple[Rows, Scores]]:
    found = sorted((each for each in postings if len(each[0])), key=lambda each: len(each[0]))
    taken = 0
    for rows, counts in found[:_MOST_TERMS]:
        yield rows, counts
        taken += len(rows)
        if taken > _MOST_POSTINGS:
            return


def _scaled(scores: Scores) -> Scores:
    return scores / (scores.max() or 1)
