"""Keeps each view's table up to date, and answers from it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

import numpy as np

from transom.config.schema import Config
from transom.conversations import transcript
from transom.conversations.messages import Stored, View
from transom.db.store import Store
from transom.knowledge import vectors
from transom.knowledge.vectors import Passage
from transom.tasks import Tasks, in_slow_thread
from transom_workers.caches import IDLE_SECONDS, ExpiringCache
from transom_workers.isolation.pool import isolated
from transom_workers.knowledge.recall import passages
from transom_workers.knowledge.recall.cues import read_cues
from transom_workers.knowledge.recall.lines import content, cost
from transom_workers.knowledge.recall.ranking import rank
from transom_workers.knowledge.recall.table import PassageTable
from transom_workers.knowledge.search.bm25 import Rows
from transom_workers.knowledge.search.dialogue import is_small_talk
from transom_workers.knowledge.search.embedder import Embedder, NoEmbedder
from transom_workers.knowledge.search.vectors import pack
from transom_workers.knowledge.search.words import gist

MEMORY_BYTES = 150_000_000
"""Past this, the tables that were used longest ago are dropped. A conversation of 100,000 messages takes 70 MB."""
_TABLE_OVERHEAD = 8000
_PAGE = 2000
_BATCH = 128
_WAIT_SECONDS = 2.0
_PREPARE_EVERY = 60
_LONG_TABLE_SECONDS = 24 * 3600
_SHORTEST_LINE = 10
_MOST_CANDIDATES = 5000
_CHARACTERS_IN_A_THREAD = 100_000
"""More is cut in another process. It takes about a second a megabyte, and a thread would slow every turn meanwhile."""
_CHARACTERS_AT_ONCE = 2_000_000

Read = Callable[[Collection[int]], Awaitable[list[Stored]]]
"""Gives those of the messages with these ids that are still there."""


@dataclass(slots=True)
class _Cached:
    table: PassageTable = field(default_factory=PassageTable)
    saved: int = 0
    """Passages up to this message are known to be in the store."""
    prepared_at: float = float("-inf")
    changing: asyncio.Lock = field(default_factory=asyncio.Lock)
    preparing: asyncio.Lock = field(default_factory=asyncio.Lock)
    reading: asyncio.Task[object] | None = None
    """Takes in a long conversation that is new to this process."""


class Recall:
    def __init__(self, config: Config, store: Store, local_embedder: Embedder | None) -> None:
        self._store = store
        self._zone = ZoneInfo(config.agents.defaults.timezone)
        self.embedder = local_embedder if config.context.recall.embeddings else None
        self.recipe = f"{passages.VERSION} {self.embedder.name if self.embedder else ''}"
        """How passages are cut and embedded. Stored ones are of use only if they were made the same way."""
        self._cache = ExpiringCache[View, _Cached](MEMORY_BYTES, _size, _seconds_to_keep)
        self._tasks = Tasks()

    @property
    def nbytes(self) -> int:
        """The memory that the tables take."""
        return int(self._cache.currsize)

    async def find(
        self, view: View, query: str, *, through: int | None, max_tokens: int, overhead: int = 0
    ) -> list[Stored]:
        """The view's messages that bear most on the query, in time order. A long one may come as an excerpt.

        Rendered, they take at most `max_tokens`, with a line break and `overhead` more tokens allowed for each.
        """
        query = gist(query)
        if max_tokens <= 0 or is_small_talk(query):
            return []
        cached = self._cached(view)
        # One page covers the usual turn. A long conversation that is new to this process gets a moment more, and is
        # then searched as far as it has been read.
        if await self._read_page(view, cached, through):
            cached.reading = self._tasks.start(self._read_all(view, cached, through))
            await asyncio.wait([cached.reading], timeout=_WAIT_SECONDS)
        table = cached.table
        if not (size := table.count_through(through)):
            return []

        async def read(ids: Collection[int]) -> list[Stored]:
            return await self._store.read(transcript.by_ids, view, ids)

        found = await self.choose(table, size, query, read, max_tokens, overhead)
        # The worker that compacted may have died, or have had no embedder.
        overdue = time.monotonic() - cached.prepared_at > _PREPARE_EVERY and not cached.preparing.locked()
        if overdue and self.embedder and not table.vectors.present(size).all():
            cached.prepared_at = time.monotonic()
            self._tasks.start(self.prepare(view, through))
        return found

    def is_reading(self, view: View) -> bool:
        """Whether a search of the view would miss messages that have yet to be taken in."""
        cached = self._cache.get(view)
        return bool(cached and cached.reading and not cached.reading.done())

    async def choose(
        self, table: PassageTable, size: int, query: str, read: Read, max_tokens: int, overhead: int = 0
    ) -> list[Stored]:
        """Rank and pack the first `size` rows of any table: a view's, a channel's candidates, or a memory's facts."""
        if not size:
            return []
        cues = read_cues(query, table.speakers, datetime.now(self._zone))
        vector = None
        if self.embedder and table.vectors.width:
            with suppress(NoEmbedder):  # The embedder logs why.
                vector = await self.embedder.embed_query(cues.topic)
        limit = min(max_tokens // _SHORTEST_LINE + 20, _MOST_CANDIDATES)
        order = await asyncio.to_thread(rank, table, size, cues, vector, limit)
        return await self._pack(read, table, order, max_tokens, overhead)

    async def prepare(self, view: View, through: int | None) -> None:
        """Store the terms and vectors of the view's messages, so that no worker has to make them during a turn."""
        cached = self._cached(view)
        async with cached.preparing:
            await self._read_all(view, cached, through)
            while ids := await self._store.read(vectors.message_ids, view, cached.saved, through, _PAGE):
                _, new = await self._passages(view, ids)
                if new:
                    await self._store.write(vectors.save_passages, self.recipe, new)
                cached.saved = ids[-1]
            if self.embedder:
                with suppress(NoEmbedder):
                    await self._embed(self.embedder, view, cached, through)
            cached.prepared_at = time.monotonic()

    async def aclose(self) -> None:
        await self._tasks.cancel()

    async def _pack(self, read: Read, table: PassageTable, order: Rows, budget: int, overhead: int) -> list[Stored]:
        """The table may be out of date. Only what the store returns now is used, at the size that it has."""
        candidates = table.rows[order][["message", "start", "stop", "tokens"]].tolist()
        messages: dict[int, Stored] = {}
        asked: set[int] = set()
        while True:
            spans: dict[int, list[tuple[int, int]]] = {}
            left = budget
            for id, start, stop, tokens in candidates:
                if tokens + overhead <= left and (id in messages or id not in asked):
                    spans.setdefault(id, []).append((start, stop))
                    left -= tokens + overhead
            if not (unread := spans.keys() - asked):
                break
            messages |= {each.id: each for each in await read(unread)}
            asked |= unread
        found = []
        for id, parts in spans.items():
            stored = passages.excerpt(messages[id], parts)
            if (tokens := cost(stored.message) + overhead) <= budget:
                found.append(stored)
                budget -= tokens
        return sorted(found, key=lambda stored: stored.id)

    async def _read_all(self, view: View, cached: _Cached, through: int | None) -> None:
        while await self._read_page(view, cached, through):
            pass

    async def _read_page(self, view: View, cached: _Cached, through: int | None) -> bool:
        """Whether there may be more."""
        if through is not None and cached.table.through >= through:
            return False
        async with cached.changing:
            ids = await self._store.read(vectors.message_ids, view, cached.table.through, through, _PAGE)
            if ids:
                stored, new = await self._passages(view, ids)
                cached.table = await in_slow_thread(cached.table.extended, stored + new, ids[-1])
                self._count_bytes(view, cached)
        return len(ids) == _PAGE

    async def _passages(self, view: View, ids: Sequence[int]) -> tuple[list[Passage], list[Passage]]:
        """Those that the store has, and those that had to be made."""
        stored = await self._store.read(vectors.passages, self.recipe, ids)
        if not (missing := set(ids) - {passage.message for passage in stored}):
            return stored, []
        messages = await self._store.read(transcript.by_ids, view, missing)
        return stored, await _cut(view, messages)

    async def _embed(self, embedder: Embedder, view: View, cached: _Cached, through: int | None) -> None:
        size = cached.table.count_through(through)
        lacking = np.unique(cached.table.rows["message"][:size][~cached.table.vectors.present(size)])[::-1]
        for start in range(0, len(lacking), _BATCH):
            ids = lacking[start : start + _BATCH].tolist()
            made = await self._store.read(vectors.passages, self.recipe, ids)
            texts = {each.id: content(each.message) for each in await self._store.read(transcript.by_ids, view, ids)}
            unembedded = [each for each in made if not each.vector and each.message in texts]
            for first in range(0, len(unembedded), _BATCH):  # One file can be thousands of passages.
                bare = unembedded[first : first + _BATCH]
                embedded = await embedder.embed([texts[each.message][each.start : each.stop] for each in bare])
                new = [each._replace(vector=pack(vector)) for each, vector in zip(bare, embedded, strict=True)]
                await self._store.write(vectors.save_passages, self.recipe, new)
                made += new
            async with cached.changing:
                await asyncio.to_thread(cached.table.add_vectors, made)
                self._count_bytes(view, cached)

    def _cached(self, view: View) -> _Cached:
        self._cache.put(view, cached := self._cache.get(view) or _Cached())
        return cached

    def _count_bytes(self, view: View, cached: _Cached) -> None:
        if self._cache.get(view) is cached:
            self._cache.put(view, cached)


def _size(cached: _Cached) -> int:
    return cached.table.nbytes + _TABLE_OVERHEAD


def _seconds_to_keep(cached: _Cached) -> float:
    """A table that takes more than a moment to read again outlasts a pause in its conversation."""
    return _LONG_TABLE_SECONDS if cached.table.count_through(None) > 5 * _PAGE else IDLE_SECONDS


async def _cut(view: View, messages: Sequence[Stored]) -> list[Passage]:
    size = sum(len(content(each.message)) for each in messages)
    if size <= _CHARACTERS_IN_A_THREAD:
        return await in_slow_thread(passages.cut_all, messages)
    if size > _CHARACTERS_AT_ONCE and (half := len(messages) // 2):
        return await _cut(view, messages[:half]) + await _cut(view, messages[half:])
    return await isolated(f"recall {view.conversation}", "This conversation", partial(passages.cut_all, messages))
