"""Recall from a whole channel. The store picks the candidates, so a worker holds none of it between questions."""

import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from transom.config import Config
from transom.conversations.messages import Stored, View
from transom.db.store import Store, Tx
from transom.knowledge import channel_index, channels
from transom.knowledge.channel_index import Candidate
from transom.knowledge.channels import Channel, Said
from transom.knowledge.vectors import Passage
from transom.tasks import in_slow_thread
from transom_workers.knowledge.recall import passages
from transom_workers.knowledge.recall.cues import read_cues
from transom_workers.knowledge.recall.lines import as_stored
from transom_workers.knowledge.recall.recall import Recall
from transom_workers.knowledge.recall.table import PassageTable
from transom_workers.knowledge.search import words
from transom_workers.knowledge.search.bm25 import bag, hashes
from transom_workers.knowledge.search.dialogue import is_small_talk
from transom_workers.knowledge.search.embedder import NoEmbedder
from transom_workers.knowledge.search.vectors import pack

NUMBER_TOKENS = 4
"""What a line's number for citing takes."""
_BATCH = 100
_VECTORS_PER_SECOND = 10
_VECTORS_AT_ONCE = 500
"""Embedding costs more than all else that a message does, so a flood is indexed by its words alone."""


class ChannelRecall:
    def __init__(self, config: Config, store: Store, recall: Recall) -> None:
        self._config = config
        self._store = store
        self._recall = recall
        self._allowance = float(_VECTORS_AT_ONCE)
        self._allowance_at = time.monotonic()

    def may_read(self, said: Said | Candidate, profile: str) -> bool:
        """With sharing off, what was said to one profile does not reach another."""
        return self._config.context.sharing.enabled or said.profile in ("", profile)

    async def find(
        self, channel: Channel, query: str, profile: str, *, max_tokens: int, besides: View | None = None
    ) -> dict[int, Said]:
        """What bears most on the query, by id and in time order. A long message may come as an excerpt.

        The questions and answers of `besides` are left out, since its transcript has them.
        """
        query = words.gist(query)
        if max_tokens <= 0 or is_small_talk(query):
            return {}
        cues = read_cues(query, (), datetime.now(ZoneInfo(self._config.agents.defaults.timezone)))
        periods = {(period.start, period.end) for period in cues.periods}
        found = await self._store.read(channel_index.candidates, channel, hashes(bag(words.terms(query))), periods)
        known = (besides.conversation, besides.session) if besides else None
        ids = _in_reading_order(
            [each for each in found if self.may_read(each, profile) and (each.conversation, each.session) != known]
        )
        # Ranking takes a message's id for its place in the talk, so each goes by its position.
        positions = {id: position for position, id in enumerate(ids)}
        indexed, fresh = await self._store.read(_passages, channel, self._recall.recipe, ids)
        table = await in_slow_thread(_table, indexed, fresh, positions)
        read: dict[int, Said] = {}

        async def messages(wanted: Collection[int]) -> list[Stored]:
            more = await self._store.read(channels.by_ids, channel, [ids[position] for position in wanted])
            read.update(more)
            return [as_stored(positions[id], said) for id, said in more.items()]

        chosen = await self._recall.choose(table, len(table.rows), query, messages, max_tokens, NUMBER_TOKENS)
        in_time_order = sorted(chosen, key=lambda each: (each.at, ids[each.id]))
        return {ids[each.id]: replace(read[ids[each.id]], text=each.message.text) for each in in_time_order}

    async def index(self) -> None:
        """Make the passages, terms and vectors of every message that lacks them. Several workers may do so at once."""
        while waiting := await self._store.read(channel_index.unindexed, self._recall.recipe, _BATCH):
            made = await self._embedded(await in_slow_thread(_cut, waiting), waiting)
            terms: dict[int, set[int]] = {id: set() for id in waiting}
            for each in made:
                terms[each.message].update(hashes(each.terms + bag(words.terms(each.speaker))))
            await self._store.write(channel_index.save, self._recall.recipe, made, terms)
            if len(waiting) < _BATCH:
                return

    async def _embedded(self, made: list[Passage], messages: Mapping[int, Said]) -> list[Passage]:
        """The passages, with vectors for as many as the allowance has room for."""
        now = time.monotonic()
        allowance = min(self._allowance + (now - self._allowance_at) * _VECTORS_PER_SECOND, _VECTORS_AT_ONCE)
        chosen, rest = made[: int(allowance)], made[int(allowance) :]
        self._allowance, self._allowance_at = allowance - len(chosen), now
        if chosen and (embedder := self._recall.embedder):
            with suppress(NoEmbedder):  # The embedder logs why.
                vectors = await embedder.embed([messages[each.message].text[each.start : each.stop] for each in chosen])
                chosen = [each._replace(vector=pack(vector)) for each, vector in zip(chosen, vectors, strict=True)]
        return chosen + rest


def _cut(messages: Mapping[int, Said]) -> list[Passage]:
    return passages.cut_all(as_stored(id, said) for id, said in messages.items())


def _passages(tx: Tx, channel: Channel, recipe: str, ids: Sequence[int]) -> tuple[list[Passage], dict[int, Said]]:
    """Those that are stored, and the messages that have none yet."""
    indexed = channel_index.passages(tx, recipe, ids)
    missing = set(ids) - {each.message for each in indexed}
    return indexed, channels.by_ids(tx, channel, missing) if missing else {}


def _table(indexed: list[Passage], fresh: Mapping[int, Said], positions: Mapping[int, int]) -> PassageTable:
    placed = [each._replace(message=positions[each.message]) for each in indexed + _cut(fresh)]
    return PassageTable().extended(placed, len(positions))


def _in_reading_order(candidates: Sequence[Candidate]) -> list[int]:
    """By time, except that a thread stays together, under the message that began it."""
    by_time = sorted(candidates, key=lambda each: (each.at, each.id))
    starts: dict[str, int] = {}
    for position, each in enumerate(by_time):
        starts.setdefault(each.thread or each.message, position)
    return [each.id for each in sorted(by_time, key=lambda each: starts[each.thread or each.message])]
