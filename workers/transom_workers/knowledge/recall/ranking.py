"""Which passages are worth their tokens.

A score estimates the log-odds that a passage is needed, as a weighted sum of signs. The weights of the signs that
LoCoMo shows were fitted to it by logistic regression, then rounded.
"""

from dataclasses import dataclass

import numpy as np

from transom_workers.knowledge.recall.cues import Cues
from transom_workers.knowledge.recall.passages import Trait
from transom_workers.knowledge.recall.table import PassageTable
from transom_workers.knowledge.search.bm25 import Mask, Rows, Scores, rarity, saturate
from transom_workers.knowledge.search.vectors import Vector, best
from transom_workers.knowledge.search.words import terms

# How much a word counts for the passages around the one that holds it. An answer seldom repeats the question's
# words, so those that follow get more than those before.
_EXCHANGE = np.array([0.25, 0.35, 1, 0.6, 0.4], np.float32)
_EPISODE = np.hanning(19).astype(np.float32)
_NEARBY = (np.hanning(11) / 5).astype(np.float32)

_LENGTH_WEIGHT = 0.5
_NAME_WEIGHT = 0.2
_RELATED = 0.2
"""The cosine below which the local embedder sees nothing in common."""
_PAUSE_SECONDS = 3600
_SEEDS = 150
_SURE = 3
_NEARLY = 0.7
_MOST_TERMS = 24


@dataclass(frozen=True, slots=True)
class _Term:
    weight: float
    rows: Rows
    counts: Scores


def rank(table: PassageTable, size: int, cues: Cues, query: Vector | None, limit: int) -> Rows:
    """The best of the table's first `size` rows, in the order in which to pack them."""
    among = np.arange(len(table.rows)) < size
    lengths = table.postings.lengths / max(float(table.postings.lengths[:size].mean()), 1)
    asked = _terms(table, among, cues)
    literal = np.zeros(len(among), np.float32)
    for term in asked:
        literal[term.rows] += term.weight * saturate(term.counts, lengths[term.rows], _LENGTH_WEIGHT)
    dated = _dated(table, cues) * among
    seeds = _newest_best(literal), _newest_best(dated * (1 + literal))
    cosines, typical = np.zeros_like(literal), 0.0
    if query is not None:
        cosines, typical = table.vectors.cosines(query, among, also=seeds[0])
    rows = _around(np.concatenate([*seeds, best(cosines * among, _SEEDS)]), size)
    if not len(rows):
        return rows

    exchange, episode = _in_context(asked, rows, lengths[rows])
    meaning = (cosines[rows] - typical) / max(cosines.max() - typical, _RELATED)
    passages = table.rows[rows]
    tokens, traits = passages["tokens"], passages["traits"]

    def has(trait: Trait) -> Mask:
        return np.asarray(traits & trait > 0)

    named = np.isin(passages["speaker"], [table.speakers.index(name) for name in cues.speakers])
    score = (
        2.8 * exchange
        + 2.1 * episode
        + 2.4 * meaning
        + 1.2 * np.r_[0, (meaning * has(Trait.ASKS))[:-1]]  # It answers a question like this one.
        + 1.1 * _spread(meaning, _NEARBY)
        + 2.5 * named
        + dated[rows]
        + (2.2 if cues.asks_when else 0.6) * has(Trait.TELLS_WHEN)
        + 1.0 * _opening(table, rows)
        - 0.7 * has(Trait.ENDS_ASKING)
        # Not fitted: LoCoMo has two people and no tools.
        + (1.0 if cues.about_asker else 0.0) * has(Trait.FROM_USER)
        - 1.0 * has(Trait.FROM_TOOL)
    )
    related = (episode > 0) | (_spread(cosines[rows] >= _RELATED, _EXCHANGE) > 0) | (dated[rows] > 0)
    # Odds for each token fill a budget best. A longer passage is likelier to be needed, but not in proportion.
    worth = np.exp(score) / tokens**0.6 * related
    # However long they are, and whatever else scores higher, the closest matches of the very words go in.
    closest = (literal[rows] > _NEARLY * literal.max()) * np.exp(score) * np.linspace(1, 1.01, len(rows))
    sure = rows[best(closest.astype(np.float32), _SURE)]
    rest = rows[best(worth.astype(np.float32), limit)]
    return np.concatenate([sure, rest[~np.isin(rest, sure)]])


def _terms(table: PassageTable, among: Mask, cues: Cues) -> list[_Term]:
    weights = dict.fromkeys(terms(" ".join(cues.speakers)), _NAME_WEIGHT) | dict.fromkeys(terms(cues.topic), 1.0)
    size = int(np.count_nonzero(among))
    found = []
    for term, weight in weights.items():
        rows, counts = table.postings.holding(term, among)
        if len(rows):
            found.append(_Term(weight * rarity(len(rows), size), rows, counts))
    return sorted(found, key=lambda term: -term.weight)[:_MOST_TERMS]


def _newest_best(scores: Scores) -> Rows:
    """Of equal matches the later is the better, as when a number was given and then corrected."""
    return best(scores * np.linspace(1, 1.01, len(scores), dtype=np.float32), _SEEDS)


def _dated(table: PassageTable, cues: Cues) -> Scores:
    boost, at = np.zeros(len(table.rows), np.float32), table.rows["at"]
    for period in sorted(set(cues.periods), key=lambda period: period.one_day):
        boost[(at >= period.start) & (at < period.end)] = 5.0 if period.one_day else 3.4
    return boost


def _around(seeds: Rows, size: int) -> Rows:
    """The seeds and their surroundings. Scoring only these keeps a long conversation nearly as quick as a short one."""
    reach = len(_EPISODE) // 2
    near = np.zeros(size, np.bool_)
    near[np.clip(seeds[:, None] + np.arange(-reach, reach + 1), 0, size - 1)] = True
    return np.flatnonzero(near)


def _in_context(asked: list[_Term], rows: Rows, lengths: Scores) -> list[Scores]:
    """BM25 with each passage read together with its exchange, and with its episode. The best of each is 1."""
    counts = []
    for term in asked:
        at = np.minimum(term.rows.searchsorted(rows), len(term.rows) - 1)
        counts.append(term.counts[at] * (term.rows[at] == rows))
    scores = []
    for window in (_EXCHANGE, _EPISODE):
        score, spans = np.zeros(len(rows), np.float32), _spread(lengths, window) / window.sum()
        for term, own in zip(asked, counts, strict=True):
            score += term.weight * saturate(_spread(own, window), spans, _LENGTH_WEIGHT)
        scores.append(score / (score.max() or 1))
    return scores


def _opening(table: PassageTable, rows: Rows) -> Scores:
    """1 for the first passage after a pause, and falling from there: people bring their news first."""
    at = table.rows["at"]
    resumed = np.r_[0, np.flatnonzero(np.diff(at) > _PAUSE_SECONDS) + 1]
    since = rows - resumed[resumed.searchsorted(rows, "right") - 1]
    return np.asarray(1 / (1 + since / 3), np.float32)


def _spread(values: Scores | Mask, window: Scores) -> Scores:
    reach = len(window) // 2
    return np.asarray(np.convolve(values, window)[reach : reach + len(values)], np.float32)
