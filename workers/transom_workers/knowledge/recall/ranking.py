"""Which passages are worth their tokens.

A score estimates the log-odds that a passage is needed, as a weighted sum of signs. The weights were fitted by
logistic regression to the two sets of `benchmarks.recall`, then rounded.
"""

from collections import Counter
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
_RARITY_POWER = 1.7
"""Above BM25's 1: a passage is read with its neighbours, and between them they hold every common word."""
_NAME_WEIGHT = 0.2
_RELATED = 0.2
"""The cosine below which the local embedder sees nothing in common."""
_PAUSE_SECONDS = 3600
_SEEDS = 150
_SURE = 3
_CLOSE = 0.7
_SAME_SUBJECT = 0.5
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
    in_long_answer = table.rows["traits"] & Trait.IN_LONG_ANSWER > 0
    seeds = _newest_best(np.where(in_long_answer, literal / 2, literal)), _newest_best(dated * (1 + literal))
    cosines, typical = np.zeros_like(literal), 0.0
    if query is not None:
        cosines, typical = table.vectors.cosines(query, among, also=seeds[0])
    rows = _around(np.concatenate([*seeds, best(cosines * among, _SEEDS)]), size)
    if not len(rows):
        return rows

    exchange, episode = _in_context(asked, rows, lengths[rows])
    meaning = (cosines[rows] - typical) / max(cosines.max() - typical, _RELATED)
    passages = table.rows[rows]
    asks = passages["traits"] & Trait.ASKS > 0
    odds = np.exp(
        3.5 * exchange
        + 2.0 * episode
        + 2.2 * meaning
        + 1.5 * np.r_[0, (meaning * asks)[:-1]]  # It answers a question like this one.
        + 0.7 * np.r_[meaning[1:], 0]  # A reply often names what it replies to.
        + 0.7 * _spread(meaning, _NEARBY)
        + dated[rows]
        + _prior(table, rows, cues)
    )
    related = (episode > 0) | (_spread(cosines[rows] >= _RELATED, _EXCHANGE) > 0) | (dated[rows] > 0)
    # Odds for each token fill a budget best.
    worth = (odds / passages["tokens"] * related).astype(np.float32)
    ranked = best(worth, 4 * limit)
    if not cues.about_answer:
        ranked = _take_turns(ranked, worth[ranked], passages["message"][ranked])
    sure = _sure(literal[rows], odds, passages["traits"])
    order: Rows = np.concatenate([sure, ranked[~np.isin(ranked, sure)][:limit]])
    return rows[order]


def _prior(table: PassageTable, rows: Rows, cues: Cues) -> Scores:
    """The log-odds that go by the kind of passage, whatever its subject."""
    weights = {
        Trait.TELLS_WHEN: 2.4 if cues.asks_when else 0.6,
        Trait.HAS_NUMBER: 1.2 if cues.asks_amount else 0,
        Trait.FIRST_PERSON: 0.7,
        Trait.ENDS_ASKING: -0.5,
        Trait.FROM_USER: 1.2 if cues.about_asker else 0,
        # A long answer repeats the subject in every paragraph, and the facts in it mostly came from the person.
        Trait.IN_LONG_ANSWER: 0 if cues.about_answer else -2.0,
        Trait.FROM_TOOL: -2.0,  # Not fitted: neither set has tools.
    }
    passages = table.rows[rows]
    named = np.isin(passages["speaker"], [table.speakers.index(name) for name in cues.speakers])
    prior = 2.6 * named + 0.6 * _opening(table, rows)
    for trait, weight in weights.items():
        prior += weight * (passages["traits"] & trait > 0)
    return np.asarray(prior, np.float32)


def _take_turns(ranked: Rows, worth: Scores, messages: Rows) -> Rows:
    """Reorder, with each passage of a message worth less than the one before, so that many messages are heard."""
    earlier: Counter[int] = Counter()
    discounts = []
    for message in messages.tolist():
        earlier[message] += 1
        discounts.append(earlier[message] ** -2)
    return ranked[np.argsort(-worth * discounts, kind="stable")]


def _sure(literal: Scores, odds: Scores, traits: Rows) -> Rows:
    """What goes in however long it is, and whatever else scores higher.

    That is the closest matches of the very words, and the last thing that a person said on the subject: without it
    the model could be handed a fact but not its correction.
    """
    close = literal > _CLOSE * literal.max()
    closest = best((close * odds * np.linspace(1, 1.01, len(odds))).astype(np.float32), _SURE)
    by_people = literal * (traits & Trait.FROM_USER > 0)
    latest = np.flatnonzero(by_people > _SAME_SUBJECT * by_people.max())[-1:]
    return np.array(list(dict.fromkeys([*closest[:1], *latest, *closest[1:]])), np.intp)


def _terms(table: PassageTable, among: Mask, cues: Cues) -> list[_Term]:
    weights = dict.fromkeys(terms(" ".join(cues.speakers)), _NAME_WEIGHT) | dict.fromkeys(terms(cues.topic), 1.0)
    size = int(np.count_nonzero(among))
    found = []
    for term, weight in weights.items():
        rows, counts = table.postings.holding(term, among)
        if len(rows):
            found.append(_Term(weight * rarity(len(rows), size) ** _RARITY_POWER, rows, counts))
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
